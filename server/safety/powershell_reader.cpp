#include "server/safety/powershell_reader.hpp"

#include <cstdint>
#include <optional>
#include <utility>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "server/limits.hpp"
#include "server/safety/words.hpp"

namespace server {
namespace {

/// After a group of one of these, the next statement needs no separator: `if ($a) { b } git push`.
constexpr std::string_view block_keywords =
    "begin catch class clean data do dynamicparam else elseif end enum filter finally for foreach function "
    "if param process switch trap try until while";

/// PowerShell takes typographic quotes, dashes and spaces for ASCII's.
std::optional<char> ascii_twin(char32_t code) {
  if (code >= 0x2018 && code <= 0x201B) return '\'';
  if (code >= 0x201C && code <= 0x201E) return '"';
  if (code >= 0x2013 && code <= 0x2015) return '-';
  const bool is_space = std::u32string_view(U"\v\f\x85\xA0\x1680\x2028\x2029\x202F\x205F\x3000").find(code) !=
                            std::u32string_view::npos ||
                        (code >= 0x2000 && code <= 0x200A);
  return is_space ? std::optional(' ') : std::nullopt;
}

std::string with_ascii_syntax(std::string_view script) {
  std::string text;
  while (!script.empty()) {
    const auto code = base::utf8::decode(script);
    const std::string_view character = script.substr(0, code ? base::utf8::length(script.front()) : 1);
    script.remove_prefix(character.size());
    if (const auto twin = ascii_twin(code.value_or(0))) {
      text += *twin;
    } else if (character != "\r" || !script.starts_with('\n')) {
      text += character == "\r" ? "\n" : character;
    }
  }
  return text;
}

// NOLINTBEGIN(misc-no-recursion): groups nest, and `depth` bounds that
/// Reads one list of statements off the front of `rest`. A group in brackets gets a reader of its own.
class StatementReader {
 public:
  StatementReader(std::string_view& rest, int depth, const CommandVisitor& visit)
      : rest_(rest), depth_(depth), visit_(visit) {
    if (depth > limits::command_nesting) throw TooComplex{};
  }

  void read_until(std::optional<char> closer) {
    while (!rest_.empty() && rest_.front() != closer) read_token();
    end_command();
    skip(1);
  }

 private:
  [[nodiscard]] bool at_any(std::string_view characters) const {
    return !rest_.empty() && base::is_one_of(rest_.front(), characters);
  }
  std::string_view skip(std::size_t count) {
    const std::string_view skipped = rest_.substr(0, count);
    rest_.remove_prefix(skipped.size());
    return skipped;
  }
  bool take(std::string_view text) { return rest_.starts_with(text) && !skip(text.size()).empty(); }

  void read_token() {
    if (take(" ") || take("\t") || take(",") || take("`\n")) return;
    if (take("<#")) {
      skip(rest_.find("#>"));
      skip(2);
    } else if (at_any("#")) {
      skip(rest_.find('\n'));
    } else if (take("--% ")) {
      read_verbatim_arguments();
    } else if (at_any("<>") || (at_any("123456*") && rest_.substr(1).starts_with('>'))) {
      read_redirection();
    } else if (at_assignment()) {
      read_assignment();
    } else if (at_any(";\n|&)}")) {
      read_separator();
    } else {
      read_argument();
    }
    if (command_.words.size() + command_.outputs.size() > limits::command_words) throw TooComplex{};
  }

  void read_separator() {
    end_command();
    if (take("&&") || take("||")) return;
    is_called_ = at_any("&");
    command_.piped |= at_any("|");
    skip(1);
  }

  /// Whether an assignment's operator or the `in` of `foreach ($a in ...)` comes next. What follows either is
  /// a command.
  [[nodiscard]] bool at_assignment() const {
    if (command_.words.size() != 1 || is_called_) return false;
    if (command_.words.front().starts_with('$') && base::lower_case(rest_.substr(0, 3)) == "in ") return true;
    const std::size_t equals = rest_.substr(0, 3).find_first_not_of("+-*/%?");
    return equals != std::string_view::npos && rest_[equals] == '=';
  }

  void read_assignment() {
    skip(at_any("iI") ? 2 : rest_.find('=') + 1);
    const std::string target = std::move(command_.words.front());
    command_ = {};
    assigned_ = target.substr(target.rfind('$') + 1);
  }

