#include "server/safety/arguments.hpp"

#include <algorithm>
#include <bitset>
#include <ranges>
#include <utility>

#include "base/strings.hpp"
#include "server/limits.hpp"
#include "server/safety/simple_commands.hpp"
#include "server/safety/usage.hpp"

namespace server {
namespace {

struct KnownOption {
  std::string_view name;
  bool takes_value;
};

/// The entries of a `Usage::options` list that have this spelling. With `shortened`, those that have a
/// spelling that starts with it.
std::vector<KnownOption> look_up(std::string_view list, std::string_view spelling, bool shortened) {
  std::vector<KnownOption> found;
  if (list.find(spelling) == std::string_view::npos) return found;
  while (!list.empty()) {
    std::string_view entry = base::take_until(list, ' ');
    const KnownOption known{entry.substr(0, entry.find_first_of("|=")), entry.ends_with('=')};
    if (known.takes_value) entry.remove_suffix(1);
    while (!entry.empty()) {
      const std::string_view listed = base::take_until(entry, '|');
      if (shortened ? !listed.starts_with(spelling) : listed != spelling) continue;
      found.push_back(known);
      break;
    }
  }
  return found;
}

std::string_view path_target(std::string_view path) {
  while (path.size() > 2 && path.starts_with("./")) path.remove_prefix(2);
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  return path;
}

/// `git push origin +main` forces, and `git push origin :main` deletes.
void read_refspecs(Arguments& push) {
  constexpr std::string_view branches = "refs/heads/";
  for (Operand& refspec : push.operands) {
    std::string_view text = refspec.text;
    if (text.starts_with('+')) {
      push.options.push_back({.name = "--force", .spelling = "+", .at = refspec.at});
      text.remove_prefix(1);
    }
    if (text.size() > 1 && text.starts_with(':'))
      push.options.push_back({.name = "--delete", .spelling = ":", .at = refspec.at});
    text.remove_prefix(text.rfind(':') + 1);
    refspec.target = text.starts_with(branches) ? text.substr(branches.size()) : text;
  }
}

class ArgumentReader {
 public:
  ArgumentReader(std::string_view program, Words words) : words_(words), waiting_(usages_of(program)) {
    adopt([](const Usage& usage) { return usage.subcommands.empty(); });
  }

  Arguments read() && {
    for (; at_ < words_.size(); ++at_) {
      const std::string_view word = words_[at_];
      const bool may_be_value = std::exchange(value_may_follow_, false);
      if (options_ended_ || !is_option(word)) {
        read_operand(word, may_be_value);
      } else if (word == "--") {
        read_.options.push_back({.name = "--", .spelling = "--", .at = at_});
        // In `find -- . -delete`, it ends only the options before the paths.
        options_ended_ = style_ != OptionStyle::single_dash;
      } else if (word.starts_with("--") || !has_clusters()) {
        read_long_option(word);
      } else {
        read_cluster(word);
      }
      if (read_.options.size() > limits::command_words) throw TooComplex{};
    }
    return std::move(read_);
  }

 private:
  static bool is_option(std::string_view word) { return word.size() > 1 && word.starts_with('-'); }
  [[nodiscard]] bool has_clusters() const {
    return style_ == OptionStyle::gnu || style_ == OptionStyle::unabbreviated;
  }

  void adopt(auto holds) {
    for (const Usage* usage : waiting_) {
      if (!holds(*usage)) continue;
      holding_.push_back(usage);
      if (usage->depth) read_.depth = usage->depth;
      style_ = usage->style.value_or(style_);
      complete_ |= usage->complete;
    }
    std::erase_if(waiting_, [&](const Usage* usage) { return holds(*usage); });
  }

  void read_operand(std::string_view word, bool may_be_value) {
    read_.operands.push_back({word, path_target(word), may_be_value, at_});
    if (sure_operands_ < std::max<std::size_t>(read_.depth.value_or(1), 1))
      adopt([&](const Usage& usage) { return among(word, usage.subcommands); });
    if (may_be_value) return;
    ++sure_operands_;
    std::erase_if(holding_, [](const Usage* usage) { return usage->leading; });
  }

