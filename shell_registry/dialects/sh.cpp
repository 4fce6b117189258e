#include <algorithm>
#include <utility>

#include <re2/re2.h>

#include "base/ascii.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "shell_registry/dialects/bourne.hpp"
#include "shell_registry/dialects/bourne_state.hpp"
#include "shell_registry/syntax/statements.hpp"

namespace shell_registry {
namespace {

/// sh can't list a function, so each definition hands its text to init.restart.sh. Every line keeps its
/// number.
std::string record_functions(std::string_view command) {
  std::string text;
  std::string_view::iterator copied = command.begin();
  read_statements(command, [&](const Statement& statement) {
    for (const std::string_view function : statement.functions) {
      // The body of a here-document may lie beyond the function's end.
      const auto last_line = function.substr(function.rfind('\n') + 1);
      if (last_line.find("<<") != std::string_view::npos) continue;
      text.append(std::exchange(copied, function.end()), function.begin()).append("{ ").append(function);
      text.append("; { __sr_function_")
          .append(function.begin(), std::ranges::find_if_not(function, base::is_name_part));
      text += '=' + base::replace_all(base::single_quoted(function), "\n", "'$__sr_newline'") +
              "; } 2>/dev/null; }";
    }
  });
  return text.append(copied, command.end());
}

class Sh final : public BourneDialect {
 public:
  Sh() : BourneDialect("\\command") {}

  [[nodiscard]] std::string_view name() const override { return "sh"; }
  [[nodiscard]] std::string_view overwrite_refusal() const override { return ": File exists"; }
  [[nodiscard]] std::vector<std::string_view> programs() const override {
    return {"sh", "dash", "ash", "busybox"};
  }

  [[nodiscard]] std::vector<std::string> arguments(const std::filesystem::path& program) const override {
    // An interactive sh would load $ENV by itself: too early, from the control channel, and unasked.
    const std::string restart = R"(__sr_env=${ENV-} ENV= exec "$0" "$@" -i)";
    if (program.filename() == "busybox") return {"sh", "-c", restart, program.string(), "sh"};
    return {"-c", restart, program.string()};
  }

  [[nodiscard]] std::string_view script() const override {
    return
#include "init.aliases.sh.inc"
#include "init.jobs.sh.inc"
#include "init.restart.sh.inc"
#include "init.state.sh.inc"
#include "init.wait.sh.inc"
    // Last, since it calls the others.
#include "init.sh.inc"
        ;
  }

  [[nodiscard]] std::string run(const Run& run) const override {
    // Outside a file or a function, `return` would end the shell.
    const bool needs_function = !run.file && run.text.find("return") != std::string_view::npos;
    std::string step = needs_function ? "\\__sr_eval " + base::single_quoted(run.text) + " " : source(run);
    // In a bash that is named sh, the test below would switch `set -e` off, but not through `builtin`.
    if (run.file) step.insert(0, R"(${__sr_bash+"builtin"} )");
    // `set -e` is to act within the text, but not on its status. In an eval, a test would switch it off.
    step.append(redirections(run)).append(run.file ? " && { \\:; } 2>/dev/null" : "");
    return begin(run) + " && \\:; " + step + "; { \\__sr_end \"$?\"; } >/dev/null 2>&1; \\__sr_hush\n";
  }

  [[nodiscard]] std::string recover(int step) const override {
    // eval is a special builtin: no function can take its name.
    return "{ \\eval \"__sr_was=$?; $__sr_script\"; \\__sr_end \"$__sr_was\" " + std::to_string(step) +
           "; } >/dev/null 2>&1; \\__sr_hush\n";
  }

  /// Clears `__sr_running` first. A step that was abandoned has yet to end, and the `exit` would be taken for
  /// that step's own.
  [[nodiscard]] std::string leave() const override { return "__sr_running=\n" + BourneDialect::leave(); }

  /// sh prints job notices between the statements of a file, but not between those of an `eval`.
  [[nodiscard]] std::string command_file(std::string_view command, std::string_view options) const override {
    std::string text = BourneDialect::command_file(record_functions(command), options);
    // A syntax error in the file itself would name the file.
    if (read_statements(command, [](const Statement&) {}).kind != Remainder::Kind::none)
      return "\\eval " + base::single_quoted(text);
    text = base::single_quoted(text + "\n\n{ \\__sr_passed; } 2>/dev/null");
    // After a guard such as `${X:?}` has failed, a bash that is named sh skips only that statement. So for
    // that bash, braces make the whole text one statement.
    static const RE2 guard(R"(\$\{[^}]*\?|\bset .*(-\w*u|nounset))");
    if (RE2::PartialMatch(command, guard)) text = R"(${__sr_bash+"{"} )" + text + R"( ${__sr_bash+";}"})";
    return "\\eval " + text;
  }

  /// The trap runs in a subshell, so that its `exit` ends only the step. In sh, no function can take the
  /// place of `exit`.
  [[nodiscard]] std::string run_exit_trap() const override {
    return R"(__sr_action=$__sr_exit_trap; \__sr_set_exit_trap ''; (\__sr_status && \:; \eval "$__sr_action"; \exit "$__sr_status"))";
  }

  [[nodiscard]] const StateFormat& state() const override { return sh_state(); }
};

}  // namespace

const Dialect& sh_dialect() {
  static const Sh dialect;
  return dialect;
}

}  // namespace shell_registry
