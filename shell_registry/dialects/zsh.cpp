#include <algorithm>
#include <set>
#include <utility>

#include <re2/re2.h>

#include "base/strings.hpp"
#include "shell_registry/dialects/bourne.hpp"
#include "shell_registry/dialects/bourne_state.hpp"
#include "shell_registry/dialects/state_checkpoints.hpp"
#include "shell_registry/syntax/statements.hpp"

namespace shell_registry {
namespace {

// NOLINTBEGIN(misc-no-recursion): the reader of statements bounds the depth
/// init.errexit.zsh hides `set -e` from zsh. This shows it to the pipelines that look at it, and to no
/// others.
class ErrexitSwitches {
 public:
  explicit ErrexitSwitches(std::string_view command) : command_(command) {}

  std::string insert() && {
    if (!reads_errexit(command_) && !defines_trap(command_)) return std::string(command_);
    const Remainder remainder = read_statements(command_, [this](const Statement& statement) {
      for (const std::string_view function : statement.functions) {
        if (reads_errexit(function)) errexit_readers_.insert(function_name(function));
      }
      visit(statement.pipelines);
    });
    // What can't be taken apart has the real option throughout.
    if (reads_errexit(remainder.text)) {
      insert_before(remainder.text, R"({ \builtin disable -f set && ((1)); } 2>/dev/null; )" +
                                        call_before(Pipeline::Condition::none, "__sr_switch_errexit show"));
    }
    return text_.append(copied_, command_.end());
  }

 private:
  static bool reads_errexit(std::string_view text) {
    static const RE2 option(R"((?i)(^|[^$])\$\{?-|(\[ +(! +)?-o +|options\[)(no)?_?err_?exit)");
    return RE2::PartialMatch(text, option);
  }
  /// Whether the text defines TRAPZERR or TRAPINT. The script adds its own part to those functions at the
  /// next switch.
  static bool defines_trap(std::string_view text) {
    static const RE2 name(R"(\bTRAP(Z?ERR|INT)\b)");
    return RE2::PartialMatch(text, name);
  }
  static std::string_view function_name(std::string_view definition) {
    if (definition.starts_with("function ")) definition = base::trim(definition.substr(definition.find(' ')));
    return definition.substr(0, definition.find_first_of(" \t\n({"));
  }

  /// As `reads_errexit`, but without the lists within the pipeline, and without the bodies of functions.
  [[nodiscard]] bool reads_errexit_itself(const Pipeline& pipeline) const {
    if (pipeline.defines_function) return false;
    std::string_view own = pipeline.text;
    if (!pipeline.piped && !pipeline.lists.empty() && !pipeline.lists.front().empty())
      own = {own.begin(), pipeline.lists.front().front().text.begin()};
    return reads_errexit(own) || std::ranges::any_of(pipeline.programs, [this](auto program) {
             return errexit_readers_.contains(program);
           });
  }

  void visit(const std::vector<Pipeline>& list) {
    for (const Pipeline& pipeline : list) {
      const bool shows = reads_errexit_itself(pipeline);
      // No call goes before a pipeline that reads `pipestatus`, since the call would overwrite that.
      if ((shows || is_due_) && pipeline.text.find("pipestatus") == std::string_view::npos) {
        insert_before(pipeline.text, call_before(pipeline.condition, shows ? "__sr_switch_errexit show"
                                                                           : "__sr_switch_errexit hide"));
        is_due_ = shows || pipeline.condition != Pipeline::Condition::none;
      }
      // Any of its lists may be the next to run, or none.
      const bool is_due_after = is_due_ || reads_errexit(pipeline.text) || defines_trap(pipeline.text);
      for (const auto& inner : pipeline.lists) {
        is_due_ |= is_due_after;
        visit(inner);
      }
      is_due_ |= is_due_after;
    }
  }

  void insert_before(std::string_view place, const std::string& call) {
    text_.append(std::exchange(copied_, place.begin()), place.begin()) += call;
  }

  std::string_view command_;
  std::string_view::iterator copied_ = command_.begin();
  std::string text_;
  /// The functions of the command that look at the option.
  std::set<std::string_view> errexit_readers_;
  /// The option may be showing, or a trap may be new.
  bool is_due_ = false;
};
// NOLINTEND(misc-no-recursion)

/// The script's function always stands in for `set`. Those for `setopt` and `unsetopt` are enabled only for a
/// command that may set err_exit with them.
std::string_view enable_setopt(std::string_view command) {
  static const RE2 names_option("(?i)setopt.*err_?exit");
  return RE2::PartialMatch(command, names_option) ? R"({ \builtin enable -f setopt unsetopt; } 2>/dev/null; )"
                                                  : "";
}

/// Whether the command ends within a quote or a compound command. It would then take in a line that is put
/// after it, and zsh would run or quote that line.
bool is_unfinished(std::string_view command) {
  // Unlike bash, zsh needs no semicolon before a closing brace.
  static const RE2 closes_brace(R"([^;&\s] +\})");
  const Remainder remainder = read_statements(command, [](const Statement&) {});
  return remainder.kind == Remainder::Kind::in_here_document || base::trim(remainder.text).ends_with('(') ||
         (remainder.kind == Remainder::Kind::unfinished && !RE2::PartialMatch(remainder.text, closes_brace));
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
    const std::string ending = run.leaves_shell_unchanged ? R"(\__sr_done "$?")" : end("$?", "");
    return begin(run) + "&&((1));{ " + (run.file ? source_file(run) : source(run).append(redirections(run))) +
           ";} always { " + ending + ";}\n";
  }

  [[nodiscard]] std::string file_for(std::string_view text) const override {
    return R"(\builtin exec <>"${__sr[input]}"; \__sr_status && ((1)); )" + std::string(text);
  }

  /// Under csh_junkie_quotes, no quoted text may have a line break.
  [[nodiscard]] std::string run_program(std::span<const std::string> words) const override {
    return base::replace_all(base::trim(BourneDialect::run_program(words)), "\n", R"('$'\n'')");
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
    const std::string text = std::string(enable_setopt(command)) +
                             BourneDialect::command_file(ErrexitSwitches(command).insert(), options);
    // Without the last line break, an error at the end would quote our last word.
    return is_unfinished(command) ? text : text + "\n\n;{ \\__sr_passed; } 2>/dev/null\n";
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
  /// zsh starts each error with the name of the file that it reads. So that file is given as stdin, and its
  /// first words put the step's own input there.
  static std::string source_file(const Run& run) {
    const std::string source = R"(\builtin . "${__sr_stdin:-$__sr_file}" <"$__sr_file")";
    if (run.internal) return "__sr[input]=/dev/null; " + source + " >/dev/null 2>&1";
    return run.pipe ? "__sr[input]=/dev/null; " + source + R"( >>"$__sr_pipe" 2>&1)"
                    : "__sr[input]=$__sr_tty; " + source;
  }

  /// `set` stands outside the functions, since zsh restores tracing when one returns.
  static std::string end(const std::string& status, const std::string& step) {
    return "{ \\__sr_end \"" + status + "\" \"$-\"; \\__sr_report " + step +
           "; \\builtin set +evx; \\__sr_rest; "
           R"([[ -n ${__sr[traps_int]-} ]] || \builtin eval "$__sr_trap_interrupt")"
           "; } &>/dev/null; [[ -t 1 && -t 2 ]] || \\__sr_reopen";
  }
};

}  // namespace

const Dialect& zsh_dialect() {
  static const Zsh dialect;
  return dialect;
}

}  // namespace shell_registry
