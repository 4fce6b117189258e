#pragma once

#include <memory>
#include <string>

#include "protocol/call.hpp"
#include "server/render/notes.hpp"
#include "server/render/reply.hpp"
#include "shell_registry/results.hpp"

namespace server {

/// What the tool knows about a call and the registry does not.
struct Remarks {
  enum class Shell {
    /// The caller named it, or meant the current one.
    named,
    /// The caller asked for news from any shell.
    any,
  };

  Shell shell = Shell::named;
  bool started_in_background = false;
  bool asked_for_screen = false;
  /// `askUser` would work.
  bool has_dialog = false;
  /// Warnings that the command looks destructive. It has run by then, so they are of no use to a model, and
  /// the brief form drops them.
  Notes warnings;
  Notes notes;
};

/// The form in which one client gets its results.
class Renderer {
 public:
  virtual ~Renderer() = default;

  /// Whether `send` passes on a reply's fields. If not, the tools declare no output schemas.
  [[nodiscard]] virtual bool sends_fields() const = 0;

  [[nodiscard]] virtual Reply command(shell_registry::CommandResult result, const Remarks& remarks) = 0;
  /// For a file that has been read, written or edited.
  [[nodiscard]] virtual Reply file(shell_registry::CommandResult result) = 0;
  [[nodiscard]] virtual Reply created(const shell_registry::ShellInfo& shell) = 0;
  virtual void send(const mcp::ToolCall& call, Reply reply) const = 0;
};

/// The default form. Every result stands alone, and goes out both as text and as structured content. In
/// the text, the status and the notes come first, and the output follows the first blank line.
std::unique_ptr<Renderer> make_full_renderer();
/// The schema of a command's result in the default form.
std::string command_schema();
/// The form for a model (--brief): text alone, with nothing in it that an earlier result has said. The
/// output comes first, and ends before the last status line, which the notes follow.
std::unique_ptr<Renderer> make_brief_renderer();

}  // namespace server
