#include "server/render/results.hpp"

#include <array>

#include <nlohmann/json.hpp>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/limits.hpp"

namespace server {
namespace {

using mcp::Json;
using shell_registry::CommandResult;
using shell_registry::CommandStatus;
using shell_registry::ShellInfo;

std::int64_t whole_milliseconds(shell_registry::Duration duration) {
  return std::chrono::round<std::chrono::milliseconds>(duration).count();
}

std::int64_t idle_seconds(const ShellInfo& shell) {
  return std::chrono::floor<std::chrono::seconds>(shell.idle).count();
}

std::string headline(const CommandResult& result, bool started_in_background) {
  const auto code = result.exit_code ? " with exit code " + std::to_string(*result.exit_code) : "";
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
  return "Shell crashed: it ended" + code + ", and nothing runs";
}

std::string status_line(const CommandResult& result, bool started_in_background) {
  std::string line = headline(result, started_in_background);
  line += " | " + result.shell_id + " (" + result.shell_type + ", " + name_of(result.shell_status) + ")";
  if (result.command_id > 0) {
    line += " | command " + std::to_string(result.command_id) + ", " +
            std::to_string(whole_milliseconds(result.duration)) + " ms";
  }
  if (result.matched) line += *result.matched ? " | waitFor matched" : " | waitFor did not match";
  line += " | cwd " + base::visible(result.directory);
  if (result.directory_before && result.directory_before != result.directory) {
    line += " (was " + base::visible(*result.directory_before) + ")";
  }
  return line;
}

void add_line(std::string& text, std::string_view line) {
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  text += line;
}

/// Whether the lines of `output` all stand on `screen`, in the same order.
bool shows_all(std::string_view screen, std::string_view output) {
  while (!output.empty()) {
    const auto line = base::trim(base::take_until(output, '\n'));
    while (!line.empty() && base::trim(base::take_until(screen, '\n')) != line) {
      if (screen.empty()) return false;
    }
  }
  return true;
}

/// The output, the screen and the cursor's line, none of them twice.
void add_terminal_text(const CommandResult& result, std::string& text) {
  const std::string& output = result.output.text;
  if (!output.empty() && !(result.screen && shows_all(*result.screen, output))) add_line(text, output);
  if (result.screen) add_line(text, "[Screen:]\n" + *result.screen);
  if (result.prompt && !base::trim(text).ends_with(base::trim(*result.prompt))) {
    add_line(text,
             (result.screen ? "[Cursor on: " : "[Prompt: ") + std::string(base::trim(*result.prompt)) + "]");
  }
}

void add_notes(const Notes& notes, std::string& text, Json& structured) {
  for (const auto& note : notes) add_line(text, "[" + note + "]");
  if (!notes.empty()) structured["notes"] = notes;
}

void add_extent(const shell_registry::Excerpt& output, std::string& text, Json& structured) {
  if (!output.extent) return;
  const auto& extent = *output.extent;
  const char* file_label = output.loss ? " Start of the output: " : " Full output: ";
  structured["totalLines"] = extent.total_lines;
  structured["omittedLines"] = extent.omitted_lines;
  if (extent.file) structured["outputFile"] = *extent.file;
  add_line(text, "[" + base::counted(extent.total_lines, "line") + " in all, " +
                     std::to_string(extent.omitted_lines) + " omitted." +
                     (extent.file ? file_label + base::visible(*extent.file) : "") + "]");
}

Json shell_fields(const ShellInfo& shell) {
  Json fields{{"shellId", shell.id},
              {"name", shell.name},
              {"shellType", shell.type},
              {"status", name_of(shell.status)},
              {"cwd", shell.directory},
              {"pid", shell.pid},
              {"idleSeconds", idle_seconds(shell)}};
  if (shell.command) fields["command"] = base::clip(*shell.command, limits::listed_command_bytes);
  return fields;
}

std::string shell_line(const ShellInfo& shell) {
  std::string line = shell.id + (shell.name == shell.id ? "" : " " + base::in_quotes(shell.name));
  line += " (" + shell.type + ", pid " + std::to_string(shell.pid) + ") " + name_of(shell.status);
  if (!shell.command && idle_seconds(shell) > 0) line += " for " + std::to_string(idle_seconds(shell)) + " s";
  line += " | cwd " + base::visible(shell.directory);
  if (shell.command)
    line += " | running " + base::visible(base::clip(*shell.command, limits::listed_command_bytes));
  return line;
}

}  // namespace

const char* name_of(CommandStatus status) {
  constexpr std::array names{"completed", "running",     "waiting-for-input",
                             "timed-out", "interrupted", "crashed"};
  return names.at(static_cast<std::size_t>(status));
}

const char* name_of(shell_registry::ShellStatus status) {
  constexpr std::array names{"idle", "busy", "waiting-for-input", "crashed"};
  return names.at(static_cast<std::size_t>(status));
}

std::string command_schema() {
  return R"({"type": "object", "required": ["shellId", "status", "output"], "properties": {
    "shellId": {"type": "string"}, "shellType": {"type": "string"}, "commandId": {"type": "integer"},
    "status": {"type": "string"}, "shellStatus": {"type": "string"}, "exitCode": {"type": "integer"},
    "cwd": {"type": "string"}, "cwdBefore": {"type": "string"}, "durationMs": {"type": "integer"},
    "output": {"type": "string"}, "totalLines": {"type": "integer"}, "omittedLines": {"type": "integer"},
    "outputFile": {"type": "string"}, "prompt": {"type": "string"}, "secret": {"type": "boolean"},
    "screen": {"type": "string"}, "matched": {"type": "boolean"},
    "notes": {"type": "array", "items": {"type": "string"}}}})";
}

