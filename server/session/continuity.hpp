#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "protocol/core/journal.hpp"
#include "server/session/greeting.hpp"
#include "server/tools/membership.hpp"
#include "shell_registry/registry.hpp"

namespace server::session {

std::string death_of(const std::string& session);

/// What the background processes of one session pass on to each other.
class Succession {
 public:
  /// If the last process has died, `number_file` holds the number of its latest shell.
  Succession(std::filesystem::path number_file, bool last_process_died);

  [[nodiscard]] int last_shell_number() const { return last_shell_number_; }
  void record(int last_shell_number);

  /// The last process has died, and no client has been told yet.
  bool death_is_news;

 private:
  std::filesystem::path number_file_;
  int last_shell_number_ = 0;
};

/// Keeps what one client remembers of a dead process from being applied to the new one's shells.
///
/// Shell ids go on from the dead process's last, which `Succession` passes on. But a process that ends in
/// order passes nothing on, and a client may outlive several. So the client's journal, which lasts as long as
/// the client does, holds the latest number too.
class Continuity final : public Membership {
 public:
  /// `carryover` is called before each reply. Throws std::system_error.
  Continuity(const Greeting& greeting, int journal_file, Succession& succession,
             std::function<shell_registry::Carryover()> carryover);

  /// What the client's registry is to begin with.
  [[nodiscard]] shell_registry::Carryover inherited() const;

  std::optional<std::string> before_reply() override;
  [[nodiscard]] bool may_be_stale(std::string_view id_or_name) const override;
  void on_named(const std::string& name) override;
  void on_listed() override { knows_old_names_ = false; }

 private:
  std::string session_;
  std::shared_ptr<mcp::Journal> journal_;
  Succession& succession_;
  std::function<shell_registry::Carryover()> carryover_;
  int last_old_number_;
  bool death_is_news_;
  /// The client has outlived a process, and has not listed the shells since.
  bool knows_old_names_;
  /// The names that the client has given to new shells meanwhile, which can't be stale.
  std::set<std::string, std::less<>> new_names_;
};

}  // namespace server::session
