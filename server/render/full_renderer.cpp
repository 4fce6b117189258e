#include <string>
#include <utility>

#include <spdlog/fmt/fmt.h>

#include "base/strings.hpp"
#include "server/render/advice.hpp"
#include "server/render/exit_codes.hpp"
#include "server/render/files.hpp"
#include "server/render/renderer.hpp"
#include "server/render/screen.hpp"
#include "server/render/shells.hpp"
#include "server/render/statuses.hpp"

namespace server {
namespace {

using shell_registry::CommandResult;
using shell_registry::CommandStatus;

std::int64_t whole_milliseconds(shell_registry::Duration duration) {
  return std::chrono::round<std::chrono::milliseconds>(duration).count();
}

std::string headline(const CommandResult& result, bool started_in_background) {
  const auto code =
      result.exit_code ? " with exit code " + exit_code_text(*result.exit_code, signal_name(result)) : "";
  if (result.command_id == 0 && result.status != CommandStatus::crashed) return "No command has run";
  switch (result.status) {
    case CommandStatus::completed:
      return "Completed" + code;
    case CommandStatus::running:
      return started_in_background ? "Background Command Started, still running" : "Still running";
    case CommandStatus::waiting_for_input:
      return "Still running, waiting for input";
    case CommandStatus::timed_out:
      return "Timed out and was stopped";
    case CommandStatus::interrupted:
      return "Interrupted and stopped";
    case CommandStatus::crashed:
      break;
  }
  return (shell_exited(result) ? "Shell exited" : "Shell crashed: it ended") + code;
}

std::string whereabouts_of(const CommandResult& result) {
  return (result.inside ? " | inside " + as_part(*result.inside) : "") + " | cwd " +
         as_part(result.directory);
}

std::string status_line(const CommandResult& result, bool started_in_background) {
  std::string line = headline(result, started_in_background);
  const bool exited = shell_exited(result) && result.shell_status == shell_registry::ShellStatus::crashed;
  line += fmt::format(" | {} ({}, {})", result.shell_id, result.shell_type,
                      exited ? "exited" : name_of(result.shell_status));
  if (result.command_id > 0)
    line += fmt::format(" | command {}, {} ms", result.command_id, whole_milliseconds(result.duration));
  if (result.matched) line += *result.matched ? " | waitFor matched" : " | waitFor did not match";
  line += whereabouts_of(result);
  if (result.directory_before && result.directory_before != result.directory) {
    line += " (was " + as_part(*result.directory_before) + ")";
  }
  return line;
}

/// The output, the screen and the cursor's line, none of them twice.
void add_terminal_text(Reply& reply, const CommandResult& result) {
  const std::string& output = result.output.text;
  if (!result.screen || !shows_all(*result.screen, output)) reply.output = output;
  if (result.screen) add_screen(reply, {*result.screen}, "below");
  reply.text += highlight_lines(result.highlights);
  if (result.prompt) add_prompt(reply, *result.prompt, result.screen.has_value());
}

void add_extent(Reply& reply, const shell_registry::Excerpt& output) {
  if (!output.extent) return;
  const auto& extent = *output.extent;
  const char* file_label = output.loss ? " Start of the output: " : " Full output: ";
  reply.fields["totalLines"] = extent.total_lines;
  reply.fields["omittedLines"] = extent.omitted_lines;
  if (extent.file) reply.fields["outputFile"] = *extent.file;
  reply.add_line(bracketed(fmt::format("{} in all, {} omitted.{}", base::counted(extent.total_lines, "line"),
                                       extent.omitted_lines, extent.file ? file_label + *extent.file : "")));
}

class FullRenderer final : public Renderer {
 public:
  [[nodiscard]] bool sends_fields() const override { return true; }

  [[nodiscard]] Reply command(CommandResult result, const Remarks& remarks) override {
    Reply reply{.text = status_line(result, remarks.started_in_background)};
    mcp::Json& fields = reply.fields;
    fields["shellId"] = result.shell_id;
    fields["shellType"] = result.shell_type;
    fields["status"] = name_of(result.status);
    fields["shellStatus"] = name_of(result.shell_status);
    fields["cwd"] = result.directory;
    if (result.command_id > 0) {
      fields["commandId"] = result.command_id;
      fields["durationMs"] = whole_milliseconds(result.duration);
    }
    if (result.exit_code) fields["exitCode"] = *result.exit_code;
    if (const auto signal = signal_name(result)) fields["signal"] = *signal;
    if (result.directory_before) fields["cwdBefore"] = *result.directory_before;
    if (result.inside) fields["inside"] = *result.inside;
    if (result.matched) fields["matched"] = *result.matched;
    if (result.secret) fields["secret"] = true;
    if (result.screen) fields["screen"] = *result.screen + highlight_lines(result.highlights);
    if (result.prompt) fields["prompt"] = *result.prompt;

    add_terminal_text(reply, result);
    fields["output"] = std::move(result.output.text);
    add_extent(reply, result.output);
    reply.add_notes(remarks.warnings);
    reply.add_notes(remarks.notes);
    reply.add_notes(notes_for(result));
    if (const auto paging = paging_advice(result)) reply.add_notes({*paging});
    reply.add_notes(advice_for(result, remarks.has_dialog));
    return reply;
  }

  [[nodiscard]] Reply file(CommandResult result) override {
    Reply reply = describe_file(std::move(*std::exchange(result.file, std::nullopt)));
    reply.text += " | " + result.shell_id + whereabouts_of(result);
    reply.fields["shellId"] = result.shell_id;
    reply.fields["cwd"] = result.directory;
    if (result.inside) reply.fields["inside"] = *result.inside;
    reply.add_notes(notes_for(result));
    return reply;
  }

  [[nodiscard]] Reply created(const shell_registry::ShellInfo& shell) override {
    return describe_new_shell(shell);
  }

  void send(const mcp::ToolCall& call, Reply reply) const override {
    std::string text = reply.text_with_notes();
    if (!reply.output.empty()) text.append("\n\n").append(reply.output);
    if (reply.image) return call.reply(std::move(text), *reply.image, std::move(reply.fields));
    call.reply(std::move(text), std::move(reply.fields));
  }
};

}  // namespace

std::string command_schema() {
  return R"({"type": "object", "required": ["shellId", "status", "output"], "properties": {
    "shellId": {"type": "string"}, "shellType": {"type": "string"}, "commandId": {"type": "integer"},
    "status": {"type": "string"}, "shellStatus": {"type": "string"}, "exitCode": {"type": "integer"},
    "cwd": {"type": "string"}, "cwdBefore": {"type": "string"}, "durationMs": {"type": "integer"},
    "output": {"type": "string"}, "totalLines": {"type": "integer"}, "omittedLines": {"type": "integer"},
    "outputFile": {"type": "string"}, "prompt": {"type": "string"}, "secret": {"type": "boolean"},
    "screen": {"type": "string"}, "matched": {"type": "boolean"}, "inside": {"type": "string"},
    "signal": {"type": "string"}}})";
}

std::unique_ptr<Renderer> make_full_renderer() {
  return std::make_unique<FullRenderer>();
}

}  // namespace server
