#include "server/safety/windows_wrappers.hpp"

#include <algorithm>
#include <optional>

#include "base/ascii.hpp"
#include "base/base64.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace server {
namespace {

bool is_windows_option(std::string_view word) {
  return word.size() > 1 && base::is_one_of(word.front(), "-/");
}

/// Whether the word is one of these options, which PowerShell lets a caller shorten.
bool abbreviates(std::string_view word, std::string_view options, std::size_t least_letters = 1) {
  if (!is_windows_option(word)) return false;
  const std::string name = base::lower_case(word.substr(word.starts_with("--") ? 2 : 1));
  return name.size() >= least_letters &&
         std::ranges::any_of(split_words(options), [&](auto option) { return option.starts_with(name); });
}

/// Adds the words both as a command and as a script, since the program that gets them may or may not parse
/// them again.
void add_both_ways(Syntax syntax, Words words, WindowsWrapped& wrapped) {
  wrapped.commands.push_back(words);
  wrapped.scripts.push_back({syntax, base::join(words, " ")});
}

/// The places where a command may start, if any option may have a value and up to `leading_operands` other
/// operands may come first.
std::vector<Words> after_unknown_options(Words words, std::size_t leading_operands = 0) {
  constexpr std::size_t max_starts = 64;
  std::vector<Words> starts;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (is_windows_option(words[at])) continue;
    starts.push_back(words.subspan(at));
    const bool may_be_value = at > 0 && is_windows_option(words[at - 1]);
    if (!may_be_value && leading_operands-- == 0) break;
    if (starts.size() > max_starts) throw TooComplex{};
  }
  return starts;
}

/// Decodes the value of -EncodedCommand, which is base64 of UTF-16. No character that matters here needs a
/// surrogate pair.
std::string decoded_command(std::string_view encoded) {
  std::string digits(encoded);
  std::erase_if(digits, base::ends_word);
  std::string bytes;
  base::append_base64_decoded(digits, bytes);
  std::string text;
  const auto byte = [&](std::size_t at) { return char32_t{static_cast<unsigned char>(bytes[at])}; };
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2)
    base::utf8::append(text, byte(at) | byte(at + 1) << 8);
  return text;
}

void unwrap_powershell(Words words, WindowsWrapped& wrapped) {
  const auto command =
      std::ranges::find_if(words, [](auto& word) { return abbreviates(word, "command commandwithargs"); });
  for (auto word = words.begin(); word != command && word + 1 != words.end(); ++word) {
    if (abbreviates(*word, "encodedcommand ec"))
      wrapped.scripts.push_back({Syntax::powershell, decoded_command(word[1])});
  }
  if (command != words.end()) add_both_ways(Syntax::powershell, {command + 1, words.end()}, wrapped);
  // PowerShell 5.1 runs its operands as a command even without -Command.
  for (const Words start : after_unknown_options(words)) {
    if (start.begin() > command) break;
    add_both_ways(Syntax::powershell, start, wrapped);
  }
}

/// The command may follow its switch at once, as in `cmd /d/cdir`.
void unwrap_cmd(Words words, WindowsWrapped& wrapped) {
  for (; !words.empty(); words = without_first(words)) {
    const std::string word = base::lower_case(words.front());
    const std::size_t at = std::min({word.find("/c"), word.find("/k"), word.find("/r")});
    if (at == std::string::npos) continue;
    const std::string attached = words.front().substr(at + 2);
    if (attached.empty()) return add_both_ways(Syntax::cmd, without_first(words), wrapped);
    return wrapped.scripts.push_back({Syntax::cmd, attached + ' ' + base::join(without_first(words), " ")});
  }
}

/// What follows the condition of cmd.exe's `if`.
void unwrap_condition(Words words, WindowsWrapped& wrapped) {
  while (among(base::lower_case(first_word(words)), "/i not")) words = without_first(words);
  const std::string first = base::lower_case(first_word(words));
  const auto add_after = [&](std::size_t count) { wrapped.commands.push_back(without_first(words, count)); };
  if (among(first, "exist defined errorlevel cmdextversion")) return add_after(2);
  // Without its quotes, an empty side of `==` leaves no trace.
  if (first.find("==") != std::string::npos) {
    add_after(1);
    if (first.ends_with("==")) add_after(2);
  } else {
    add_after(2);
    add_after(3);
  }
}

/// The command line that Start-Process makes of its parameters, which may come in any order.
std::string line_of_start_process(Words words) {
  std::vector<std::string> line;
  std::optional<std::string> file;
  for (std::size_t at = 0; at < words.size(); ++at) {
    // A shorter option is more likely the started program's own, whose quotes have been removed by now.
    constexpr std::size_t least_letters = 3;
    const auto is_one_of = [&](std::string_view names) {
      return abbreviates(words[at], names, least_letters);
    };
    if (is_one_of("filepath path") && at + 1 < words.size()) {
      file = words[++at];
    } else if (is_one_of("credential environment redirectstandarderror redirectstandardinput "
                         "redirectstandardoutput verb windowstyle workingdirectory")) {
      ++at;
    } else if (!is_one_of("args argumentlist loaduserprofile nonewwindow passthru usenewenvironment wait")) {
      line.push_back(words[at]);
    }
  }
  if (file) line.insert(line.begin(), *file);
  if (!line.empty()) line.front() = '"' + line.front() + '"';
  return base::join(line, " ");
}

}  // namespace

WindowsWrapped unwrap_on_windows(std::string_view program, Words arguments, std::string_view input) {
  WindowsWrapped wrapped;
  if (among(program, "powershell pwsh iex invoke-expression")) {
    unwrap_powershell(arguments, wrapped);
    wrapped.scripts.push_back({Syntax::powershell, std::string(input)});
  } else if (among(program, "cmd forfiles ${comspec} $env:comspec")) {
    unwrap_cmd(arguments, wrapped);
    wrapped.scripts.push_back({Syntax::cmd, std::string(input)});
  } else if (among(program, "call return throw exit")) {
    wrapped.commands.push_back(arguments);
  } else if (program == "if") {
    unwrap_condition(arguments, wrapped);
  } else if (among(program, "wsl runas gsudo conhost")) {
    for (const Words start : after_unknown_options(arguments))
      add_both_ways(program == "wsl" ? Syntax::posix : Syntax::cmd, start, wrapped);
  }
  if (among(program, "start saps start-process"))
    wrapped.scripts.push_back({Syntax::cmd, line_of_start_process(arguments)});
  // In cmd.exe, a window's title may come first.
  if (program == "start") wrapped.commands = after_unknown_options(arguments, 1);
  return wrapped;
}

bool is_windows_wrapper(std::string_view program) {
  return among(
      program,
      "add-type call cmd conhost doskey foreach-object forfiles gsudo icm ii import-module invoke-command "
      "invoke-item ipmo nal new-alias new-variable nv path powershell runas sal saps set-alias set-item "
      "set-variable setlocal setx si start start-process sv wsl");
}

}  // namespace server
