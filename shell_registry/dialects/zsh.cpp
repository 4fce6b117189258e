#include <re2/re2.h>

#include "base/quoting.hpp"
#include "shell_registry/dialects/bourne.hpp"
#include "shell_registry/dialects/bourne_state.hpp"
#include "shell_registry/syntax/statements.hpp"

namespace shell_registry {
namespace {

/// Says which builtins init.errexit.zsh is to stand in for, if that is not just `set` and `trap`.
std::string choose_errexit(std::string_view command) {
  static const RE2 needs_real_option(R"(\$\{?-[^\w]|\$-$|\bTRAPZ?ERR\b)");
  static const RE2 names_option("(?i)setopt.*err_?exit");
  if (RE2::PartialMatch(command, needs_real_option))
    return R"({ \builtin disable -f set && ((1)); } 2>/dev/null; )";
  return RE2::PartialMatch(command, names_option) ? R"({ \builtin enable -f setopt unsetopt; } 2>/dev/null; )"
                                                  : "";
}

class Zsh final : public BourneDialect {
 public:
  Zsh() : BourneDialect("\\builtin") {}

  [[nodiscard]] std::string_view name() const override { return "zsh"; }
  [[nodiscard]] bool resembles_bash() const override { return true; }
  [[nodiscard]] std::string_view overwrite_refusal() const override { return " file exists: "; }

  [[nodiscard]] std::vector<std::string> arguments(const std::filesystem::path& /*program*/) const override {
    // The script loads the start-up files itself, which also keeps the new-user wizard away.
    return {"-f", "-i", "+Z", "-s"};
  }

  [[nodiscard]] std::string_view script() const override {
    return
#include "init.aliases.sh.inc"
#include "init.errexit.zsh.inc"
#include "init.jobs.sh.inc"
#include "init.state.zsh.inc"
#include "init.zsh.inc"
        ;
  }

  [[nodiscard]] std::string run(const Run& run) const override {
    const std::string ending = run.leaves_shell_unchanged ? "\\__sr_done $?" : end("$?", "");
    return begin(run) + "&&((1));{ " + source(run).append(redirections(run)) + ";} always { " + ending +
           ";}\n";
  }

  /// zsh drops the line that it is waiting for when it is interrupted, so an empty one goes first.
  [[nodiscard]] std::string recover(int step) const override {
    return "\n{ __sr_was=$?; \\unfunction builtin; () { \\builtin setopt local_options no_aliases; "
           "\\builtin eval \"$__sr_script\"; }; \\__sr_disarm; } >/dev/null 2>&1; " +
           end("$__sr_was", std::to_string(step)) + "\n";
  }

  /// After an error of zsh's own, `source` returns 126, where a script exits with 1. A last line that notes
  /// the status tells that from a program's 126.
  [[nodiscard]] std::string command_file(std::string_view command, std::string_view options) const override {
    const std::string text = choose_errexit(command) + BourneDialect::command_file(command, options);
    const bool would_take_it =
        command.find("<<") != std::string_view::npos &&
        read_statements(command, [](const Statement&) {}).kind == Remainder::Kind::in_here_document;
    return would_take_it ? text : text + "\n\n;{ \\__sr_passed; } 2>/dev/null";
  }

  [[nodiscard]] std::string take_bash_habits() const override {
    return "\\builtin unsetopt nomatch equals\n";
  }
  [[nodiscard]] std::string run_hooks() const override { return "\\__sr_run_hooks"; }
  [[nodiscard]] std::string drop_hooks() const override {
    return "\\builtin unfunction precmd; precmd_functions=()";
  }
  [[nodiscard]] std::string run_exit_trap() const override {
    return R"(\builtin trap - EXIT; \__sr_take_exit_trap && ((1)); \builtin eval "${__sr[action]}"; \__sr_status && ((1)))";
  }

  [[nodiscard]] const StateFormat& state() const override { return zsh_state(); }

 private:
  /// `set` stands outside the functions, since zsh restores tracing when one returns.
  static std::string end(const std::string& status, const std::string& step) {
    return "{ \\__sr_end " + status + " \"$-\"; \\__sr_report " + step +
           "; \\builtin set +evx; \\__sr_rest; } &>/dev/null; [[ -t 1 && -t 2 ]] || \\__sr_reopen";
  }
};

}  // namespace

const Dialect& zsh_dialect() {
  static const Zsh dialect;
  return dialect;
}

}  // namespace shell_registry
