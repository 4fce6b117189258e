#pragma once

// --allow and --deny.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/this_system.hpp"
#include "server/safety/simple_commands.hpp"

namespace server {

/// A program and some of its arguments, in which `*` matches within a word.
struct Rule {
  /// Nothing unless `text` is one command, with no redirection or substitution.
  static std::optional<Rule> parse(std::string_view text, Syntax syntax = Syntax::posix);

  std::string text;
  std::vector<std::string> words;
  /// The syntax by which `text` was split into `words`.
  Syntax syntax = Syntax::posix;
};

class Rules {
 public:
  Rules() = default;
  /// Throws std::bad_optional_access for a rule that `Rule::parse` refuses.
  Rules(const std::vector<std::string>& allow, const std::vector<std::string>& deny,
        base::System system = base::this_system);

  /// What to tell the model, if a command in the script matches a deny rule, or there is no telling.
  [[nodiscard]] std::optional<std::string> refusal(std::string_view script) const;
  /// Whether it is certain, in every kind of shell, that each command in the script matches an allow rule
  /// and no deny rule, and is destructive only as far as its rule spells out. Only for text that a shell gets
  /// as a whole script.
  [[nodiscard]] bool allows(std::string_view script) const;

 private:
  base::System system_ = base::this_system;
  /// Each rule is here once for each way in which the system may read it.
  std::vector<Rule> allow_;
  std::vector<Rule> deny_;
};

}  // namespace server
