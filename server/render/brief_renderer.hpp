#pragma once

#include <deque>
#include <set>
#include <string>

#include "server/render/renderer.hpp"

namespace server {

/// The form for a model (--brief): text alone, with nothing in it that an earlier result has said.
class BriefRenderer final : public Renderer {
 public:
  [[nodiscard]] bool sends_fields() const override { return false; }
  [[nodiscard]] Reply command(shell_registry::CommandResult result, const Remarks& remarks) override;
  [[nodiscard]] Reply created(const shell_registry::ShellInfo& shell) override;
  void send(const mcp::ToolCall& call, Reply reply) const override;

 private:
  /// What the model has been told about one shell.
  struct Told {
    std::string shell_id;
    std::string directory;
    /// The latest command that a result was about, with its hints and its last screen.
    int command_id = 0;
    std::set<std::string> hints;
    std::string screen;
  };

  Told& told_about(const std::string& shell_id);
  [[nodiscard]] bool needs_shell_id(const shell_registry::CommandResult& result, const Remarks& remarks,
                                    bool is_first_result) const;

  /// The most recently used comes last. Forgetting a shell only makes a result say something again.
  std::deque<Told> told_;
  /// Where the latest command without a `shellId` ran.
  std::string current_shell_;
};

}  // namespace server
