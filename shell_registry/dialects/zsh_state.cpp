#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "shell_registry/dialects/bourne_state.hpp"

namespace shell_registry {
namespace {

/// zsh takes quadratic time to parse a command of many words.
constexpr std::size_t max_words_a_line = 500;

/// Takes a word off the front of a listing, with the space after it. zsh lists the byte 28 as `\C-\`, which
/// it can't read back, so that is mended.
void copy_word(std::string_view& listing, std::string& text) {
  constexpr std::string_view byte_28 = R"(\C-\)";
  enum { outside, plain, escaping } quotes = outside;
  while (!listing.empty()) {
    std::string_view part = listing.substr(0, listing.front() == '\\' && quotes != plain ? 2 : 1);
    if (quotes == escaping && listing.starts_with(byte_28)) {
      part = byte_28;
    } else if (quotes == outside && listing.starts_with("$'")) {
      part = "$'";
      quotes = escaping;
    } else if (part == "'") {
      quotes = quotes == outside ? plain : outside;
    }
    text += part == byte_28 ? R"(\034)" : part;
    listing.remove_prefix(part.size());
    if (quotes == outside && part == " ") return;
  }
}

std::string take_words(std::string_view& listing, std::size_t count = std::string_view::npos) {
  std::string text;
  for (; count > 0 && !listing.empty(); --count) copy_word(listing, text);
  return text;
}

/// An error such as a read-only variable would end the whole file, but for `eval`.
std::string guarded(std::string_view code) {
  return "builtin eval " + base::single_quoted(code) + "\n";
}

bool is_long_array(std::string_view statement) {
  return statement.size() > max_words_a_line && statement.substr(statement.find('=') + 1).starts_with("( ") &&
         statement.ends_with(" )");
}

std::string define_long_array(std::string_view statement) {
  const std::size_t equals = statement.find('=');
  std::string_view items = statement.substr(equals + 3);
  items.remove_suffix(1);
  const bool has_keys = items.starts_with('[');
  std::string text = has_keys ? "builtin typeset -gA __sr_items\n" : "";
  while (!items.empty()) text += "__sr_items+=( " + take_words(items, max_words_a_line) + ")\n";
  return text + guarded(std::string(statement.substr(0, equals)) + R"(=( "${(@kv)__sr_items}" ))") +
         "builtin unset __sr_items\n";
}

/// One loop evaluates the statements, which makes the text a third shorter than `guarded` would.
std::string define_variables(const Declarations& variables) {
  constexpr std::string_view begin = "for __sr_code in";
  constexpr std::string_view end = "; do builtin eval $__sr_code; done\n";
  std::string text(begin);
  std::string arrays;
  std::size_t count = 0;
  for (auto [name, statement] : variables) {
    if (is_long_array(statement)) {
      arrays += define_long_array(statement);
      continue;
    }
    text += ' ' + base::single_quoted(take_words(statement));
    if (++count % max_words_a_line == 0) text.append(end).append(begin);
  }
  text.append(end).append(arrays);
  return text;
}

std::string define_functions(const Declarations& functions) {
  // The functions of one file are defined together, since zsh parses the start of the file each time, and
  // that may be all of it.
  std::map<std::string_view, std::vector<std::string_view>> by_origin;
  for (auto [name, function] : functions) {
    const std::string_view origin = base::take_until(function, '\n');
    by_origin[origin].push_back(function);
  }
  std::string text;
  for (const auto& [origin, definitions] : by_origin) {
    for (std::span rest(definitions); !rest.empty();) {
      const std::size_t count = std::min(rest.size(), max_words_a_line);
      text += "__sr_definitions=(\n";
      for (const std::string_view definition : rest.first(count))
        text += base::single_quoted(definition) + '\n';
      text += ")\n" + guarded("__sr_define " + std::string(origin));
      rest = rest.subspan(count);
    }
  }
  return text;
}

class ZshState final : public BourneState {
 public:
  ZshState() : BourneState("COLUMNS HISTFILE LINES PS1 PWD TTY _ zshexit_functions") {}

  [[nodiscard]] bool saves_all_state() const override { return true; }

  [[nodiscard]] std::string restore_state(const StateChange& change) const override {
    std::string text =
        R"(\builtin emulate -R zsh +o aliases; \builtin unalias -m '*'; \builtin unalias -sm '*')"
        "\n";
    for (const std::string_view name : change.variables.remove)
      text += guarded("builtin unset " + base::single_quoted(name));
    text += define_variables(change.variables.set);
    for (const std::string_view name : change.functions.remove)
      text.append("builtin unfunction -- ").append(name) += '\n';
    text += define_functions(change.functions.set);
    for (auto [name, statement] : change.aliases) text += guarded("builtin " + take_words(statement));
    return text.append(guarded(lines_of(change.options)));
  }

  [[nodiscard]] Declarations functions(const ShellState& state) const override {
    return split_functions(state, " () {");
  }

  [[nodiscard]] bool is_own_option(std::string_view name) const override {
    // The script keeps `errexit` in `csh_junkie_history`.
    return base::among(name,
                       "option:cshjunkiehistory option:errexit option:errreturn option:localoptions "
                       "option:monitor option:pipefail "
                       "option:unset option:verbose option:xtrace");
  }

  /// `origin` is the quoted arguments of `__sr_define`, and gets a first line that `restore_state` takes off.
  [[nodiscard]] std::string define_at(std::string_view origin, std::string_view function) const override {
    return std::string(origin).append("\n").append(function);
  }

  [[nodiscard]] bool needs_origin(std::string_view function) const override {
    return base::contains_any(function, {"%x", "functions_source", "funcsourcetrace"});
  }
};

}  // namespace

const StateFormat& zsh_state() {
  static const ZshState format;
  return format;
}

}  // namespace shell_registry
