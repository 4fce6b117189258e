#include <algorithm>
#include <deque>
#include <set>
#include <string>
#include <utility>

#include <spdlog/fmt/fmt.h>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/limits.hpp"
#include "server/render/advice.hpp"
#include "server/render/renderer.hpp"
#include "server/render/screen.hpp"

namespace server {
namespace {

using shell_registry::CommandResult;
using shell_registry::CommandStatus;

std::string short_status(const CommandResult& result) {
  auto code = result.exit_code ? fmt::format("exit {}", *result.exit_code) : "ended";
  if (result.command_id == 0 && result.status != CommandStatus::crashed) return "no command has run";
  switch (result.status) {
    case CommandStatus::completed:
      return code;
    case CommandStatus::running:
      return "running";
    case CommandStatus::waiting_for_input:
      return std::string("waiting for input") + (result.secret ? " (hidden)" : "") +
             (may_be_working(result) ? ", or working" : "");
    case CommandStatus::timed_out:
      return "timed out";
    case CommandStatus::interrupted:
      return "interrupted";
    case CommandStatus::crashed:
      break;
  }
  return "shell crashed, " + code;
}

/// Of a result or a shell, and as scp writes it.
std::string whereabouts(const auto& subject) {
  return base::visible((subject.inside ? *subject.inside + ":" : "") + subject.directory);
}

bool has_more(const CommandResult& result) {
  return result.output.extent && result.output.extent->next_line;
}

std::string short_extent(const shell_registry::Excerpt::Extent& extent) {
  return base::counted(extent.total_lines, "line") + " in all" +
         (extent.next_line ? fmt::format(", more from line {}", *extent.next_line) : "");
}

std::string paging_hint(const shell_registry::Excerpt& output) {
  const auto& file = output.extent->file;
  return "Get more with read_shell_output (fromLine or grep)" +
         (file && !output.loss ? ", or from " + base::visible(*file) : ".");
}

/// Adds the output and the screen. Where one holds all of the other, only that one is shown.
void add_output_and_screen(Reply& reply, CommandResult& result, bool asked_for_screen,
                           std::string& last_screen) {
  const std::string screen = result.screen.value_or("") + highlight_lines(result.highlights);
  const bool unchanged = std::exchange(last_screen, screen) == screen;
  reply.text = std::move(result.output.text);

  const bool wanted = result.screen && (asked_for_screen || !shows_all(reply.text, screen));
  if (wanted && unchanged && !asked_for_screen) {
    reply.add_line("[Screen unchanged]");
  } else if (wanted) {
    if (shows_all(screen, reply.text)) reply.text.clear();
    reply.add_line(compact_screen(*result.screen) + highlight_lines(result.highlights));
  }
  if (result.prompt) add_prompt(reply, *result.prompt, result.screen.has_value());
}

class BriefRenderer final : public Renderer {
 public:
  [[nodiscard]] bool sends_fields() const override { return false; }

  [[nodiscard]] Reply command(CommandResult result, const Remarks& remarks) override {
    Told& told = told_about(result.shell_id);
    // Reading an older command again does not make the model forget the latest.
    const bool is_first_result = result.command_id > told.command_id;
    if (is_first_result) told = {told.shell_id, told.directory, result.command_id};

    std::vector<std::string> parts{short_status(result)};
    if (result.matched) parts.emplace_back(*result.matched ? "matched" : "no match");
    if (needs_shell_id(result, remarks, is_first_result)) {
      const bool numbered =
          result.command_id > 0 && (has_more(result) || remarks.shell == Remarks::Shell::any);
      parts.push_back(numbered ? fmt::format("{} command {}", result.shell_id, result.command_id)
                               : result.shell_id);
    }
    if (result.output.extent) parts.push_back(short_extent(*result.output.extent));
    if (const std::string where = whereabouts(result); std::exchange(told.directory, where) != where)
      parts.push_back("cwd " + where);
    if (remarks.shell == Remarks::Shell::current) current_shell_ = result.shell_id;

    Notes hints = advice_for(result);
    if (has_more(result)) hints.insert(hints.begin(), paging_hint(result.output));
    std::erase_if(hints, [&](const std::string& hint) { return !told.hints.insert(hint).second; });

    Reply reply;
    add_output_and_screen(reply, result, remarks.asked_for_screen, told.screen);
    reply.add_line("[" + base::join(parts, " | ") + "]");
    reply.add_notes(remarks.notes);
    reply.add_notes(notes_for(result));
    reply.add_notes(hints);
    return reply;
  }

  [[nodiscard]] Reply created(const shell_registry::ShellInfo& shell) override {
    told_about(shell.id).directory = whereabouts(shell);
    Reply reply{.text = "Created " + shell.id + " (" + shell.type + ") in " + whereabouts(shell)};
    reply.add_notes(notes_for(shell));
    return reply;
  }

  void send(const mcp::ToolCall& call, Reply reply) const override { call.reply(std::move(reply.text)); }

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

  Told& told_about(const std::string& shell_id) {
    if (const auto found = std::ranges::find(told_, shell_id, &Told::shell_id); found != told_.end()) {
      std::rotate(found, std::next(found), told_.end());
      return told_.back();
    }
    if (told_.size() == limits::remembered_shells) told_.pop_front();
    return told_.emplace_back(Told{.shell_id = shell_id});
  }

  [[nodiscard]] bool needs_shell_id(const CommandResult& result, const Remarks& remarks,
                                    bool is_first_result) const {
    if (remarks.shell == Remarks::Shell::any) return true;
    if (remarks.shell == Remarks::Shell::current && result.shell_id != current_shell_) return true;
    // The next call must name the shell, to read on or to type.
    return is_first_result && (has_more(result) || result.status == CommandStatus::running ||
                               result.status == CommandStatus::waiting_for_input);
  }

  /// The most recently used comes last. Forgetting a shell only makes a result say something again.
  std::deque<Told> told_;
  /// Where the latest command without a `shellId` ran.
  std::string current_shell_;
};

}  // namespace

std::unique_ptr<Renderer> make_brief_renderer() {
  return std::make_unique<BriefRenderer>();
}

}  // namespace server
