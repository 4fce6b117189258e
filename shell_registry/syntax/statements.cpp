#include "shell_registry/syntax/statements.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "shell_registry/syntax/lexer.hpp"

namespace shell_registry {
namespace {

constexpr int max_nesting = 100;
constexpr std::string_view word_ends = " \t\n;&|()<>";

struct GiveUp {
  Remainder::Kind kind;
};

// NOLINTBEGIN(misc-no-recursion): the grammar is recursive, and `Nested` bounds the depth
class StatementReader final : Lexer {
 public:
  explicit StatementReader(std::string_view& script) : Lexer(script) {}

  Remainder read(const std::function<void(const Statement&)>& visit) {
    for (skip_lines(); !rest_.empty(); skip_lines()) {
      const std::string_view start = rest_;
      try {
        statement();
      } catch (const GiveUp& reason) {
        return {reason.kind, start};
      }
      visit(found_);
    }
    return {};
  }

 private:
  using Place = std::string_view::iterator;
  struct HereDocument {
    std::string delimiter;
    bool quoted;
    bool indented;
  };
  struct Nested {
    explicit Nested(int& count) : depth(++count) {
      if (depth > max_nesting) throw GiveUp{Remainder::Kind::unreadable};
    }
    ~Nested() { --depth; }
    int& depth;
  };

  // Commands.

  void statement() {
    found_ = {};
    const Place begin = rest_.begin();
    while (and_or(found_.pipelines) && !at_line_end()) {
    }
    require(at_line_end());
    found_.text = {begin, last_end_};
    if (!line_break() && !pending_.empty()) throw GiveUp{Remainder::Kind::in_here_document};
  }

  void list(bool may_be_empty = false) {
    skip_lines();
    require(may_be_empty || !at_list_end());
    std::vector<Pipeline> pipelines;
    while (!at_list_end()) {
      require(and_or(pipelines) || at_line_end() || at_list_end());
      skip_lines();
    }
    pipeline_.lists.push_back(std::move(pipelines));
  }

  /// True if `;` or `&` ends it.
  bool and_or(std::vector<Pipeline>& pipelines) {
    using enum Pipeline::Condition;
    const std::size_t first = pipelines.size();
    pipelines.push_back(pipeline(none));
    for (bool success_only = false; (success_only = symbol("&&")) || symbol("||");) {
      skip_lines();
      pipelines.push_back(pipeline(success_only ? success : failure));
    }
    if (at_list_end()) return false;
    if (!symbol("&")) return symbol(";");
    // zsh's `&!` would read as a negation of the next command.
    require(!at_any("!"));
    for (Pipeline& each : std::span(pipelines).subspan(first)) each.background = true;
    return true;
  }

  Pipeline pipeline(Pipeline::Condition condition) {
    Pipeline outer = std::exchange(pipeline_, {.condition = condition});
    skip_blanks();
    const Place begin = rest_.begin();
    for (;; skip_lines()) {
      while (keyword("!") || keyword("time")) keyword("-p");
      command();
      skip_blanks();
      if (rest_.starts_with("||") || !(symbol("|&") || symbol("|"))) break;
      pipeline_.piped = true;
    }
    pipeline_.text = {begin, last_end_};
    return std::exchange(pipeline_, std::move(outer));
  }

  /// Reads code that runs in another process or at another time, and so is no part of the pipeline.
  void apart(const auto& read) {
    Pipeline outer = std::exchange(pipeline_, {});
    const std::size_t functions = found_.functions.size();
    read();
    found_.functions.resize(functions);
    pipeline_ = std::move(outer);
  }

  void command() {
    const Nested nested(depth_);
    require(!at_list_end());
    if (!compound_command()) return simple_command();
    while (redirection()) {
    }
  }

  bool compound_command() {
    skip_blanks();
    const Place begin = rest_.begin();
    if (symbol("((")) {
      arithmetic();
    } else if (symbol("(")) {
      pipeline_.forks = true;
      apart([this] { list(); });
      require(symbol(")"));
    } else if (keyword("{")) {
      list_until("}");
    } else if (keyword("if")) {
      if_clause();
    } else if (keyword("while") || keyword("until")) {
      pipeline_.loops = true;
      list_until("do");
      list_until("done");
    } else if (keyword("for") || keyword("select")) {
      for_clause();
    } else if (keyword("case")) {
      case_clause();
    } else if (keyword("[[")) {
      condition();
    } else if (keyword("function")) {
      require(!word().empty());
      if (symbol("(")) require(symbol(")"));
      function_body(begin);
    } else {
      return false;
    }
    return true;
  }

  void list_until(std::string_view closer) {
    list();
    require(keyword(closer));
  }

