#include "server/safety/cmd_reader.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "server/limits.hpp"
#include "server/safety/words.hpp"

namespace server {
namespace {

class CmdReader {
 public:
  CmdReader(std::string_view script, int depth, const CommandVisitor& visit)
      : rest_(script), depth_(depth), visit_(visit) {
    if (depth > limits::command_nesting) throw TooComplex{};
  }

  void read() {
    while (!rest_.empty()) read_token();
    end_command();
  }

 private:
  [[nodiscard]] bool at_any(std::string_view characters) const {
    return !rest_.empty() && base::is_one_of(rest_.front(), characters);
  }
  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  /// A bracket opens a group only at the start of a command or after a keyword. Elsewhere it is text, as in
  /// `del file(1).txt`.
  [[nodiscard]] bool at_group() const {
    return at_any("(") && (command_.words.empty() || starts_with_keyword_);
  }
  [[nodiscard]] bool at_separator() const {
    return at_any("\n&|") || at_group() || (at_any(")") && groups_ > 0);
  }

  void read_token() {
    // Before a command's first argument, cmd.exe takes commas, semicolons and equals signs for spaces.
    if (at_any(command_.words.size() <= 1 ? " \t,;=" : " \t") || (command_.words.empty() && at_any("@"))) {
      rest_.remove_prefix(1);
    } else if (at_any("<>") || (at_any("0123456789") && base::has_any(rest_.substr(1, 1), "<>"))) {
      read_redirection();
    } else if (at_separator()) {
      read_separator();
    } else {
      read_argument();
    }
    if (command_.words.size() + command_.outputs.size() > limits::command_words) throw TooComplex{};
  }

  void read_separator() {
    // `for /f %a in ('COMMAND')` runs what is in the quotes.
    const bool opens_set =
        at_any("(") && !command_.words.empty() && base::lower_case(command_.words.back()) == "in";
    end_command();
    if (take("||")) return;
    if (at_any("(")) ++groups_;
    if (at_any(")")) --groups_;
    is_in_set_ = opens_set || (is_in_set_ && !at_any(")"));
    command_.piped = at_any("|");
    rest_.remove_prefix(1);
  }

  void read_redirection() {
    if (!at_any("<>")) rest_.remove_prefix(1);
    const bool writes = at_any(">");
    while (at_any("<>")) rest_.remove_prefix(1);
    const bool duplicates = take("&");
    while (at_any(" \t")) rest_.remove_prefix(1);
    std::string target = read_word(" \t<>,;=");
    if (writes && !duplicates) command_.outputs.push_back(std::move(target));
  }

  void read_argument() {
    // A switch may follow a command's name at once, as in `rd/s`.
    const bool is_name = command_.words.empty();
    const bool has_quotes = at_any("\"");
    std::string word = read_word(is_name && !at_any("/") ? " \t<>,;=/(" : " \t<>");
    if (is_in_set_) std::erase_if(word, [](char byte) { return base::is_one_of(byte, "'`"); });
    if (word.empty() && !has_quotes) return;
    if (is_name) starts_with_keyword_ = among(base::lower_case(word), "if else for do");
    command_.words.push_back(std::move(word));
  }

  std::string read_word(std::string_view enders) {
    std::string word;
    for (bool is_quoted = false; !rest_.empty() && !at_any("\n");) {
      if (!is_quoted && (at_any(enders) || at_separator())) break;
      if (take("\"")) {
        is_quoted = !is_quoted;
      } else if (!take_variable(word)) {
        // A caret before a line break joins the lines, and escapes the first character of the next.
        if (!is_quoted && take("^")) {
          take("\n");
          // cmd.exe removes the caret before a space, a tab or a quote, and the program then reads that
          // character as usual.
          if (take(" ") || take("\t")) break;
          if (take("\"")) continue;
        }
        command_.has_glob |= at_any("*?");
        word += rest_.substr(0, 1);
        take(rest_.substr(0, 1));
      }
    }
    return word;
  }

  bool take_variable(std::string& word) {
    if (!at_any("%!")) return false;
    const auto* end = std::find_if_not(rest_.begin() + 1, rest_.end(), base::is_name_part);
    const std::string_view name(rest_.begin() + 1, end);
    if (name.empty() || end == rest_.end() || *end != rest_.front()) return false;
    word += "${" + base::lower_case(name) + '}';
    rest_.remove_prefix(name.size() + 2);
    return true;
  }

  void end_command() {
    visit_(command_, depth_);
    if (base::lower_case(first_word(command_.words)) == "set") {
      const std::string setting = base::join(without_first(command_.words), " ");
      const std::size_t equals = setting.find('=');
      if (equals != std::string::npos && base::is_variable_name(setting.substr(0, equals)))
        visit_({.words = {base::lower_case(setting.substr(0, equals)) + setting.substr(equals)}}, depth_);
    }
    command_ = {};
    starts_with_keyword_ = false;
  }

  std::string_view rest_;
  int depth_;
  const CommandVisitor& visit_;
  SimpleCommand command_;
  std::size_t groups_ = 0;
  bool starts_with_keyword_ = false;
  /// Between the brackets of a `for`.
  bool is_in_set_ = false;
};

}  // namespace

void for_each_cmd_command(std::string_view script, int depth, const CommandVisitor& visit) {
  // cmd.exe drops a carriage return wherever it stands.
  CmdReader(base::replace_all(script, "\r", ""), depth, visit).read();
}

}  // namespace server
