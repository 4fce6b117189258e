#include "shell_registry/input/shell_prompt.hpp"

#include <algorithm>
#include <array>

#include "base/strings.hpp"

namespace shell_registry {

bool is_shell_prompt(std::string_view line, bool line_editor) {
  line = base::trim(line);
  const std::string lower = base::lower_case(line);
  const auto mentions = [&](std::string_view words) { return lower.find(words) != std::string::npos; };
  const auto ends_with = [&](std::string_view end) { return line.ends_with(end); };
  constexpr std::array question_words{"y/n", "yes/no", "password", "passphrase", "passcode"};
  if (line.ends_with('?') || line.ends_with(':') || std::ranges::any_of(question_words, mentions))
    return false;
  if (line_editor) return true;

  if (line.ends_with('$') || (line.ends_with('#') && !line.ends_with("##"))) return true;
  if (line.ends_with('%')) return line.size() == 1 || line.find_last_of("0123456789") != line.size() - 2;
  // Questions end in these too, but have several words.
  constexpr std::array arrows{">", "❯", "➜", "»", "λ"};
  return std::ranges::any_of(arrows, ends_with) && !line.ends_with("=>") && !line.ends_with(">>") &&
         line.find_first_of(" ?") == std::string_view::npos;
}

}  // namespace shell_registry