  void if_clause() {
    do {
      list_until("then");
      list();
    } while (keyword("elif"));
    if (keyword("else")) list();
    require(keyword("fi"));
  }

  void for_clause() {
    pipeline_.assigns = pipeline_.loops = true;
    if (symbol("((")) {
      arithmetic();
    } else {
      require(!word().empty());
      skip_lines();
      if (keyword("in")) words();
    }
    symbol(";");
    skip_lines();
    require(keyword("do"));
    list_until("done");
  }

  void case_clause() {
    require(!word().empty());
    skip_lines();
    require(keyword("in"));
    for (skip_lines(); !keyword("esac"); skip_lines()) {
      symbol("(");
      do {
        require(!word().empty());
      } while (symbol("|"));
      require(symbol(")"));
      list(true);
      require(symbol(";;&") || symbol(";;") || symbol(";&") || at_keyword("esac"));
    }
  }

  void condition() {
    for (skip_lines(); !keyword("]]"); skip_lines()) {
      const std::string_view next = word();
      // The operands of these operators are arithmetic, and so may assign, as in `i++ -lt 3`.
      pipeline_.assigns |= !next.empty() && base::among(next, "-eq -ge -gt -le -lt -ne");
      if (!next.empty()) continue;
      require(!rest_.empty());
      // A # straight after an operator is in a regular expression, and starts no comment.
      skip(rest_.substr(1).starts_with('#') ? 2 : 1);
    }
  }

  /// `begin` is where the definition starts.
  void function_body(Place begin) {
    pipeline_.defines_function = true;
    skip_lines();
    const Nested nested(depth_);
    apart([this] {
      require(compound_command());
      while (redirection()) {
      }
    });
    found_.functions.emplace_back(begin, last_end_);
  }

  void simple_command() {
    bool empty = true;
    bool assigns = false;
    std::string_view program;
    for (;; empty = false) {
      if (redirection()) continue;
      const std::string_view next = word();
      if (next.empty()) break;
      if (!program.empty()) {
        if (base::among(program, "builtin command nocorrect noglob -p --")) program = next;
      } else if (is_assignment(next)) {
        assigns = true;
      } else if (empty && symbol("(")) {
        require(symbol(")"));
        return function_body(next.begin());
      } else {
        program = next;
        if (substitutions_ == 0) found_.programs.push_back(next);
      }
    }
    require(!empty);
    // In sh, assignments before `:` last.
    pipeline_.assigns |= assigns && (program.empty() || program == ":");
    if (!program.empty()) pipeline_.programs.push_back(program);
  }

  bool redirection() {
    skip_blanks();
    const std::string_view sign = rest_.substr(std::min(rest_.find_first_not_of("0123456789"), rest_.size()));
    if (sign.starts_with("<(") || sign.starts_with(">(")) return false;
    for (const std::string_view known :
         {"<<<", "<<-", "<<", "<>", "<&", "<", ">>", ">|", ">&", ">", "&>>", "&>"}) {
      if (!sign.starts_with(known)) continue;
      rest_ = sign.substr(known.size());
      const std::string_view target = word();
      require(!target.empty());
      if (known == "<<" || known == "<<-") expect_here_document(target, known == "<<-");
      return true;
    }
    return false;
  }

  // Here-documents.

  void expect_here_document(std::string_view written, bool indented) {
    const bool escaped = written.starts_with('\\');
    const bool enclosed =
        (written.starts_with('\'') || written.starts_with('"')) && written.ends_with(written[0]);
    const std::string_view delimiter =
        written.substr(escaped || enclosed ? 1 : 0, enclosed ? written.size() - 2 : written.size());
    require(delimiter.find_first_of("'\"\\`$") == std::string_view::npos);
    pending_.push_back({std::string(delimiter), escaped || enclosed, indented});
  }

  void skip_body(const HereDocument& document) {
    for (bool continued = false;;) {
      if (rest_.empty()) throw GiveUp{Remainder::Kind::in_here_document};
      std::string_view line = rest_.substr(0, rest_.find('\n'));
      skip(line.size() + 1);
      if (document.indented) line.remove_prefix(std::min(line.find_first_not_of('\t'), line.size()));
      const bool like_end = line.starts_with(document.delimiter);
      if (like_end && !continued && line.size() == document.delimiter.size()) return;
      // Whether such a line ends the document depends on the version of bash.
      if (like_end && (continued || (substitutions_ > 0 && line.find(')') != std::string_view::npos)))
        throw GiveUp{Remainder::Kind::unreadable};
      const std::size_t backslashes = line.size() - (line.find_last_not_of('\\') + 1);
      continued = !document.quoted && backslashes % 2 == 1;
    }
  }

  // Words.

