#include "shell_registry/input/prompts.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <initializer_list>
#include <string>

#include "base/strings.hpp"

namespace shell_registry {
namespace {

bool drop_ending(std::string_view& text, std::initializer_list<std::string_view> endings) {
  const auto* found = std::ranges::find_if(endings, [&](auto ending) { return text.ends_with(ending); });
  if (found != endings.end()) text.remove_suffix(found->size());
  return found != endings.end();
}

/// In small letters, with a space at each end and for each punctuation mark.
std::string spaced_words(std::string_view text) {
  std::string words = ' ' + base::lower_case(text) + ' ';
  std::ranges::replace_if(words, [](unsigned char c) { return c < 0x80 && std::ispunct(c) != 0; }, ' ');
  return words;
}

}  // namespace

bool asks_for_password(std::string_view line, bool on_alternate_screen) {
  // Drop what stands for the characters typed so far, such as asterisks, and remarks that the input is
  // hidden.
  while (drop_ending(line, {" ", "*", "•", "●", "\u00a0", "[hidden]", "[input is hidden]", "(no echo)",
                            "(press TAB for no echo)"})) {
  }
  const bool ends_like_prompt = drop_ending(line, {":", "：", "?", "›", "»"}) || line.starts_with("? ");
  // These phrases show code or a command that is being typed at a line editor's prompt, or a question of yes
  // or no.
  if (!ends_like_prompt || base::contains_any(line, {">>> ", "... ", "]: ", "$ ", "# ", "% ", "> ", "="}))
    return false;
  const std::string words = spaced_words(line);
  if (base::contains_any(words, {" y n ", " yes no "})) return false;
  if (on_alternate_screen)
    return base::contains_any(words, {" password for ", " s password ", " enter passphrase "});

  // The translations are those of sudo's and PAM's prompts.
  return base::contains_any(words, {"password ",
                                    " passphrase ",
                                    " pass phrase ",
                                    " passcode ",
                                    " pin ",
                                    " otp ",
                                    " token ",
                                    " secret ",
                                    " api key ",
                                    " access key ",
                                    " verification code ",
                                    " authentication code ",
                                    "passwort",
                                    "mot de passe",
                                    "contraseña",
                                    " senha ",
                                    "wachtwoord",
                                    "hasło",
                                    " heslo ",
                                    "lösenord",
                                    "salasana",
                                    " parola ",
                                    "ароль",
                                    "密码",
                                    "密碼",
                                    "パスワード",
                                    "암호"}) &&
         !base::contains_any(
             words, {"password file ", "password length ", "password hint ", "token name ", "secret name "});
}

bool ends_like_bourne_prompt(std::string_view line) {
  line = base::trim(line);
  // psql's ends in =#.
  if (line.ends_with('#')) return !line.ends_with("##") && !line.ends_with("=#");
  if (line.ends_with('%')) return line.size() == 1 || line.find_last_of("0123456789") != line.size() - 2;
  return line.ends_with('$');
}

bool is_shell_prompt(std::string_view line, bool line_editor) {
  line = base::trim(line);

  const auto ends_with = [&](std::string_view end) { return line.ends_with(end); };
  const bool has_question_word =
      base::contains_any(base::lower_case(line), {"y/n", "yes/no", "password", "passphrase", "passcode"});
  if (line.ends_with('?') || line.ends_with(':') || has_question_word) return false;
  if (line_editor) return true;

  if (ends_like_bourne_prompt(line)) return true;
  // Questions end in these arrows too, but have several words.
  constexpr std::array arrows{">", "❯", "➜", "»", "λ"};
  return std::ranges::any_of(arrows, ends_with) && !line.ends_with("=>") && !line.ends_with(">>") &&
         line.find_first_of(" ?") == std::string_view::npos;
}

}  // namespace shell_registry