  void read_verbatim_arguments() {
    const std::string line = base::replace_all(skip(rest_.find_first_of("\n|&")), "\"", "");
    for (const std::string_view word : split_words(line)) command_.words.emplace_back(word);
  }

  void read_redirection() {
    skip(1);
    while (at_any(">")) skip(1);
    if (take("&1") || take("&2")) return;
    while (at_any(" \t")) skip(1);
    command_.outputs.push_back(read_word());
  }

  void read_argument() {
    const bool is_first = command_.words.empty();
    if (is_first && rest_.size() > 1 && at_any(".") && base::is_one_of(rest_[1], " \t'\"$({")) {
      is_called_ = true;
      skip(1);
      return;
    }
    if (is_first && !is_called_ && at_string()) command_.words.emplace_back("echo");
    const bool is_group = at_any("({");
    const bool is_lone_block = is_first && !is_called_ && at_any("{");
    command_.words.push_back(read_word());
    if (is_lone_block ||
        (is_group && among(base::lower_case(base::clip(command_.words.front())), block_keywords)))
      end_command();
  }

  [[nodiscard]] bool at_string() const {
    return at_any("'\"") || rest_.starts_with("@'") || rest_.starts_with("@\"");
  }

  std::string read_word() {
    std::string word;
    // A word that starts with a string or a group ends with it.
    if (at_string()) {
      read_string(word);
      return word;
    }
    for (const std::string_view opener : {"@(", "$(", "(", "@{", "{"}) {
      if (!take(opener)) continue;
      read_group(opener.ends_with('(') ? ')' : '}');
      return "$";
    }
    // A variable, a type or a table's key may have `=` right after it.
    const bool may_be_assigned = command_.words.empty() && !is_called_;
    while (!rest_.empty() && !at_any(" \t\n;,|&(){}<>") && !rest_.starts_with("`\n")) {
      if (may_be_assigned && !word.empty() && at_any("=")) break;
      command_.has_glob |= at_any(glob_characters);
      at_any("'\"") ? read_string(word) : read_expanding_part(word);
    }
    return word;
  }

  void read_group(char closer) { StatementReader(rest_, depth_ + 1, visit_).read_until(closer); }

  void read_string(std::string& word) {
    const bool is_here_string = take("@");
    const std::string quote(skip(1));
    const std::string closer = is_here_string ? '\n' + quote + '@' : quote;
    while (!rest_.empty()) {
      if (!is_here_string && take(quote + quote)) {
        word += quote;
      } else if (take(closer)) {
        return;
      } else if (quote == "'") {
        word += skip(1);
      } else {
        read_expanding_part(word);
      }
    }
  }

  void read_expanding_part(std::string& word) {
    if (take("$(")) {
      read_group(')');
      word += '$';
    } else if (rest_.starts_with("${")) {
      word.append(base::take_until(rest_, '}')) += '}';
    } else if (take("`u{")) {
      const auto code = base::parse_number<std::uint32_t>(base::take_until(rest_, '}'), 16);
      if (code && *code <= 0x10FFFF) base::utf8::append(word, *code);
    } else if (take("`")) {
      const std::string_view escaped = skip(1);
      word += escaped == "n" || escaped == "r" ? "\n" : escaped == "t" ? "\t" : escaped;
    } else {
      word += skip(1);
    }
  }

  void end_command() {
    // The command after a pipe or an `=` may be on a later line.
    if (command_.words.empty() && command_.outputs.empty()) return;
    if (!assigned_.empty() && command_.words.size() == 2 && command_.words.front() == "echo")
      command_.words = {assigned_ + '=' + command_.words.back()};
    visit_(command_, depth_);
    command_ = {};
    assigned_.clear();
    is_called_ = false;
  }

  std::string_view& rest_;
  int depth_;
  const CommandVisitor& visit_;
  SimpleCommand command_;
  /// The variable that gets the command's result.
  std::string assigned_;
  /// After `&` or `.`, even a string is a command's name.
  bool is_called_ = false;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

void for_each_powershell_command(std::string_view script, int depth, const CommandVisitor& visit) {
  const std::string text = with_ascii_syntax(script);
  std::string_view rest = text;
  StatementReader(rest, depth, visit).read_until(std::nullopt);
}

}  // namespace server