  void read_long_option(std::string_view word) {
    const auto equals = word.find(style_ == OptionStyle::powershell ? ':' : '=');
    std::string spelling(word.substr(0, equals));
    if (style_ == OptionStyle::powershell) spelling = base::lower_case(spelling);
    if (!has_clusters() && spelling.starts_with("--")) spelling.erase(0, 1);

    CommandOption option{.spelling = spelling, .at = at_};
    auto known = meanings(spelling, false);
    if (known.empty() && spelling != "--" &&
        (style_ == OptionStyle::gnu || style_ == OptionStyle::powershell)) {
      option.may_be_shortened = true;
      known = meanings(spelling, true);
    }
    if (equals != std::string_view::npos) {
      option.value = word.substr(equals + 1);
    } else if (option.may_be_shortened ? takes_value(known) || !complete_ : known.empty() && !complete_) {
      guess_value(option);
    } else if (takes_value(known)) {
      take_value(option);
    }
    add(option, known);
  }

  void read_cluster(std::string_view word) {
    std::bitset<256> seen;
    for (std::size_t letter = 1; letter < word.size(); ++letter) {
      // In `-j$jobs`, the variable is a value.
      if (letter > 1 && word[letter] == '$') return;
      const std::string_view rest = word.substr(letter + 1);
      // A letter counts once, so that a long value which is taken for a cluster yields few options.
      const auto byte = static_cast<unsigned char>(word[letter]);
      if (seen[byte] && !rest.empty() && !rest.starts_with('=')) continue;
      seen.set(byte);

      CommandOption option{.spelling = {'-', word[letter]}, .at = at_};
      const auto known = meanings(option.spelling, false);
      const bool has_value = takes_value(known) || rest.starts_with('=');
      if (has_value && rest.empty()) {
        take_value(option);
      } else if (has_value) {
        option.value = rest.substr(rest.starts_with('=') ? 1 : 0);
      } else if (known.empty() && !complete_ && rest.empty()) {
        guess_value(option);
      } else if (known.empty() && !complete_) {
        option.value = rest;
        option.value_is_guess = true;
      }
      add(option, known);
      if (has_value) return;
    }
  }

  [[nodiscard]] std::vector<KnownOption> meanings(std::string_view spelling, bool shortened) const {
    for (const Usage* usage : holding_ | std::views::reverse) {
      if (auto found = look_up(usage->options, spelling, shortened); !found.empty()) return found;
    }
    return {};
  }

  static bool takes_value(const std::vector<KnownOption>& known) {
    return std::ranges::any_of(known, &KnownOption::takes_value);
  }

  void take_value(CommandOption& option) {
    if (at_ + 1 < words_.size()) option.value = words_[++at_];
  }

  void guess_value(CommandOption& option) {
    if (at_ + 1 == words_.size() || is_option(words_[at_ + 1])) return;
    option.value = words_[at_ + 1];
    option.value_is_guess = value_may_follow_ = true;
  }

  void add(const CommandOption& option, std::vector<KnownOption> known) {
    if (known.empty()) known = look_up(customary_options, option.spelling, option.may_be_shortened);
    if (known.empty()) known.push_back({option.spelling, false});
    for (const KnownOption& each : known) {
      read_.options.push_back(option);
      read_.options.back().name = each.name;
    }
  }

  Words words_;
  std::size_t at_ = 0;
  Arguments read_;
  /// `waiting_` has the program's usages whose subcommand has not come yet, and `holding_` those that apply
  /// now.
  std::vector<const Usage*> waiting_;
  std::vector<const Usage*> holding_;
  OptionStyle style_ = OptionStyle::gnu;
  bool complete_ = false;
  bool options_ended_ = false;
  bool value_may_follow_ = false;
  std::size_t sure_operands_ = 0;
};

}  // namespace

const CommandOption* Arguments::find(std::string_view names) const {
  const auto found =
      std::ranges::find_if(options, [&](const CommandOption& each) { return among(each.name, names); });
  return found == options.end() ? nullptr : &*found;
}

bool Arguments::has(std::string_view names) const {
  bool given = false;
  for (const CommandOption& option : options) {
    if (among(option.name, names)) {
      given = option.value_is_guess || !among(option.value.value_or(""), "none false $false 0");
    } else if (option.name.starts_with("--no-") && among("--" + option.name.substr(5), names)) {
      given = false;
    }
  }
  return given;
}

std::string_view Arguments::operand(std::size_t index) const {
  return index < operands.size() ? operands[index].text : std::string_view();
}

Arguments read_arguments(std::string_view program, Words words) {
  Arguments arguments = ArgumentReader(program, words).read();
  if (program == "git" && arguments.operand(0) == "push") read_refspecs(arguments);
  if (among(program, "npx bunx pnpx uvx npm pnpm yarn bun")) {
    for (Operand& package : arguments.operands)
      package.target = package.target.substr(0, package.target.find('@', 1));
  }
  return arguments;
}

}  // namespace server
