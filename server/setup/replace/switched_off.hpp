#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "server/setup/replace/replacement.hpp"
#include "server/setup/replace/undo.hpp"

namespace server::setup {

/// A replacement that switches the client's own shell off in its settings, which leaves the model our tools.
class SwitchedOff : public Replacement {
 public:
  /// `entry_file` is the file that messages name when the entry is at fault.
  SwitchedOff(Undo undo, std::filesystem::path entry_file)
      : undo_(std::move(undo)), entry_file_(std::move(entry_file)) {}

  void check(const Server& server) const final;
  [[nodiscard]] bool is_installed() const final { return undo_.exists(); }
  [[nodiscard]] bool is_in_force() const final;
  [[nodiscard]] std::optional<std::string> why_stale(const Server& server) const final;
  [[nodiscard]] Words install(const Server& server) const final;
  [[nodiscard]] Words refresh(const Server& server) const final;
  [[nodiscard]] Words remove() const final;

 protected:
  /// A setting that spares the user a question about each call.
  struct Approval {
    Setting setting;
    /// The client's sandbox confines our commands. Only then is the setting made.
    bool is_safe = false;
  };

  virtual void check_guards(const Server& server) const = 0;
  /// The last setting switches the client's shell off. Any before it prepare the file for that.
  [[nodiscard]] virtual std::vector<Setting> switches() const = 0;
  [[nodiscard]] virtual std::optional<Approval> approval() const { return std::nullopt; }

 private:
  void make(const Setting& setting) const;

  Undo undo_;
  std::filesystem::path entry_file_;
};

}  // namespace server::setup
