#include "shell_registry/syntax/lexer.hpp"

#include "base/escapes.hpp"

namespace shell_registry {

bool Lexer::goes_on() {
  if (rest_.empty()) on_unfinished();
  return !rest_.empty();
}

void Lexer::word_part(std::string* value) {
  if (take("'")) {
    const std::string_view quoted = rest_.substr(0, rest_.find('\''));
    if (value != nullptr) *value += quoted;
    skip(quoted.size());
    if (goes_on()) skip(1);
  } else if (take("$'")) {
    while (goes_on() && !take("'")) {
      if (value != nullptr && take("\\")) {
        base::take_escape(rest_, *value);
      } else {
        character(value);
      }
    }
  } else if (take("\"") || take("$\"")) {
    while (goes_on() && !take("\"")) {
      const bool escapes_nothing = at_any("\\") && rest_.substr(1, 1).find_first_of("$`\"\\\n") != 0;
      if (escapes_nothing && value != nullptr) *value += '\\';
      expanding_part(value);
    }
  } else {
    expanding_part(value);
  }
}

void Lexer::expanding_part(std::string* value) {
  if (!at_any("$`") || !(take("$$") || expansion())) return character(value);
  if (value != nullptr) *value += '$';
}

void Lexer::character(std::string* value) {
  if (take("\\\n")) return;
  take("\\");
  if (goes_on() && value != nullptr) *value += rest_.front();
  skip(1);
}

void Lexer::enclosed(char opener, char closer, int open) {
  while (open > 0 && goes_on()) {
    if (rest_.front() == opener) ++open;
    if (rest_.front() == closer) --open;
    word_part();
  }
}

}  // namespace shell_registry