void reply_with_command(const mcp::ToolCall& call, CommandResult result, const Remarks& remarks) {
  Notes notes = notes_for(result);
  notes.insert(notes.begin(), remarks.notes.begin(), remarks.notes.end());

  std::string text = status_line(result, remarks.started_in_background);
  Json fields;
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
  if (result.directory_before) fields["cwdBefore"] = *result.directory_before;
  if (result.matched) fields["matched"] = *result.matched;
  if (result.secret) fields["secret"] = true;
  if (result.screen) fields["screen"] = *result.screen;
  if (result.prompt) fields["prompt"] = *result.prompt;

  add_terminal_text(result, text);
  fields["output"] = std::move(result.output.text);
  add_extent(result.output, text, fields);
  add_notes(notes, text, fields);
  call.reply(std::move(text), std::move(fields));
}

std::string shell_schema() {
  return R"({"type": "object", "required": ["shellId", "status"], "properties": {
    "shellId": {"type": "string"}, "name": {"type": "string"}, "shellType": {"type": "string"},
    "status": {"type": "string"}, "cwd": {"type": "string"}, "pid": {"type": "integer"},
    "idleSeconds": {"type": "integer"}, "command": {"type": "string"},
    "notes": {"type": "array", "items": {"type": "string"}}}})";
}

void reply_with_shell(const mcp::ToolCall& call, const ShellInfo& shell) {
  std::string text = "Created " + shell_line(shell);
  Json fields = shell_fields(shell);
  add_notes(notes_for(shell.notices), text, fields);
  call.reply(std::move(text), std::move(fields));
}

std::string shell_lines(const std::vector<ShellInfo>& shells) {
  std::string text = shells.empty() ? " none" : "";
  for (const auto& shell : shells) text += "\n- " + shell_line(shell);
  return text;
}

std::string shells_properties() {
  return R"("maxShells": {"type": "integer"}, "shells": {"type": "array", "items": )" + shell_schema() + "}";
}

void add_shells(const std::vector<ShellInfo>& shells, int max_shells, std::string& text, Json& structured) {
  add_line(text, "Shells (" + std::to_string(shells.size()) + " of " + std::to_string(max_shells) +
                     "):" + shell_lines(shells));
  structured["maxShells"] = max_shells;
  Json& list = structured["shells"] = Json::array();
  for (const auto& shell : shells) list.push_back(shell_fields(shell));
}

}  // namespace server
