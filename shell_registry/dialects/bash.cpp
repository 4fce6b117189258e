#include <algorithm>

#include <re2/re2.h>

#include "base/quoting.hpp"
#include "shell_registry/dialects/bourne.hpp"
#include "shell_registry/dialects/bourne_state.hpp"
#include "shell_registry/syntax/statements.hpp"

namespace shell_registry {
namespace {

/// After `set -n`, a bash that is not interactive would run nothing ever again.
bool sets_noexec(std::string_view command) {
  static const RE2 noexec(R"(\bset( +[-+]\w+)* +(-[a-zA-Z]*n|-o +noexec))");
  bool sets = false;
  if (!RE2::PartialMatch(command, noexec)) return false;
  read_statements(command, [&](const Statement& statement) {
    sets |= std::ranges::count(statement.programs, "set") > 0 && RE2::PartialMatch(statement.text, noexec);
  });
  return sets;
}

class Bash final : public BourneDialect {
 public:
  Bash() : BourneDialect("\\builtin") {}

  [[nodiscard]] std::string_view name() const override { return "bash"; }
  [[nodiscard]] std::string_view oldest_version() const override { return "4.4"; }
  [[nodiscard]] bool resembles_bash() const override { return true; }
  [[nodiscard]] std::vector<std::string> stand_ins() const override { return {"bash", "zsh", "sh"}; }
  [[nodiscard]] const Dialect* when_too_old(const std::filesystem::path& program) const override {
    return program.filename() == "sh" ? dialect_named("sh") : nullptr;
  }
  [[nodiscard]] std::string_view overwrite_refusal() const override {
    return "cannot overwrite existing file";
  }

  [[nodiscard]] std::vector<std::string> arguments(const std::filesystem::path& /*program*/) const override {
    // POSIX mode keeps it from loading $BASH_ENV. Without /dev/fd, only stdin can be its script.
    const std::string start =
        R"(set -- "$BASH" --noprofile --norc --posix -m; test -e /dev/fd/3 && exec "$@" /dev/fd/3; )"
        R"(exec "$@" -s <&3 3<&-)";
    return {"--noprofile", "--norc", "--posix", "-c", start};
  }
  [[nodiscard]] bool needs_terminal_input() const override { return true; }

  [[nodiscard]] std::string_view script() const override {
    return
#include "init.bash.inc"
    // After the check of the version.
#include "init.aliases.sh.inc"
#include "init.jobs.sh.inc"
#include "init.restart.bash.inc"
#include "init.state.bash.inc"
#include "init.traps.bash.inc"
    // Last, since it calls the others.
#include "init.load.bash.inc"
        ;
  }

  [[nodiscard]] std::string run(const Run& run) const override {
    // bash reads its script a byte at a time, so the commonest line is kept short.
    if (run.leaves_shell_unchanged && run.file) return begin(run) + "&&((1));\\builtin eval \"$__sr_go\"\n";
    std::string step =
        source(run).append(run.pipe ? "" : "<&$__sr_in ").append(run.internal ? redirections(run) : "");
    if (run.pipe) step = evaluated(step) + "\"${__sr[redirections]}\"";
    const bool keeps_text = !run.file && !run.internal && may_set_exit_trap(run.text);
    const std::string text =
        keeps_text ? "__sr[text]=" + base::single_quoted(run.text) + " __sr[trapped]=1;" : "";
    // After `!` a failure sets off no ERR trap. Through `builtin`, that does not reach into the file.
    step = "! " + step + ";" +
           (run.leaves_shell_unchanged ? R"(\__sr_done "$PIPESTATUS")" : end(R"("$PIPESTATUS")"));
    // On its way out after an error, bash undoes the redirections only within an `eval`.
    return text + begin(run) + "&&((1));" + evaluated(step) + "\n";
  }

  [[nodiscard]] std::string recover(int step) const override {
    return end("\"$?\" " + std::to_string(step)) + "\n";
  }

  [[nodiscard]] std::string command_file(std::string_view command, std::string_view options) const override {
    const std::string text = BourneDialect::command_file(command, options);
    return sets_noexec(command) ? "(" + text + "\n)" : text;
  }

  /// The hooks are evaluated here and not in a function, because bash-preexec runs only at top level.
  [[nodiscard]] std::string run_hooks() const override {
    return R"(\__sr_take_hooks&&((1));\builtin eval "${__sr[action]}")";
  }
  [[nodiscard]] std::string drop_hooks() const override { return "__sr[dropped]=${PROMPT_COMMAND[*]}"; }
  [[nodiscard]] std::string run_exit_trap() const override {
    return R"(\__sr_take_exit_trap&&((1));\builtin eval "${__sr[action]}";\__sr_status)";
  }

  [[nodiscard]] const StateFormat& state() const override { return bash_state(); }

 private:
  static std::string end(const std::string& arguments) {
    return "{ \\__sr_end " + arguments + ";}&>/dev/null";
  }
  static std::string evaluated(const std::string& text) {
    return "\\builtin eval " + base::single_quoted(text);
  }
};

}  // namespace

const Dialect& bash_dialect() {
  static const Bash dialect;
  return dialect;
}

}  // namespace shell_registry
