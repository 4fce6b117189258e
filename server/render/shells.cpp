#include "server/render/shells.hpp"

#include <spdlog/fmt/fmt.h>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/limits.hpp"
#include "server/render/exit_codes.hpp"
#include "server/render/statuses.hpp"

namespace server {
namespace {

using shell_registry::ShellInfo;

constexpr const char* shell_properties = R"(
    "shellId": {"type": "string"}, "name": {"type": "string"}, "shellType": {"type": "string"},
    "status": {"type": "string"}, "cwd": {"type": "string"}, "pid": {"type": "integer"},
    "idleSeconds": {"type": "integer"}, "command": {"type": "string"}, "exitCode": {"type": "integer"},
    "inside": {"type": "string"}, "prompt": {"type": "string"}, "secret": {"type": "boolean"})";

std::int64_t idle_seconds(const ShellInfo& shell) {
  return std::chrono::floor<std::chrono::seconds>(shell.idle).count();
}

mcp::Json shell_fields(const ShellInfo& shell) {
  mcp::Json fields{{"shellId", shell.id},
                   {"name", shell.name},
                   {"shellType", shell.type},
                   {"status", name_of(shell.status)},
                   {"cwd", shell.directory},
                   {"pid", shell.pid},
                   {"idleSeconds", idle_seconds(shell)}};
  if (shell.command) fields["command"] = base::clip(*shell.command, limits::listed_command_bytes);
  if (shell.exit_code) fields["exitCode"] = *shell.exit_code;
  if (shell.inside) fields["inside"] = *shell.inside;
  if (shell.prompt) fields["prompt"] = *shell.prompt;
  if (shell.secret) fields["secret"] = true;
  return fields;
}

std::string shell_line(const ShellInfo& shell) {
  std::string line = shell.id + (shell.name == shell.id ? "" : " " + as_part(base::in_quotes(shell.name)));
  line += fmt::format(" ({}, pid {}) {}", shell.type, shell.pid, name_of(shell.status));
  if (!shell.command && idle_seconds(shell) > 0) line += fmt::format(" for {} s", idle_seconds(shell));
  if (const auto code = shell.exit_code)
    line += " | last exit code " + exit_code_text(*code, signal_name(*code, shell.inside.has_value()));
  if (shell.unsandboxed) line += " | outside the client's sandbox";
  if (shell.inside) line += " | inside " + as_part(*shell.inside);
  line += " | cwd " + as_part(shell.directory);
  if (shell.command)
    line += " | running " + base::visible(base::clip(*shell.command, limits::listed_command_bytes));
  return line;
}

}  // namespace

std::string shell_schema() {
  return std::string(R"({"type": "object", "required": ["shellId", "status"], "properties": {)") +
         shell_properties + "}}";
}

Reply describe_new_shell(const ShellInfo& shell) {
  Reply reply{"Created " + shell_line(shell), shell_fields(shell)};
  reply.add_notes(notes_for(shell));
  return reply;
}

std::string shell_lines(const std::vector<ShellInfo>& shells) {
  std::string text = shells.empty() ? " none" : "";
  for (const auto& shell : shells) text += "\n- " + shell_line(shell);
  return text;
}

std::string shells_properties() {
  return R"("maxShells": {"type": "integer"}, "shells": {"type": "array", "items": )" + shell_schema() + "}";
}

void add_shells(Reply& reply, const std::vector<ShellInfo>& shells, int max_shells) {
  reply.add_line(fmt::format("Shells ({} of {}):{}", shells.size(), max_shells, shell_lines(shells)));
  reply.fields["maxShells"] = max_shells;
  mcp::Json& list = reply.fields["shells"] = mcp::Json::array();
  for (const auto& shell : shells) list.push_back(shell_fields(shell));
}

}  // namespace server
