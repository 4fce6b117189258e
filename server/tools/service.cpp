#include "server/tools/service.hpp"

#include <array>
#include <utility>

#include "base/strings.hpp"
#include "server/render/instructions.hpp"
#include "server/tools/codex_sandbox.hpp"
#include "server/tools/conversations.hpp"

namespace server {
namespace {

constexpr const char* instructions =
    "Persistent shells on real terminals. Start with execute_shell_command: it opens a shell, whose state "
    "lasts between calls. Start servers and watchers with background and waitFor. To wait for whichever "
    "command ends first, call read_shell_output without shellId; there is no need to poll. When a command is "
    "waiting for input, answer with send_input_to_shell. Long output is cut but kept: page or search it with "
    "read_shell_output rather than running the command again. A result's notes say what to call next.";

constexpr const char* session_instructions =
    " The shells outlive this connection, so there may be some already, with their own directories and "
    "running commands: list_active_shells shows them.";

Guards guards_in(const Options& options) {
  // In the order of `Confirm`.
  constexpr std::array<std::string_view, 3> asked{"", "A command that looks destructive",
                                                  "Every command and write"};
  return {options.registry, asked.at(static_cast<std::size_t>(options.confirm)), options.allow, options.deny};
}

/// Makes the tool refuse an id or name that the client may remember from a session's dead process, since it
/// could now be another client's shell.
void refuse_stale_shells(mcp::Tool& tool, const Context& context) {
  for (std::size_t index = 0; index < tool.parameters.size(); ++index) {
    const std::string_view names = tool.name == "create_shell" ? "from" : "shellId fromShellId toShellId";
    if (!base::among(tool.parameters[index].name, names)) continue;
    tool.run = [context, index, run = std::move(tool.run)](auto values, const mcp::ToolCall& call) {
      if (!values[index] || !context.membership->may_be_stale(std::get<std::string>(*values[index])))
        return run(std::move(values), call);
      context.fail(call,
                   "That shell was not found, and nothing was done. It ended with the session's earlier "
                   "process. list_active_shells shows those that there are now.");
    };
  }
}

/// Any tool's result may have notes, since any may announce that a command has ended.
std::string with_notes(const std::string& output_schema) {
  mcp::Json schema = mcp::parse_json(output_schema);
  schema["properties"]["notes"] = {{"type", "array"}, {"items", {{"type", "string"}}}};
  return mcp::serialize(schema);
}

}  // namespace

mcp::Service make_service(const Context& context, const Options& options, Log& log) {
  mcp::Service service{
      .name = "shell-registry",
      .version = SHELL_REGISTRY_VERSION,
      .instructions = instructions + language_text(options.registry) + limits_text(guards_in(options)),
      .offers_tasks = true,
      .experimental = {codex_sandbox_state}};
  service.on_backlog = [context](bool behind) {
    context.registry.hold_results(behind);
    context.conversations.hold_results(behind);
  };
  for (const auto make : {execute_shell_command, send_input_to_shell, read_shell_output, interrupt_shell,
                          create_shell, close_shell, list_active_shells, get_workspace_context, read_file,
                          write_file, edit_file, copy_file}) {
    mcp::Tool& tool = service.tools.emplace_back(make(context));
    tool.output_schema = context.renderer.sends_fields() ? with_notes(tool.output_schema) : "";
    // Claude Code would otherwise hide the tool behind a search, while its own shell is always listed.
    tool.meta = R"({"anthropic/alwaysLoad": true})";
    if (context.membership != nullptr) refuse_stale_shells(tool, context);
  }
  if (context.membership != nullptr) service.instructions += session_instructions;
  service.resources.push_back(output_resource(context));
  service.on_tools_listed = [context] {
    if (!context.workspace.refusal()) context.registry.start_ahead();
  };
  if (context.workspace.follows_roots()) {
    service.on_roots = [context](const auto& roots) { context.workspace.adopt(roots); };
  }
  if (log.should_log(spdlog::level::debug))
    service.trace = [&log](const std::string& event) { log.debug(event); };
  return service;
}

}  // namespace server
