#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/safety/approval.hpp"
#include "server/tools/service.hpp"
#include "server/tools/tool_support.hpp"

namespace server {
namespace {

using shell_registry::InputRequest;
using shell_registry::Key;

struct InputArguments : InputRequest {
  std::optional<std::string> input;
  bool include_newline = true;
  std::vector<std::string> key_names;
};

/// Fills the request's text and keys. Enter joins the names too, so that the person sees every key.
void spell_out(InputArguments& arguments) {
  auto& names = arguments.key_names;
  arguments.text = arguments.input.value_or("");
  // Beside keys, "" is a model's way to leave input out.
  const bool has_input = arguments.input && (!arguments.text.empty() || names.empty());
  if (has_input && arguments.include_newline) names.insert(names.begin(), "Enter");
  if (arguments.text.empty() && names.empty()) {
    throw mcp::BadArgument("Give input or keys. To wait without typing, call read_shell_output.");
  }
  for (const auto& name : names) {
    auto key = Key::parse(name);
    if (!key) {
      throw mcp::BadArgument("keys has the unknown key " + base::in_quotes(name) +
                             ". Valid keys: " + std::string(Key::names()) + ". Text goes in input.");
    }
    arguments.keys.push_back(std::move(*key));
  }
}

/// What is typed may be a command for a nested or remote shell, to which a return ends a line.
Hazard typed_hazard(const InputRequest& request) {
  std::string text = request.text;
  for (const Key& key : request.keys) text += key.normal;
  std::ranges::replace(text, '\r', '\n');
  return find_hazard(text);
}

void send_input(Context context, InputArguments arguments, const mcp::ToolCall& call) {
  spell_out(arguments);
  const Hazard hazard = typed_hazard(arguments);
  const auto type = [context, call](InputRequest request, Hazard shown) {
    context.registry.send_input(std::move(request), forward_command(call, {.notes = hazard_notes(shown)}));
  };
  if (!hazard && context.confirm != Confirm::always) return type(std::move(arguments), hazard);

  const auto target = locate(context, call, arguments.shell);
  if (!target) return;
  if (!target->command)
    return call.fail(explain(shell_registry::error::NotRunning{base::visible(arguments.shell)}));
  const bool hidden = arguments.secret || target->hides_input;
  if (!needs_approval(context.confirm, hazard)) return type(std::move(arguments), hidden ? Hazard() : hazard);

  Question question{.facts = {"Running: " + base::clip(*target->command, 1000),
                              "Directory: " + target->directory, "Shell: " + arguments.shell},
                    .ask = "Type this into the running command?",
                    .subject = hidden ? std::string_view("(hidden input)") : arguments.text,
                    .hazard = hazard};
  if (!arguments.key_names.empty()) {
    // A password can be spelled in keys as well.
    const bool only_enter = arguments.key_names == std::vector<std::string>{"Enter"};
    question.facts.push_back("Keys after it: " +
                             (hidden && !only_enter ? "(hidden)" : base::join(arguments.key_names)));
  }
  after_approval(context, call, question, [=] {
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

mcp::Tool send_input_to_shell(Context context) {
  const auto timeout = base::seconds_text(context.registry.config().interactive_timeout);
  return mcp::bind_tool<InputArguments>(
      {.name = "send_input_to_shell",
       .title = "Type into a running command",
       .description =
           "Type into a running command: a prompt, REPL, editor or menu. Sends input, Enter, then keys. "
           "Returns when the command ends, waits again, or the time is up; never stops it.",
       .output_schema = command_schema()},
      {{&InputArguments::shell, shell_id_parameter()},
       {&InputArguments::input,
        {.name = "input", .description = "Text to type. \"\" alone presses Enter.", .may_be_empty = true}},
       {&InputArguments::include_newline, {"includeNewline", "Press Enter after input. Default true."}},
       {&InputArguments::key_names, {"keys", "Keys to press: " + std::string(Key::names()) + "."}},
       {&InputArguments::secret, {"secret", "Keep the input out of results, logs and recordings."}},
       {&InputArguments::wait_for, {"waitFor", "RE2 pattern: return when a line matches."}},
       {&InputArguments::timeout,
        {.name = "timeoutSeconds",
         .description = "How long to wait. Default " + timeout + ".",
         .minimum = 0}}},
      std::bind_front(send_input, context));
}

}  // namespace server
