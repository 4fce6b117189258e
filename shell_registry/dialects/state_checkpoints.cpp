#include "shell_registry/dialects/state_checkpoints.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "base/ascii.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"

namespace shell_registry {
namespace {

/// A script that needs more checkpoints than this keeps only its last ones, since that is where it would
/// start a server.
constexpr std::size_t max_checkpoints = 32;

// The builtins and keywords of bash and zsh, by what they can do.
constexpr std::string_view instant_builtins = ": [ break continue false kill pwd return test true";
constexpr std::string_view printing_builtins = "echo printf";
constexpr std::string_view variable_builtins =
    "cd chdir declare dirs export float getln getopts integer let local popd print private pushd pushln "
    "readonly set setopt shift shopt strftime typeset umask unsetopt zformat zparseopts zstat";
constexpr std::string_view waiting_builtins = "exec mapfile read readarray vared wait";
constexpr std::string_view defining_builtins =
    "alias autoload compdef complete disable enable functions hash limit trap ulimit unalias unfunction "
    "unhash "
    "unlimit unset zmodload zstyle";
constexpr std::string_view code_running_builtins = ". coproc emulate eval fc foreach repeat source";
/// The scripts put functions in their place.
constexpr std::string_view wrapped_builtins = "kill set setopt trap unsetopt";

/// What a piece of a script may do.
struct Effects {
  Change change = Change::nothing;
  bool prints = false;
  /// It may take long.
  bool waits = false;
  /// It may change the state and then take long.
  bool unsteady = false;
  bool runs_program = false;
  /// It may leave more than its status in PIPESTATUS.
  bool has_pipe = false;
  /// The words that only the shell can tell from the names of functions.
  std::set<std::string_view> unknown;
};

/// Whether a word such as `-fx` has that letter.
bool has_option(std::string_view text, char letter) {
  while (!text.empty()) {
    const std::string_view word = base::take_until(text, ' ');
    if (word.starts_with('-') && word.find(letter) != std::string_view::npos) return true;
  }
  return false;
}

bool reads_last_argument(std::string_view text) {
  for (auto at = text.find("$_"); at != std::string_view::npos; at = text.find("$_", at + 1)) {
    if (at + 2 == text.size() || !base::is_name_part(text[at + 2])) return true;
  }
  return false;
}

/// Whether a checkpoint that came after this command would be seen, as under `set -v`, or could not open its
/// files.
bool rules_out_checkpoints(std::string_view program, std::string_view text) {
  if (program == "set" || program == "setopt")
    return has_option(text, 'v') || base::contains_any(text, {"verbose"});
  if (program == "trap") return base::contains_any(text, {"DEBUG", "RETURN"});
  const std::string_view last_word = text.substr(text.rfind(' ') + 1);
  return program == "ulimit" && has_option(text, 'n') &&
         base::parse_number<int>(last_word).value_or(100) < 100;
}

// NOLINTBEGIN(misc-no-recursion): the parser has bounded the depth of the lists
class CheckpointPlanner {
 public:
  CheckpointPlanner(const ShellState* state, bool watched, ChangedNames names)
      : state_(state), names_(std::move(names)), ruled_out_(watched) {}

  PreparedCommand plan(std::string_view command, Change unsaved) {
    change_ = unsaved;
    if (unsaved != Change::nothing) names_.give_up();
    const Remainder remainder = read_statements(command, [&](const Statement& statement) {
      // If `extglob` is off, bash quotes the line in its error message.
      line_may_be_quoted_ = statement.has_pattern_list;
      unsaved = visit(statement.pipelines, unsaved);
    });
    if (remainder.kind != Remainder::Kind::none) {
      note_change(Change::anything);
      note_gap();
    }
    // Drop the last checkpoints if only printing follows them, since the command is then about to end and
    // save anyway.
    while (!checkpoints_.empty() && checkpoints_.back().only_prints) checkpoints_.pop_back();
    return write(command);
  }

