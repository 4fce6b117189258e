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
#include "server/render/exit_codes.hpp"
#include "server/render/files.hpp"
#include "server/render/renderer.hpp"
#include "server/render/screen.hpp"

namespace server {
namespace {

using shell_registry::CommandResult;
using shell_registry::CommandStatus;

std::string short_status(const CommandResult& result) {
  auto code = result.exit_code ? "exit " + exit_code_text(*result.exit_code, signal_name(result)) : "ended";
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
  return (shell_exited(result) ? "shell exited, " : "shell crashed, ") + code;
}

struct Place {
  std::string shell_id;
  std::optional<std::string> inside;
  std::string directory;
};

/// `host:directory`, as scp writes it, or just the directory on this machine.
std::string whereabouts(const Place& place) {
  return as_part((place.inside ? *place.inside + ":" : "") + place.directory);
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
  reply.output = std::move(result.output.text);

  const bool wanted = result.screen && (asked_for_screen || !shows_all(reply.output, *result.screen) ||
                                        !result.highlights.empty());
  if (wanted && unchanged && !asked_for_screen) {
    reply.add_line("[Screen unchanged]");
  } else if (wanted) {
    if (shows_all(*result.screen, reply.output)) reply.output.clear();
    add_screen(reply, compact_screen(*result.screen), "above");
    reply.text += highlight_lines(result.highlights);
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
    if (is_first_result) told = {told.shell_id, result.command_id};

    std::vector<std::string> parts{short_status(result)};
    if (result.matched) parts.emplace_back(*result.matched ? "matched" : "no match");
    if (needs_shell_id(result, remarks, is_first_result)) {
      const bool numbered =
          result.command_id > 0 && (has_more(result) || remarks.shell == Remarks::Shell::any);
      parts.push_back(numbered ? fmt::format("{} command {}", result.shell_id, result.command_id)
                               : result.shell_id);
    }
    if (result.output.extent) parts.push_back(short_extent(*result.output.extent));
    add_change_of_place(parts, result);

    const Notes hints = new_hints(result, remarks.has_dialog);

    Reply reply{.text = bracketed(base::join(parts, " | "))};
    add_output_and_screen(reply, result, remarks.asked_for_screen, told.screen);
    reply.add_notes(remarks.notes);
    reply.add_notes(notes_for(result));
    reply.add_notes(hints);
    return reply;
  }

  [[nodiscard]] Reply file(CommandResult result) override {
    Reply reply = describe_file(std::move(*std::exchange(result.file, std::nullopt)));
    std::vector<std::string> parts{reply.text};
    if (result.shell_id != previous_.shell_id) parts.push_back(result.shell_id);
    add_change_of_place(parts, result);
    reply.text = bracketed(base::join(parts, " | "));
    reply.add_notes(notes_for(result));
    return reply;
  }

  [[nodiscard]] Reply created(const shell_registry::ShellInfo& shell) override {
    previous_ = {shell.id, shell.inside, shell.directory};
    Reply reply{.text = "Created " + shell.id + " (" + shell.type + ") in " + whereabouts(previous_)};
    reply.add_notes(notes_for(shell));
    return reply;
  }

  void send(const mcp::ToolCall& call, Reply reply) const override {
    std::string text = std::move(reply.output);
    if (!text.empty() && !text.ends_with('\n')) text += '\n';
    text += reply.text_with_notes();
    reply.image ? call.reply(std::move(text), *reply.image, nullptr) : call.reply(std::move(text));
  }

 private:
  /// What the model has been told about one shell.
  struct Told {
    std::string shell_id;
    /// The latest command that a result was about, with its last screen.
    int command_id = 0;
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

  Notes new_hints(const CommandResult& result, bool has_dialog) {
    if (hints_given_.size() > limits::remembered_hints) hints_given_.clear();
    // If waitFor has matched, as when a dev server says that it is ready, don't advise waiting for the
    // command.
    const bool is_ready = result.status == CommandStatus::running && result.matched == true;
    Notes hints = is_ready ? Notes() : advice_for(result, has_dialog);
    std::erase_if(hints, [&](const std::string& hint) { return !hints_given_.insert(hint).second; });
    if (has_more(result) && !std::exchange(has_told_of_paging_, true))
      hints.insert(hints.begin(), paging_hint(result.output));
    return hints;
  }

  void add_change_of_place(std::vector<std::string>& parts, const CommandResult& result) {
    Place place{result.shell_id, result.inside, result.directory};
    if (previous_.inside && !place.inside) parts.emplace_back("on this machine");
    if (place.inside != previous_.inside || place.directory != previous_.directory)
      parts.push_back("cwd " + whereabouts(place));
    previous_ = std::move(place);
  }

  [[nodiscard]] bool needs_shell_id(const CommandResult& result, const Remarks& remarks,
                                    bool is_first_result) const {
    if (remarks.shell == Remarks::Shell::any || result.shell_id != previous_.shell_id) return true;
    // The next call must name the shell, to read on or to type.
    return is_first_result && (has_more(result) || result.status == CommandStatus::running ||
                               result.status == CommandStatus::waiting_for_input);
  }

  /// The most recently used comes last. Forgetting a shell only makes a result say something again.
  std::deque<Told> told_;
  std::set<std::string> hints_given_;
  bool has_told_of_paging_ = false;
  /// The place of the previous result, which is where the model believes itself to be.
  Place previous_;
};

}  // namespace

std::unique_ptr<Renderer> make_brief_renderer() {
  return std::make_unique<BriefRenderer>();
}

}  // namespace server
