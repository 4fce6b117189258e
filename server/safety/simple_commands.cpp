#include "server/safety/simple_commands.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "server/limits.hpp"
#include "server/safety/cmd_reader.hpp"
#include "server/safety/powershell_reader.hpp"
#include "server/safety/words.hpp"
#include "shell_registry/syntax/lexer.hpp"

namespace server {
namespace {

/// `case WORD`, but not `echo case WORD`.
bool starts_case(Words words) {
  const auto is_keyword = [](const std::string& word) {
    return among(word, "! { if then elif else while until do time");
  };
  return words.size() >= 2 && words[words.size() - 2] == "case" &&
         std::ranges::all_of(words.first(words.size() - 2), is_keyword);
}

/// Reads one list of commands off the front of `rest`. A substitution gets a reader of its own.
class ListReader final : shell_registry::Lexer {
 public:
  /// `closer` ends the list; without one, it runs to the end of the text.
  ListReader(std::string_view& rest, int depth, const CommandVisitor& visit, std::optional<char> closer = {})
      : Lexer(rest), depth_(depth), visit_(visit), closer_(closer) {
    if (depth > limits::command_nesting) throw TooComplex{};
  }

  void read_list() {
    while (!rest_.empty() && !at_closer()) read_token();
    end_command();
    skip(1);
  }

 private:
  struct Heredoc {
    std::string delimiter;
    bool expands;
    SimpleCommand reader;
  };

  [[nodiscard]] bool at_closer() const {
    return rest_.front() == closer_ && (closer_ == '`' || (subshells_ == 0 && !in_case_pattern_));
  }
  [[nodiscard]] ListReader nested(std::optional<char> closer = {}) const {
    return {rest_, depth_ + 1, visit_, closer};
  }

  void read_token() {
    if (take(" ") || take("\t") || take("\r") || take("\\\n")) return;
    if (at_any("#")) return skip(rest_.find('\n'));
    if (take("<(") || take(">(")) return nested(')').read_list();
    if (take("((")) return nested().enclosed('(', ')', 2);
    if (at_any("<>") || rest_.starts_with("&>")) return read_redirection();
    if (!at_any(";&|()\n")) return read_argument();
    if (take_function_parentheses()) return command_.words.clear();

    end_command();
    if (take(";;") || take(";&")) {
      in_case_pattern_ = true;
    } else if (take("\n")) {
      for (auto& heredoc : std::exchange(heredocs_, {})) read_heredoc(heredoc);
      heredocs_with_reader_ = 0;
    } else if (take("||")) {
      command_.piped = false;
    } else if (take("|")) {
      command_.piped = true;
    } else if (take(")")) {
      if (!std::exchange(in_case_pattern_, false) && subshells_ > 0) --subshells_;
    } else {
      if (at_any("(") && !in_case_pattern_) ++subshells_;
      skip(1);
    }
  }

  /// The `()` of a definition, which makes the word before it a name and no command.
  bool take_function_parentheses() {
    if (!at_any("(") || command_.words.empty()) return false;
    const auto next = rest_.find_first_not_of(" \t", 1);
    if (next == std::string_view::npos || rest_[next] != ')') return false;
    skip(next + 1);
    command_.words.pop_back();
    visit_(command_, depth_);
    return true;
  }

  void read_argument() {
    std::string word = read_word();
    const bool is_descriptor = at_any("<>") && (word.find_first_not_of("0123456789") == std::string::npos ||
                                                (word.starts_with('{') && word.ends_with('}')));
    if (word.ends_with('=') && take("(")) nested().enclosed('(', ')');  // An array's elements.
    if (in_case_pattern_) {
      in_case_pattern_ = word != "esac";
    } else if (!is_descriptor) {
      in_case_pattern_ = word == "in" && starts_case(command_.words);
      command_.words.push_back(std::move(word));
      check_size();
    }
  }

  void read_redirection() {
    const bool here_string = take("<<<");
    const bool heredoc = !here_string && (take("<<-") || take("<<"));
    const bool writes = !here_string && !heredoc && !at_any("<");
    while (at_any("<>&|")) skip(1);
    while (at_any(" \t")) skip(1);
    const auto before = rest_;
    std::string word = read_word();
    if (heredoc) {
      const auto written = before.substr(0, before.size() - rest_.size());
      heredocs_.push_back({.delimiter = word, .expands = written == word});
    }
    if (here_string) command_.input = word;
    if (writes) command_.outputs.push_back(std::move(word));
    check_size();
  }

  std::string read_word() {
    std::string word;
    while (!rest_.empty() && !at_any(" \t\r\n;&|()<>") && rest_.front() != closer_) {
      command_.has_glob |= at_any(glob_characters);
      word_part(&word);
    }
    return word;
  }

  [[nodiscard]] bool at_braced_variable() const {
    if (!rest_.starts_with("${")) return false;
    const std::string_view name = rest_.substr(2);
    const auto* end = std::ranges::find_if_not(name, base::is_name_part);
    return end != name.end() && *end == '}';
  }

  bool expansion() override {
    if (at_braced_variable()) return false;
    if (take("$((")) {
      nested().enclosed('(', ')', 2);
    } else if (take("${")) {
      nested().enclosed('{', '}');
    } else if (take("$(")) {
      nested(')').read_list();
    } else if (take("`")) {
      nested('`').read_list();
    } else {
      return false;
    }
    return true;
  }

  void read_heredoc(Heredoc& heredoc) {
    std::string& body = heredoc.reader.input;
    while (!rest_.empty()) {
      const auto line = base::take_until(rest_, '\n');
      if (base::trim(line) == heredoc.delimiter) break;
      body.append(line).append("\n");
    }
    visit_(heredoc.reader, depth_);
    if (!heredoc.expands) return;
    std::string_view text = body;
    ListReader expansions(text, depth_ + 1, visit_);
    while (!text.empty()) expansions.expanding_part();
  }

  void check_size() const {
    if (command_.words.size() + command_.outputs.size() + heredocs_.size() > limits::command_words)
      throw TooComplex{};
  }

  void end_command() {
    visit_(command_, depth_);
    // The command after a pipe may be on a later line, or in parentheses.
    const bool awaits_reader = command_.piped && command_.words.empty();
    // A here-document's text starts on the next line, so its command is visited again from there.
    if (std::exchange(heredocs_with_reader_, heredocs_.size()) < heredocs_.size()) {
      heredocs_.back().reader = std::move(command_);
    }
    command_ = {.piped = awaits_reader};
  }

  int depth_;
  const CommandVisitor& visit_;
  std::optional<char> closer_;
  SimpleCommand command_;
  std::vector<Heredoc> heredocs_;
  std::size_t heredocs_with_reader_ = 0;
  int subshells_ = 0;
  bool in_case_pattern_ = false;
};

}  // namespace

std::span<const Syntax> syntaxes_on(base::System system) {
  static constexpr std::array all{Syntax::powershell, Syntax::cmd, Syntax::posix};
  return std::span(all).last(system == base::System::windows ? all.size() : 1);
}

void for_each_command(std::string_view script, int depth, const CommandVisitor& visit, Syntax syntax) {
  if (syntax == Syntax::powershell) return for_each_powershell_command(script, depth, visit);
  if (syntax == Syntax::cmd) return for_each_cmd_command(script, depth, visit);
  ListReader(script, depth, visit).read_list();
}

}  // namespace server