 private:
  struct Checkpoint {
    std::string_view::iterator place;
    Pipeline::Condition condition;
    PreparedCommand::Stage stage;
    std::set<std::string_view> unknown;
    bool only_prints;
    /// Its place among the pipelines, in the order of the text.
    std::size_t index;
  };

  /// `unsaved` is what may have changed since the latest checkpoint. Returns the same for the list's end.
  Change visit(const std::vector<Pipeline>& list, Change unsaved) {
    Change after_success = unsaved;
    Change after_failure = unsaved;
    for (const Pipeline& pipeline : list) {
      if (pipeline.condition == Pipeline::Condition::success) {
        after_success = visit(pipeline, after_success);
        after_failure = std::max(after_failure, after_success);
      } else if (pipeline.condition == Pipeline::Condition::failure) {
        after_failure = visit(pipeline, after_failure);
        after_success = std::max(after_success, after_failure);
      } else {
        after_success = after_failure = visit(pipeline, std::max(after_success, after_failure));
      }
    }
    return std::max(after_success, after_failure);
  }

  Change visit(const Pipeline& pipeline, Change unsaved) {
    ++index_;
    const bool enters = !pipeline.loops && !pipeline.piped && !pipeline.background;
    const bool allowed = !ruled_out_ && !line_may_be_quoted_;
    Effects effects;
    add_effects(pipeline, !enters, effects);
    if (pipeline.background) effects = {.change = effects.change};
    effects.unsteady |= effects.change != Change::nothing && effects.waits && !enters;
    effects.unsteady |= pipeline.assigns && effects.runs_program;

    if (!needs_checkpoint(effects, unsaved)) {
      if (effects.waits && !has_waited_) starts_steady_ = checkpoints_.empty();
    } else if (allowed && !may_notice_checkpoint(pipeline, effects) && !is_first_to_wait(effects, unsaved)) {
      add_checkpoint(pipeline, effects, std::exchange(unsaved, Change::nothing));
    } else if (effects.waits && !share_checkpoint(pipeline, effects, unsaved)) {
      note_gap();
      if (!effects.unknown.empty()) effects.change = Change::anything;
    }
    if (effects.waits && !checkpoints_.empty()) checkpoints_.back().only_prints = false;
    has_waited_ |= effects.waits;
    const bool hides_earlier_status =
        pipeline.condition == Pipeline::Condition::none && pipeline.lists.empty();
    follows_pipe_ = effects.has_pipe || (follows_pipe_ && !hides_earlier_status);

    note_change(effects.change);
    unsaved = std::max(unsaved, effects.change);
    if (!enters) return unsaved;
    for (const auto& list : pipeline.lists) {
      unsaved = std::max(unsaved, visit(list, unsaved));
      // The last pipeline of a branch does not always run before what follows it in the text.
      ++index_;
    }
    return unsaved;
  }

  /// After a change, a checkpoint comes before `echo` too, since a caller who waits for that line may ask for
  /// a copy at once.
  static bool needs_checkpoint(const Effects& effects, Change unsaved) {
    if (unsaved != Change::nothing) return effects.waits || effects.prints;
    return effects.unsteady || !effects.unknown.empty();
  }

  /// A checkpoint there would only say what the command's start can say.
  [[nodiscard]] bool is_first_to_wait(const Effects& effects, Change unsaved) const {
    return effects.unsteady && unsaved == Change::nothing && !has_waited_;
  }

  /// A checkpoint leaves only `$?` in PIPESTATUS, and in zsh its braces empty `$_`.
  [[nodiscard]] bool may_notice_checkpoint(const Pipeline& pipeline, const Effects& effects) const {
    const bool runs_unseen_code = effects.unsteady || !effects.unknown.empty();
    return (runs_unseen_code && follows_pipe_ && first_state_ != nullptr) ||
           base::contains_any(pipeline.text, {"PIPESTATUS", "pipestatus", "${_}", "${_:"}) ||
           reads_last_argument(pipeline.text);
  }