  void words() {
    while (!word().empty()) {
    }
  }

  /// Empty if none starts here.
  std::string_view word() {
    skip_blanks();
    const Place begin = rest_.begin();
    for (char previous = 0; !rest_.empty();) {
      const char next = rest_[0];
      if (take("<(") || take(">(")) {
        substitution();
      } else if (previous == '=' && next == '(' && is_assignment({begin, rest_.begin()}) && take("(")) {
        array();
      } else if (std::string_view("?*+@!").find(previous) != std::string_view::npos && take("(")) {
        found_.has_pattern_list = true;
        enclosed('(', ')');
      } else if (at_any(word_ends)) {
        break;
      } else {
        word_part();
      }
      previous = next;
    }
    if (rest_.begin() != begin) last_end_ = rest_.begin();
    return {begin, rest_.begin()};
  }

  bool expansion() override {
    const Nested nested(depth_);
    if (take("$((")) {
      arithmetic();
    } else if (take("$(")) {
      substitution();
    } else if (take("${")) {
      parameter();
    } else if (take("$[")) {
      pipeline_.assigns = true;
      enclosed('[', ']');
    } else if (take("`")) {
      pipeline_.forks = true;
      while (goes_on() && !take("`")) skip(at_any("\\") ? 2 : 1);
    } else {
      return false;
    }
    return true;
  }

  void on_unfinished() override { throw GiveUp{Remainder::Kind::unfinished}; }

  void arithmetic() {
    pipeline_.assigns = true;
    enclosed('(', ')');
    // Without a second `)`, the `((` has opened a subshell within a subshell, which is not read here.
    require(take(")"));
    last_end_ = rest_.begin();
  }

  void parameter() {
    // bash 5.3 runs commands in `${ ...; }`.
    require(rest_.find_first_of(" \t\n|") != 0);
    while (!take("}")) {
      pipeline_.assigns |= rest_.starts_with('=') || rest_.starts_with("++") || rest_.starts_with("--");
      word_part();
    }
  }

  void substitution() {
    auto outer = std::exchange(pending_, {});
    pipeline_.forks = true;
    ++substitutions_;
    apart([this] { list(true); });
    require(symbol(")") && pending_.empty());
    --substitutions_;
    pending_ = std::move(outer);
  }

  void array() {
    const Nested nested(depth_);
    for (skip_lines(); !symbol(")"); skip_lines()) require(!word().empty());
  }

  // Tokens.

  void skip_blanks() {
    while (take(" ") || take("\t") || take("\\\n")) {
    }
    if (at_any("#")) skip(rest_.find('\n'));
  }

  bool line_break() {
    skip_blanks();
    if (!take("\n")) return false;
    for (const HereDocument& document : std::exchange(pending_, {})) skip_body(document);
    return true;
  }

  void skip_lines() {
    while (line_break()) {
    }
  }

  bool at_line_end() {
    skip_blanks();
    return rest_.empty() || rest_.starts_with('\n');
  }

  bool at_list_end() {
    skip_blanks();
    const auto closers = {"then", "elif", "else", "fi", "do", "done", "esac", "}"};
    return rest_.empty() || rest_.starts_with(')') || rest_.starts_with(";;") || rest_.starts_with(";&") ||
           std::ranges::any_of(closers, [this](const char* closer) { return at_keyword(closer); });
  }

  bool at_keyword(std::string_view name) {
    skip_blanks();
    return rest_.starts_with(name) &&
           (rest_.size() == name.size() || word_ends.find(rest_[name.size()]) != std::string_view::npos);
  }

  bool keyword(std::string_view name) { return at_keyword(name) && symbol(name); }

  bool symbol(std::string_view text) {
    skip_blanks();
    if (!take(text)) return false;
    last_end_ = rest_.begin();
    return true;
  }

  void require(bool met) const {
    if (!met) throw GiveUp{rest_.empty() ? Remainder::Kind::unfinished : Remainder::Kind::unreadable};
  }

  /// Just past the latest token.
  Place last_end_{};
  Statement found_;
  /// The innermost pipeline that is being read.
  Pipeline pipeline_;
  /// The here-documents whose bodies start after the next line break.
  std::vector<HereDocument> pending_;
  int depth_ = 0;
  int substitutions_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

bool is_assignment(std::string_view word) {
  const std::string_view after(std::ranges::find_if_not(word, base::is_name_part), word.end());
  return after.size() < word.size() &&
         (after.starts_with('=') || after.starts_with("+=") ||
          (after.starts_with('[') && after.find('=') != std::string_view::npos));
}

Remainder read_statements(std::string_view script, const std::function<void(const Statement&)>& visit) {
  return StatementReader(script).read(visit);
}

}  // namespace shell_registry
