#include "server/safety/rules.hpp"

#include <algorithm>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/safety/plain_script.hpp"
#include "server/safety/simple_commands.hpp"
#include "server/safety/wrappers.hpp"

namespace server {
namespace {

bool matches_wildcards(std::string_view pattern, std::string_view word) {
  const auto last_star = pattern.rfind('*');
  if (last_star == std::string_view::npos) return pattern == word;
  const std::string_view tail = pattern.substr(last_star + 1);
  if (!word.ends_with(tail)) return false;
  word.remove_suffix(tail.size());
  pattern = pattern.substr(0, last_star);
  for (bool first = true; !pattern.empty(); first = false) {
    const std::string_view piece = base::take_until(pattern, '*');
    const auto at = word.find(piece);
    if (at == std::string_view::npos || (first && at != 0)) return false;
    word.remove_prefix(at + piece.size());
  }
  return true;
}

/// Whether `match` accepts the rule's arguments, with or without the options before a subcommand: so
/// `git push` also stops `git -C src push`.
bool denies(const Rule& rule, const ProgramRun& run, bool (*match)(Words patterns, Words arguments)) {
  const Words patterns = without_first(rule.words);
  return matches_wildcards(base::lower_case(program_name(rule.words.front())), run.program) &&
         (match(patterns, run.arguments) || match(patterns, from_subcommand(run.program, run.arguments)));
}

bool match_as_written(Words patterns, Words words) {
  return std::ranges::mismatch(patterns, words, matches_wildcards).in1 == patterns.end();
}

/// `pu*` does not match `push`, until the shell finds a file of that name.
bool may_match_once_expanded(Words patterns, Words words) {
  const Words plain(words.begin(), std::ranges::find_if_not(words, is_plain_word));
  const bool expands_early = plain.size() < std::min(words.size(), patterns.size());
  return match_as_written(expands_early ? patterns.first(plain.size()) : patterns, plain);
}

bool leaves_folder(std::string_view path) {
  while (!path.empty()) {
    if (base::take_until(path, '/') == "..") return true;
  }
  return false;
}

bool surely_matches(std::string_view pattern, std::string_view word) {
  // `scripts/*` is not meant for scripts/../../bin/sh.
  return is_plain_word(word) &&
         (pattern == word || (matches_wildcards(pattern, word) && !leaves_folder(word)));
}

bool permits(const Rule& rule, const SimpleCommand& command) {
  if (std::ranges::mismatch(rule.words, command.words, surely_matches).in1 != rule.words.end()) return false;
  const std::string program = base::lower_case(program_name(command.words.front()));
  const Words arguments = without_first(command.words);
  if (!is_wrapper(program, arguments) && !may_assign_or_evaluate(program, arguments)) return true;
  // What it runs or sets is certain only if the rule spells all of it out, and nothing is piped into it.
  return rule.words == command.words && !command.piped;
}

}  // namespace

std::optional<Rule> Rule::parse(std::string_view text) {
  Rule rule{.text = std::string(base::trim(text))};
  bool single = true;
  try {
    int commands = 0;
    for_each_command(rule.text, 0, [&](const SimpleCommand& command, int) {
      single = ++commands == 1 && command.outputs.empty();
      rule.words = command.words;
    });
  } catch (const TooComplex&) {
    return std::nullopt;
  }
  const bool usable = single && !rule.words.empty() && !program_name(rule.words.front()).empty() &&
                      rule.words.front().find('=') == std::string::npos;
  return usable ? std::optional(std::move(rule)) : std::nullopt;
}

Rules::Rules(const std::vector<std::string>& allow, const std::vector<std::string>& deny) {
  for (const std::string& text : allow) allow_.push_back(Rule::parse(text).value());
  for (const std::string& text : deny) deny_.push_back(Rule::parse(text).value());
}

std::optional<std::string> Rules::refusal(std::string_view script) const {
  if (deny_.empty()) return std::nullopt;
  const Rule* broken = nullptr;
  try {
    visit_programs(script, {.on_run = [&](const ProgramRun& run) {
                     for (const Rule& rule : deny_) {
                       if (broken == nullptr && denies(rule, run, match_as_written)) broken = &rule;
                     }
                   }});
  } catch (const TooComplex&) {
    if (broken == nullptr)
      return "Nothing ran: this is too long or too deeply nested to check against the user's --deny rules.";
  }
  if (broken == nullptr) return std::nullopt;
  return "Nothing ran: the user's rule --deny " + base::in_quotes(broken->text) +
         " forbids a command in this text. Don't try another way to the same end; ask what they want.";
}

bool Rules::allows(std::string_view script) const {
  if (allow_.empty() || !is_plain_script(script)) return false;
  bool allowed = true;
  try {
    for_each_command(script, 0, [&](const SimpleCommand& command, int) {
      const auto fits = [&](const Rule& rule) { return permits(rule, command); };
      allowed = allowed && (command.words.empty() || std::ranges::any_of(allow_, fits));
    });
    visit_programs(script, {.on_run = [&](const ProgramRun& run) {
                     for (const Rule& rule : deny_)
                       allowed = allowed && !denies(rule, run, may_match_once_expanded);
                   }});
  } catch (const TooComplex&) {
    return false;
  }
  return allowed;
}

}  // namespace server