  /// Has the checkpoint before the previous pipeline ask about this one's programs too, if that is all it
  /// needs.
  bool share_checkpoint(const Pipeline& pipeline, Effects& effects, Change unsaved) {
    if (unsaved != Change::nothing || effects.unsteady || checkpoints_.empty()) return false;
    Checkpoint& previous = checkpoints_.back();
    const bool always_precedes =
        previous.condition == Pipeline::Condition::none || previous.condition == pipeline.condition;
    if (previous.index + 1 != index_ || !always_precedes) return false;
    previous.unknown.merge(effects.unknown);
    return true;
  }

  void add_effects(const Pipeline& pipeline, bool with_lists, Effects& effects) {
    effects.waits |= pipeline.forks || pipeline.loops;
    if (pipeline.loops) names_.give_up();
    if (pipeline.assigns) effects.change = std::max(effects.change, variable_change(pipeline.text));
    if (pipeline.defines_function) effects.change = Change::anything;
    if (pipeline.defines_function) state_ = nullptr;
    effects.has_pipe |= pipeline.piped || pipeline.text.starts_with('!');
    ruled_out_ |= pipeline.lists.empty() && base::contains_any(pipeline.text, {"BASH_XTRACEFD", "TRAPDEBUG"});
    for (const std::string_view program : pipeline.programs) add_effects(program, pipeline.text, effects);
    if (!with_lists) return;
    for (const auto& list : pipeline.lists) {
      for (const Pipeline& inner : list) add_effects(inner, true, effects);
    }
  }

  void add_effects(std::string_view program, std::string_view text, Effects& effects) {
    if (program.starts_with('\\')) program.remove_prefix(1);
    ruled_out_ |= rules_out_checkpoints(program, text);
    const std::size_t slash = program.rfind('/');
    const bool is_path =
        slash != std::string_view::npos && program.find_first_of(")}`", slash) == std::string_view::npos;
    const bool is_computed = program.find_first_of("$`'\"\\{*?") != std::string_view::npos;
    Change change = Change::nothing;
    if (program == "exit" || (program == "wait" && !has_option(text, 'p'))) {
      // `exit` and `wait` are functions of our scripts, and leave nothing for a checkpoint to save.
      change_ = std::max(change_, Change::variables);
      names_.give_up();
      effects.waits |= program == "wait";
    } else if (!is_path &&
               (is_computed || base::among(program, code_running_builtins) || is_defined(program))) {
      change = Change::anything;
      effects.waits = effects.unsteady = true;
      state_ = nullptr;
    } else if (base::among(program, defining_builtins)) {
      change = Change::anything;
      if (program == "alias" || program == "autoload") state_ = nullptr;
    } else if (base::among(program, variable_builtins) || (program == "printf" && has_option(text, 'v'))) {
      change = variable_change(text);
    } else if (base::among(program, waiting_builtins)) {
      change = Change::variables;
      names_.give_up();
      effects.waits = true;
    } else if (base::among(program, printing_builtins)) {
      effects.prints = true;
    } else if (!base::among(program, instant_builtins) || (program == "test" && state_ == nullptr)) {
      // This is a program. Once the command may have defined functions, `test` counts as one, since people
      // give functions that name.
      effects.waits = effects.runs_program = true;
      if (state_ == nullptr && !is_path) effects.unknown.insert(program);
    }
    effects.change = std::max(effects.change, change);
  }

  /// `export -f` and zsh's `aliases[a]=b` reach beyond the variables.
  Change variable_change(std::string_view text) {
    names_.add(text);
    const bool reaches_beyond =
        has_option(text, 'f') || base::contains_any(text, {"functions", "aliases", "ALIASES"});
    return reaches_beyond ? Change::anything : Change::variables;
  }

  bool is_defined(std::string_view name) {
    if (first_state_ == nullptr || base::among(name, wrapped_builtins)) return false;
    // A long script names few programs, and each search takes time.
    const auto [known, is_new] = defined_.try_emplace(name);
    if (is_new) known->second = first_state_->defines(name);
    return known->second;
  }

