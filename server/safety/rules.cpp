#include "server/safety/rules.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

#include "base/ascii.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/safety/arguments.hpp"
#include "server/safety/destructive.hpp"
#include "server/safety/matching.hpp"
#include "server/safety/plain_script.hpp"
#include "server/safety/program_runs.hpp"
#include "server/safety/simple_commands.hpp"
#include "server/safety/usage.hpp"
#include "server/safety/windows_names.hpp"
#include "server/safety/windows_wrappers.hpp"
#include "server/safety/wrappers.hpp"

namespace server {
namespace {

bool names_program(const Rule& rule, const ProgramRun& run) {
  const std::string name = base::lower_case(program_name(rule.words.front()));
  return matches_wildcards(name, run.program) || name == without_version(run.program);
}

Arguments arguments_of(const Rule& rule, const ProgramRun& run) {
  return read_arguments(run.program, without_first(rule.words));
}

bool denies(const Rule& rule, const ProgramRun& run, Unexpanded unexpanded) {
  if (!names_program(rule, run)) return false;
  // First compare word for word, so that a `*` in the rule also matches an option or a part of a cluster.
  const Words patterns = without_first(rule.words);
  return std::ranges::mismatch(patterns, run.arguments, matches_wildcards).in1 == patterns.end() ||
         includes(read_arguments(run.program, run.arguments), arguments_of(rule, run), unexpanded);
}

/// Whether the command may match the deny rule once the shell has expanded it, as `git pu*` becomes `git
/// push` if there is such a file. A glob may become any arguments, so only a different subcommand before it
/// rules a match out.
bool may_deny_once_expanded(const Rule& rule, const ProgramRun& run) {
  // A word with a space was in quotes, and can't become an option or a subcommand.
  const auto expanding = std::ranges::find_if(run.arguments, [](const std::string& word) {
    return !is_plain_word(word) && (!base::has_any(word, " ") || base::has_any(word, "\""));
  });
  if (expanding == run.arguments.end() || !names_program(rule, run)) return false;
  const Arguments before = read_arguments(run.program, {run.arguments.begin(), expanding});
  const Arguments wanted = arguments_of(rule, run);
  const std::size_t subcommands = std::min(before.depth.value_or(1), wanted.depth.value_or(1));
  for (std::size_t at = 0; at < std::min({subcommands, before.operands.size(), wanted.operands.size()});
       ++at) {
    if (before.operands[at].may_be_value || wanted.operands[at].may_be_value) break;
    if (!matches_wildcards(wanted.operand(at), before.operand(at))) return false;
  }
  return true;
}

bool leaves_folder(std::string_view path) {
  const std::string with_slashes = base::replace_all(path, "\\", "/");
  return std::ranges::count(split(with_slashes, '/'), "..") > 0;
}

bool surely_matches(std::string_view pattern, std::string_view word) {
  // `scripts/*` is not meant for scripts/../../bin/sh.
  return is_plain_word(word) &&
         (pattern == word || (matches_wildcards(pattern, word) && !leaves_folder(word)));
}

/// Whether the rule is the whole command, word for word, and nothing is piped into it.
bool spells_out(const Rule& rule, const SimpleCommand& command) {
  return rule.words == command.words && !command.piped;
}

bool permits(const Rule& rule, const SimpleCommand& command, base::System system) {
  // A destructive command may have a glob if a rule spells it out: only the rule `rm *.log` allows `rm
  // *.log`.
  if (spells_out(rule, command) && find_hazard(rule.text, system)) return true;
  if (std::ranges::mismatch(rule.words, command.words, surely_matches).in1 != rule.words.end()) return false;
  const bool on_windows = system == base::System::windows;
  const std::string program = on_windows ? windows_program_name(command.words.front())
                                         : base::lower_case(program_name(command.words.front()));
  const Words arguments = without_first(command.words);
  if (!is_wrapper(program, arguments) && !may_assign_or_evaluate(program, arguments) &&
      !(on_windows && is_windows_wrapper(program)))
    return true;
  // A wrapper or a builtin such as `export` is allowed only if the rule spells out all that it runs or sets.
  return spells_out(rule, command);
}

/// The rule as each of the system's syntaxes reads it. Throws std::bad_optional_access if it is no rule in
/// the POSIX syntax, which the options have been checked against.
std::vector<Rule> readings_of(const std::string& text, base::System system) {
  std::vector<Rule> rules;
  for (const Syntax syntax : syntaxes_on(system)) {
    const auto rule = Rule::parse(text, syntax);
    if (rule || syntax == Syntax::posix) rules.push_back(rule.value());
  }
  return rules;
}

}  // namespace

std::optional<Rule> Rule::parse(std::string_view text, Syntax syntax) {
  Rule rule{.text = std::string(base::trim(text)), .syntax = syntax};
  bool single = true;
  try {
    int commands = 0;
    // Without its call operator, PowerShell would take a program in quotes for a string.
    for_each_command((syntax == Syntax::powershell ? "& " : "") + rule.text, 0,
                     [&](const SimpleCommand& command, int) {
                       single = ++commands == 1 && command.outputs.empty();
                       rule.words = command.words;
                     },
                     syntax);
  } catch (const TooComplex&) {
    return std::nullopt;
  }
  const bool usable = single && !rule.words.empty() && !program_name(rule.words.front()).empty() &&
                      rule.words.front().find('=') == std::string::npos;
  return usable ? std::optional(std::move(rule)) : std::nullopt;
}

Rules::Rules(const std::vector<std::string>& allow, const std::vector<std::string>& deny, base::System system)
    : system_(system) {
  for (const std::string& text : allow)
    std::ranges::move(readings_of(text, system), std::back_inserter(allow_));
  for (const std::string& text : deny) {
    for (Rule& rule : readings_of(text, system)) {
      if (system == base::System::windows) {
        deny_.push_back({rule.text, canonical_windows_command(rule.words), rule.syntax});
        rule.words.front() = windows_program_name(rule.words.front());
      }
      deny_.push_back(std::move(rule));
    }
  }
}

std::optional<std::string> Rules::refusal(std::string_view script) const {
  if (deny_.empty()) return std::nullopt;
  const Rule* broken = nullptr;
  const Rule* in_doubt = nullptr;
  const auto check = [&](const ProgramRun& run) {
    for (const Rule& rule : deny_) {
      if (broken != nullptr || !denies(rule, run, Unexpanded::subcommand_or_option)) continue;
      (denies(rule, run, Unexpanded::nothing) ? broken : in_doubt) = &rule;
    }
  };
  try {
    visit_programs(script, {.on_run = check}, system_);
  } catch (const TooComplex&) {
    if (broken == nullptr)
      return "Nothing ran: this is too long or too deeply nested to check against the user's --deny rules.";
  }
  if (broken != nullptr) {
    return "Nothing ran: the user's rule --deny " + base::in_quotes(broken->text) +
           " forbids a command in this text. Don't try another way to the same end; ask what they want.";
  }
  if (in_doubt == nullptr) return std::nullopt;
  return "Nothing ran: a subcommand or an option here is known only at run time, so it can't be checked "
         "against the user's rule --deny " +
         base::in_quotes(in_doubt->text) + ". Spell it out.";
}

bool Rules::allows(std::string_view script) const {
  if (allow_.empty()) return false;
  if (!(system_ == base::System::windows ? is_plain_windows_script(script) : is_plain_script(script)))
    return false;
  bool allowed = true;
  const auto check_command = [&](Syntax syntax, const SimpleCommand& command, int) {
    const auto fits = [&](const Rule& rule) {
      return rule.syntax == syntax && permits(rule, command, system_);
    };
    allowed = allowed && (command.words.empty() || std::ranges::any_of(allow_, fits));
  };
  const auto check_run = [&](const ProgramRun& run) {
    const auto may_deny = [&](const Rule& rule) {
      return denies(rule, run, Unexpanded::subcommand_or_option) || may_deny_once_expanded(rule, run);
    };
    const auto is_whole = [&](const Rule& rule) { return spells_out(rule, run.written); };
    allowed = allowed && std::ranges::none_of(deny_, may_deny) &&
              (!is_destructive(run) || std::ranges::any_of(allow_, is_whole));
  };
  try {
    for (const Syntax syntax : syntaxes_on(system_))
      for_each_command(script, 0, std::bind_front(check_command, syntax), syntax);
    visit_programs(script, {.on_run = check_run}, system_);
  } catch (const TooComplex&) {
    return false;
  }
  return allowed;
}

}  // namespace server
