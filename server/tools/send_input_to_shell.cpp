#include <algorithm>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "base/this_system.hpp"
#include "server/tools/approval.hpp"
#include "server/tools/ask_user.hpp"
#include "server/tools/key_names.hpp"
#include "server/tools/restoring.hpp"
#include "server/tools/service.hpp"
#include "server/tools/tool_support.hpp"

namespace server {
namespace {

using shell_registry::InputRequest;
using shell_registry::Key;

struct InputArguments : InputRequest {
  std::optional<std::string> input;
  std::optional<bool> include_newline;
  std::vector<std::string> key_names;
  bool ask_user = false;
};

/// Fills in the request's text and keys from the arguments. The Enter after the input is added to
/// `key_names`, so that a question to the person lists every key. Returns a note for each argument that has
/// no effect.
Notes spell_out(InputArguments& arguments) {
  auto& names = arguments.key_names;
  arguments.text = arguments.input.value_or("");
  // Models send "" for an argument that they mean to leave out, so beside keys it does not press Enter.
  const bool has_input = arguments.input && (!arguments.text.empty() || names.empty());
  if (has_input && arguments.include_newline.value_or(true)) names.insert(names.begin(), "Enter");
  if (arguments.text.empty() && names.empty()) {
    throw mcp::BadArgument("Give input or keys. To wait without typing, call read_shell_output.");
  }
  for (const auto& name : names) arguments.keys.push_back(key_named(name));

  Notes notes;
  if (!has_input && arguments.include_newline.value_or(false))
    notes.push_back(ignored_note("includeNewline", "there is no input. Put Enter in keys to press it"));
  if (arguments.text.empty() && std::exchange(arguments.paste, false))
    notes.push_back(ignored_note("paste", "there is no input"));
  return notes;
}

bool is_editing_key(const Key& key) {
  const std::string& bytes = key.normal;
  return bytes.starts_with('\x1b') || (bytes.size() == 1 && static_cast<unsigned char>(bytes[0]) < ' ');
}

/// The input as scripts for the rules to judge, since it may be a command for a nested or remote shell. A key
/// such as Ctrl+U may clear the line, so the text after such a key is also judged as a line of its own.
std::vector<std::string> typed_scripts(const InputRequest& request) {
  std::string whole = request.text;
  std::string apart = request.text;
  for (const Key& key : request.keys) {
    whole += key.normal;
    apart += is_editing_key(key) ? "\n" : key.normal;
  }
  std::ranges::replace(whole, '\r', '\n');
  std::ranges::replace(apart, '\r', '\n');
  return apart == whole ? std::vector{whole} : std::vector{whole, apart};
}

/// Text is quoted, so that it can't pass for the names of further keys.
std::string keys_for_a_person(std::vector<std::string> names) {
  for (auto& name : names) {
    if (const auto text = text_in(name)) name = std::string(text_prefix) + base::single_quoted(*text);
  }
  return base::join(names);
}

/// The text, and on a line of its own the keys that follow it.
std::string input_for_a_person(const InputArguments& arguments, bool hidden) {
  std::vector<std::string> lines;
  if (!arguments.text.empty()) lines.push_back(hidden ? "(hidden input)" : arguments.text);
  if (!arguments.key_names.empty()) {
    // A password can be spelled in keys as well.
    const bool only_enter = arguments.key_names == std::vector<std::string>{"Enter"};
    lines.push_back("Keys: " + (hidden && !only_enter ? "(hidden)" : keys_for_a_person(arguments.key_names)));
  }
  return base::join(lines, "\n");
}

void restore_input(Restoring& restoring, InputRequest& request) {
  restoring.in_input(request.text, request.paste, request.shell);
  for (Key& key : request.keys) {
    if (key.normal != key.application) continue;
    restoring.in_input(key.normal, false, request.shell);
    key.application = key.normal;
  }
}

void send_input(const Context& context, InputArguments arguments, const mcp::ToolCall& call) {
  if (arguments.ask_user) {
    if (!arguments.input.value_or("").empty() || !arguments.key_names.empty())
      throw mcp::BadArgument(
          "askUser takes no input or keys: the user sees the prompt, and gives all of the answer.");
    if (arguments.include_newline == false || arguments.paste)
      throw mcp::BadArgument(
          "askUser types the answer and then Enter, so leave out includeNewline and paste.");
    return ask_user(context, arguments, call);
  }
  const Notes ignored = spell_out(arguments);
  // No --allow rule applies: there is no telling which program reads the text, or what is on its line
  // already.
  Hazard hazard;
  for (const std::string& script : typed_scripts(arguments)) {
    if (refuse_if_denied(context, call, script)) return;
    if (!hazard) hazard = find_typed_hazard(script);
  }
  const auto type = [context, call, ignored](InputRequest request, const Hazard& shown) {
    Restoring restoring(context);
    restore_input(restoring, request);
    if (restoring.refuse(call)) return;
    Remarks remarks{.warnings = hazard_notes(shown), .notes = restoring.notes()};
    remarks.notes.insert(remarks.notes.end(), ignored.begin(), ignored.end());
    auto forwarded = forward_command(context, call, std::move(remarks));
    allow_task(context, call, forwarded, request.timeout, context.registry.config().max_wait);
    context.registry.send_input(std::move(request), std::move(forwarded));
  };
  if (!hazard && context.confirm != Confirm::always) return type(std::move(arguments), hazard);

  const auto target = locate(context, call, arguments.shell);
  if (!target) return;
  if (!target->command)
    return context.fail(call, shell_registry::error::NotRunning{base::visible(arguments.shell)});
  const bool hidden = arguments.secret || target->hides_input;
  if (!needs_approval(context.confirm, hazard)) return type(std::move(arguments), hidden ? Hazard() : hazard);

  if (hidden && hazard) hazard->command.clear();
  Question question{.subject = input_for_a_person(arguments, hidden),
                    .ask = "Type this into the running command?",
                    .facts = {"Running: " + running_command(*target), "Directory: " + target->directory,
                              "Shell: " + arguments.shell},
                    .hazard = hazard};
  after_approval(context, call, std::move(question), [=] {
    const auto now = locate(context, call, arguments.shell);
    if (!now) return;
    if (now->command != target->command || now->directory != target->directory ||
        now->hides_input != target->hides_input) {
      return call.fail(
          "Nothing was typed: the shell moved on while the user was asked. Call read_shell_output.");
    }
    type(arguments, hidden ? Hazard() : hazard);
  });
}

}  // namespace

mcp::Tool send_input_to_shell(const Context& context) {
  const auto timeout = base::seconds_text(context.registry.config().interactive_timeout);
  return mcp::bind_tool<InputArguments>(
      {.name = "send_input_to_shell",
       .title = "Type into a running command",
       .description = "Type into a running command (a prompt, REPL or editor): input, Enter, then keys. "
                      "Returns when it ends or waits again; never stops it.",
       .output_schema = command_schema(),
       .needs_roots = false},
      {{&InputArguments::shell, shell_id_parameter()},
       {&InputArguments::input,
        {.name = "input", .description = "Text to type. \"\" alone presses Enter.", .may_be_empty = true}},
       {&InputArguments::include_newline, {"includeNewline", "Press Enter after input. Default true."}},
       {&InputArguments::key_names,
        {"keys", "Such as Enter, Tab, Escape, Up, PageDown, F1, Ctrl+C, Alt+x, or Type:TEXT."}},
       {&InputArguments::paste, {"paste", "Paste input, so that tabs and newlines stay text."}},
       {&InputArguments::secret, {"secret", "Keep the input out of results, logs and recordings."}},
       {&InputArguments::ask_user,
        {.name = "askUser",
         .description = "Have the user type a password in a dialog.",
         .is_listed = !base::on_windows}},
       {&InputArguments::wait_for, {"waitFor", "RE2: return when a line matches."}},
       {&InputArguments::timeout,
        {.name = "timeoutSeconds",
         .description = "How long to wait. Default " + timeout + ".",
         .minimum = 0}}},
      in_conversation(context, send_input));
}

}  // namespace server