  void add_checkpoint(const Pipeline& before, Effects& effects, Change unsaved) {
    checkpoints_.push_back({.place = before.text.begin(),
                            .condition = before.condition,
                            .stage = {.steady = !effects.unsteady, .unsaved = unsaved},
                            .unknown = std::move(effects.unknown),
                            .only_prints = !effects.waits,
                            .index = index_});
    if (checkpoints_.size() <= max_checkpoints) return;
    checkpoints_.pop_front();
    has_dropped_ = true;
  }

  /// Something that takes long follows a change without a checkpoint, so no earlier one can be trusted.
  void note_gap() {
    has_gap_ = true;
    for (Checkpoint& checkpoint : checkpoints_) checkpoint.stage.steady = checkpoint.only_prints = false;
  }

  void note_change(Change change) {
    change_ = std::max(change_, change);
    if (change != Change::nothing) last_change_ = index_ + 1;
  }

  PreparedCommand write(std::string_view command) {
    const bool calls_unknown =
        has_dropped_ || std::ranges::any_of(checkpoints_, [](auto& each) { return !each.unknown.empty(); });
    PreparedCommand prepared{.change = calls_unknown ? Change::anything : change_,
                             .stages = {{.steady = starts_steady_ && !has_gap_ && !has_dropped_}}};
    if (prepared.change == Change::variables) prepared.names = names_.list();
    std::string_view::iterator copied = command.begin();
    for (Checkpoint& checkpoint : checkpoints_) {
      if (has_dropped_) checkpoint.stage.unsaved = prepared.change;
      checkpoint.stage.final = &checkpoint == &checkpoints_.back() && checkpoint.index >= last_change_;
      prepared.text.append(std::exchange(copied, checkpoint.place), checkpoint.place);
      prepared.text += call(checkpoint, prepared.stages.size(), prepared.names);
      prepared.stages.push_back(checkpoint.stage);
    }
    prepared.text.append(copied, command.end());
    return prepared;
  }

  static std::string call(const Checkpoint& checkpoint, std::size_t number, std::string_view names) {
    std::string words = "__sr_checkpoint " + std::to_string(number) + " ";
    words += checkpoint.stage.unsaved == Change::variables && !names.empty()
                 ? names
                 : name_of(checkpoint.stage.unsaved);
    for (const std::string_view name : checkpoint.unknown) words += " " + base::single_quoted(name);
    return call_before(checkpoint.condition, words);
  }

  /// The shell's state before the command. Null from where the command may have defined functions of its own.
  const ShellState* state_;
  const ShellState* const first_state_ = state_;
  ChangedNames names_;
  std::map<std::string_view, bool> defined_;
  std::deque<Checkpoint> checkpoints_;
  Change change_ = Change::nothing;
  std::size_t index_ = 0;
  /// The first `index_` from which nothing changes.
  std::size_t last_change_ = 0;
  bool ruled_out_;
  bool line_may_be_quoted_ = false;
  bool follows_pipe_ = false;
  bool has_waited_ = false;
  bool starts_steady_ = false;
  bool has_gap_ = false;
  bool has_dropped_ = false;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::string_view name_of(Change change) {
  return std::array{"nothing", "variables", "anything"}.at(static_cast<std::size_t>(change));
}

std::string call_before(Pipeline::Condition condition, std::string_view words) {
  // In the order of `Condition`. The `:` keeps a failure from `set -e`, and the redirection keeps it all out
  // of a trace. After a success, it succeeds even if a command has removed the function.
  constexpr std::array endings{R"( "${_-}" && \: "${_-}"; } 2>/dev/null; )",
                               R"( "${_-}" || \: "${_-}"; } 2>/dev/null && )",
                               R"( "${_-}" && \: "${_-}"; } 2>/dev/null || )"};
  return "{ \\" + std::string(words) + endings.at(static_cast<std::size_t>(condition));
}

PreparedCommand with_checkpoints(std::string_view command, const ShellState* state, bool watched,
                                 Change unsaved, ChangedNames names) {
  return CheckpointPlanner(state, watched, std::move(names)).plan(command, unsaved);
}

}  // namespace shell_registry
