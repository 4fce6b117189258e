// These tools answer the person, not the model. So they don't use `Context::reply`, which would use up
// announcements that the model has yet to hear.

#include "server/view/tools.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/strings.hpp"
#include "server/tools/key_names.hpp"

namespace server::view {
namespace {

using mcp::ToolCall;
using shell_registry::Error;
using shell_registry::ShellInfo;

constexpr std::string_view page_text =
#include "page.inc"
    ;
constexpr std::string_view page_uri =
    "ui://shell-registry/terminal-"
#include "page_digest.inc"
    ".html";

constexpr std::size_t scrollback_page_bytes = 64 << 10;
constexpr double max_int = std::numeric_limits<int>::max();
constexpr const char* command_ended = "That command has ended.";

/// Which page calls, and what it was showing.
struct Target {
  std::string token;
  std::string shell_id;
  int command_id = 0;
};
struct KeyArguments : Target {
  std::vector<std::string> keys;
  std::string paste;
};
struct ScrollbackArguments : Target {
  std::uint64_t offset = 0;
};
struct ShowArguments {
  std::optional<std::string> shell;
};

void show_terminal(LiveView& view, const ShowArguments& arguments, const ToolCall& call) {
  const auto shells = view.registry.peek();
  const auto shell = std::ranges::find_if(shells, [&](const ShellInfo& each) {
    return arguments.shell == each.id || arguments.shell == each.name;
  });
  std::string text = "The user now has a live view of the shells, and can type there or stop a command.";
  // The host shows the page even if the call fails, so an unknown shell is not made an error.
  if (arguments.shell && shell == shells.end())
    text += " That shellId was not found, so it shows the latest.";
  const std::string token = view.open_page(shell != shells.end() ? std::optional(shell->id) : std::nullopt);
  call.reply_with_meta(std::move(text), {{"shell-registry/token", token}});
}

/// The bytes for a paste. Escapes are removed, or the text could end a bracketed paste early and have its
/// rest taken for keys.
std::string pasted(const std::string& text, bool bracketed) {
  std::string bytes = base::replace_all(base::replace_all(text, "\r\n", "\r"), "\n", "\r");
  std::erase(bytes, '\033');
  return bracketed ? shell_registry::bracketed_paste(bytes) : bytes;
}

void type_keys(LiveView& view, const KeyArguments& arguments, const ToolCall& call) {
  const auto shells = view.registry.peek();
  const auto shell = std::ranges::find(shells, arguments.shell_id, &ShellInfo::id);
  if (shell == shells.end() || shell->command_id != arguments.command_id) return call.fail(command_ended);
  if (shell->hides_input) return call.fail("Keys pass through this app, so a password is not taken here.");

  const shell_registry::Terminal& terminal = view.mirror_for_typing(shell->id, shells)->terminal();
  std::vector<std::string> pieces;
  pieces.reserve(arguments.keys.size() + 1);
  for (const std::string& name : arguments.keys) pieces.push_back(terminal.encode(key_named(name)));
  if (!arguments.paste.empty()) pieces.push_back(pasted(arguments.paste, terminal.takes_pastes()));
  for (const std::string& piece : pieces) {
    if (!view.registry.type(shell->id, piece)) return call.fail("The command takes no keys now.");
    view.on_typed(piece);
  }
  call.reply("");
}

void stop_command(LiveView& view, const Target& target, const ToolCall& call) {
  view.registry.stop_for_person(target.shell_id, target.command_id) ? call.reply("")
                                                                    : call.fail(command_ended);
}

void open_dialog(LiveView& view, const Target& target, const ToolCall& call) {
  auto found = view.registry.take_up_prompt(target.shell_id);
  auto* prompt = std::get_if<shell_registry::Prompt>(&found);
  if (prompt == nullptr || prompt->command_id != target.command_id)
    return call.fail("That command is not waiting for input.");
  if (!view.dialogs.available()) return call.fail("There is no dialog here.");
  const auto then = [call](const Dialogs::Ending& ending) {
    using enum Dialogs::Ending::Kind;
    if (ending.kind == failed) return call.fail("The dialog failed: " + ending.cause + ".");
    ending.kind == moved_on ? call.fail("The prompt changed, so nothing was typed.") : call.reply("");
  };
  const auto until = call.arrived() + view.registry.config().max_wait;
  view.dialogs.ask(std::move(*prompt), {.cancel = call.cancellation(), .until = until, .then = then});
}

void read_scrollback(LiveView& view, const ScrollbackArguments& arguments, const ToolCall& call) {
  std::optional<shell_registry::Scrollback::Mark> before;
  if (arguments.command_id != 0) before = {arguments.command_id, arguments.offset};
  const auto page = view.registry.scrollback(arguments.shell_id, before, scrollback_page_bytes);
  if (std::holds_alternative<Error>(page)) return call.fail("This shell's output is no longer kept.");
  call.reply("", scrollback_page(std::get<0>(page), view.redaction));
}

mcp::Tool for_page(std::string_view name, std::string_view title, mcp::Annotations annotations) {
  return {.name = name,
          .title = title,
          .description = "Only for the page of show_terminal.",
          .annotations = annotations,
          .needs_roots = false,
          .app_role = mcp::AppRole::serves};
}

/// Binds a tool that only the page may call. The host should keep such tools from the model. If it fails to,
/// the model still lacks the page's token.
template <class Arguments>
mcp::Tool bind_for_page(LiveView& view, mcp::Tool tool, std::vector<mcp::Binding<Arguments>> bindings,
                        void (*run)(LiveView&, const Arguments&, const ToolCall&)) {
  const bool acts = !tool.annotations.read_only;
  bindings.insert(
      bindings.begin(),
      {{&Arguments::token, {.name = "token", .required = true}},
       {&Arguments::shell_id, {.name = "shellId", .required = true}},
       {&Arguments::command_id, {.name = "commandId", .required = acts, .minimum = 1, .maximum = max_int}}});
  return mcp::bind_tool<Arguments>(std::move(tool), std::move(bindings),
                                   [&view, run](const Arguments& arguments, const ToolCall& call) {
                                     if (!view.knows(arguments.token))
                                       return call.fail("This view is of a server that has ended.");
                                     run(view, arguments, call);
                                   });
}

}  // namespace

void offer(LiveView& view, mcp::Service& service) {
  using Poll = LiveView::Poll;
  constexpr mcp::Annotations looks{.read_only = true, .open_world = false};
  service.app = {
      .uri = page_uri, .name = "terminal", .description = "A live view of the shells.", .html = page_text};
  service.on_input_ended = [&view] { view.end(); };

  auto& tools = service.tools;
  tools.push_back(mcp::bind_tool<ShowArguments>(
      {.name = "show_terminal",
       .title = "Show the terminal",
       .description = "Show the user a live view of all shells, to watch or type. Once is enough.",
       .annotations = looks,
       .needs_roots = false,
       .app_role = mcp::AppRole::opens},
      {{&ShowArguments::shell, {"shellId"}}}, std::bind_front(show_terminal, std::ref(view))));
  tools.push_back(mcp::bind_tool<Poll>(for_page("view_frame", "Update the terminal view", looks),
                                       {{&Poll::token, {.name = "token", .required = true}},
                                        {&Poll::shell_id, {"shellId"}},
                                        {&Poll::since, {.name = "since", .minimum = 0, .maximum = max_int}},
                                        {&Poll::resume, {"resume"}}},
                                       std::bind_front(&LiveView::poll, &view)));
  tools.push_back(bind_for_page<ScrollbackArguments>(
      view, for_page("view_scrollback", "Show earlier output", looks),
      {{&ScrollbackArguments::offset, {.name = "offset", .minimum = 0}}}, read_scrollback));
  tools.push_back(bind_for_page<KeyArguments>(
      view, for_page("view_keys", "Pass on your keys", {}),
      {{&KeyArguments::keys, {"keys"}}, {&KeyArguments::paste, {"paste"}}}, type_keys));
  tools.push_back(bind_for_page<Target>(
      view, for_page("view_stop", "Stop the command", {.open_world = false}), {}, stop_command));
  tools.push_back(bind_for_page<Target>(
      view, for_page("view_ask", "Open the password dialog", {.destructive = false}), {}, open_dialog));
}

}  // namespace server::view
