#include <algorithm>

#include <re2/re2.h>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "shell_registry/dialects/bourne.hpp"
#include "shell_registry/dialects/bourne_state.hpp"
#include "shell_registry/syntax/statements.hpp"

namespace shell_registry {
namespace {

/// Whether the command may run `set -n`. A bash that is not interactive would run nothing ever again after
/// that, so such a command gets a subshell.
bool sets_noexec(std::string_view command) {
  static const RE2 noexec(R"(\bset( +[-+]\w+)* +(-[a-zA-Z]*n|-o +noexec))");
  bool sets = false;
  if (!RE2::PartialMatch(command, noexec)) return false;
  read_statements(command, [&](const Statement& statement) {
    sets |= std::ranges::count(statement.programs, "set") > 0 && RE2::PartialMatch(statement.text, noexec);
  });
  return sets;
}

/// bash runs a list by recursion, and the usual stack of 8 MB is full after some 20,000 commands. Returns a
/// call that raises the limit, or nothing unless the step has a list of that order.
std::string deepen_stack(std::string_view text) {
  constexpr std::ptrdiff_t safe_length = 8 << 10;
  const auto commands_in = [](std::string_view list) {
    return std::ranges::count_if(list, [](char c) { return c == ';' || c == '&' || c == '|' || c == '\n'; });
  };
  if (commands_in(text) < safe_length) return {};
  std::ptrdiff_t longest = 0;
  const Remainder remainder = read_statements(
      text, [&](const Statement& statement) { longest = std::max(longest, commands_in(statement.text)); });
  longest = std::max(longest, commands_in(remainder.text));
  // The argument is in kilobytes, and one for each command is ample.
  return longest < safe_length ? "" : "\\__sr_deepen_stack " + std::to_string(longest) + ";";
}

/// bash takes quadratic time over a word of many quoted parts. Single quotes are safer otherwise, since in
/// some encodings a backslash can be the second byte of a character.
std::string as_one_word(std::string_view text) {
  if (std::ranges::count(text, '\'') < 2000) return base::single_quoted(text);
  std::string word = "\"";
  for (const char c : text) {
    if (c == '"' || c == '$' || c == '`' || c == '\\') word += '\\';
    word += c;
  }
  return word + '"';
}

/// Quotes it without line breaks, which would add to the numbers of a command's lines.
std::string on_one_line(std::string_view text) {
  return base::replace_all(base::single_quoted(text), "\n", R"('$'\n'')");
}

/// Whether the step can take the quick way of init.plain.bash. bash reads a line a byte at a time, so a file
/// is quicker for a long text. `return` needs one too.
bool is_plain(const Dialect::Run& run) {
  return run.leaves_shell_unchanged && run.text.size() <= 512 &&
         run.text.find("return") == std::string_view::npos;
}

std::string plain_line(const Dialect::Run& run) {
  std::string line =
      "\\__sr_begin_plain " + std::to_string(run.step) + " " + base::single_quoted(run.text) + ";";
  if (run.status != 0) line += "__sr[status]=" + std::to_string(run.status) + ";\\__sr_status&&((1));";
  return line + "\\builtin eval \"$__sr_run_plain\"\n";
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
    // POSIX mode keeps bash from loading $BASH_ENV. init.bash says what BASH_SOURCE is for. Without /dev/fd,
    // bash can read its script only from stdin.
    const std::string start =
        R"(set -- "$BASH" --noprofile --norc --posix -m; )"
        R"([[ -x /usr/bin/env && $1 != *=* ]] && set -- /usr/bin/env BASH_SOURCE= "$@"; )"
        R"(test -e /dev/fd/3 && exec "$@" /dev/fd/3; exec "$@" -s <&3 3<&-)";
    return {"--noprofile", "--norc", "--posix", "-c", start};
  }
  [[nodiscard]] bool needs_terminal_input() const override { return true; }

  [[nodiscard]] std::string_view script() const override {
    return
#include "init.bash.inc"
    // The other scripts come after init.bash, which checks the version.
#include "init.aliases.sh.inc"
#include "init.jobs.sh.inc"
#include "init.plain.bash.inc"
#include "init.restart.bash.inc"
#include "init.state.bash.inc"
#include "init.traps.bash.inc"
    // Last, since it calls the others.
#include "init.load.bash.inc"
        ;
  }

  /// Only an interactive bash goes on after a failed `${X:?}` in a start-up file, and no bash can stop being
  /// interactive. So for `Start::interactive`, such a bash loads the files and hands over to another, which
  /// reads on in the control channel.
  [[nodiscard]] std::string start(const Start& start) const override {
    std::string lines = BourneDialect::start(start);
    if (!start.interactive) return lines;
    const std::size_t first_end = lines.find('\n');
    return R"([[ $- == *s* ]] || exec <&3 3<&-; exec "$BASH" --noprofile --norc -isc )" +
           base::single_quoted(lines.substr(0, first_end)) + lines.substr(first_end);
  }

  [[nodiscard]] bool needs_file(const Run& run) const override { return !is_plain(run); }

  [[nodiscard]] std::string run(const Run& run) const override {
    if (is_plain(run)) return plain_line(run);
    std::string line = deepen_stack(run.text);
    if (!run.file && !run.internal && may_set_exit_trap(run.text))
      line += "__sr[text]=" + on_one_line(run.text) + " __sr[trapped]=1;";
    line += begin(run) + ";";

    // After `!`, the step's own failure sets off no ERR trap. With `builtin` in between, failures within the
    // text still do.
    std::string step =
        run.file ? R"(! \builtin . "${__sr[file]}")" : call_enter() + "! " + evaluated(run.text);
    if (!run.pipe) step += run.internal ? " " + std::string(redirections(run)) : R"( <&"$__sr_in")";
    step += ";" + end(R"("$PIPESTATUS")");
    // On its way out after an error, bash undoes the redirections only within an `eval`.
    if (!run.pipe) return line + evaluated(step) + "\n";
    return line + evaluated("{ \\exec 252<&- 253>&-;" + step + ";} ") + "\"${__sr[redirections]}\"\n";
  }

  /// The text is within an `eval`, since a syntax error in the file itself would name our private file. The
  /// `return` keeps the ERR trap from running twice.
  [[nodiscard]] std::string file_for(std::string_view text) const override {
    return call_enter() + evaluated(text) + R"(||{ \builtin return "$?";}&>/dev/null)";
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
  [[nodiscard]] std::string drop_hooks() const override { return "__sr[dropped]=${PROMPT_COMMAND[@]}"; }
  [[nodiscard]] std::string run_exit_trap() const override {
    return R"(\__sr_take_exit_trap&&((1));\builtin eval "${__sr[action]}";\__sr_status)";
  }

  [[nodiscard]] const StateFormat& state() const override { return bash_state(); }

 private:
  static std::string call_enter() { return "\\__sr_enter&&((1));"; }
  static std::string end(const std::string& arguments) {
    return "{ \\__sr_end " + arguments + ";}&>/dev/null";
  }
  static std::string evaluated(std::string_view text) { return "\\builtin eval " + as_one_word(text); }
};

}  // namespace

const Dialect& bash_dialect() {
  static const Bash dialect;
  return dialect;
}

}  // namespace shell_registry
