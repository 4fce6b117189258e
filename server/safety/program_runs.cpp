#include "server/safety/program_runs.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "server/limits.hpp"
#include "server/safety/windows_names.hpp"
#include "server/safety/windows_wrappers.hpp"
#include "server/safety/wrappers.hpp"
#include "shell_registry/syntax/statements.hpp"

namespace server {
namespace {

/// Wrappers, unknown options and variables multiply the readings of a command. To keep the time linear, all
/// of them share a budget: so many times the script's size, and a little more.
constexpr std::size_t readings = 16;
constexpr std::size_t spare_bytes = 256 << 10;

/// Many runners take a whole script in place of a program, as in `sops exec-env a.env 'make deploy'`.
bool is_script(std::string_view program) {
  return base::has_any(program, " \t\n;&|");
}

/// The command as the package's program gets it: `prisma generate` for `prisma@6 generate` or `ruff==0.9`.
std::vector<std::string> without_package_version(std::string_view runner, Words command) {
  std::vector<std::string> words(command.begin(), command.end());
  std::string& name = words.front();
  if (is_script(name)) return words;
  // `hatch run ENVIRONMENT:PROGRAM` and `nix run FLAKE#PROGRAM`.
  if (among(runner, "hatch nix")) name.erase(0, name.find_last_of(":#") + 1);
  name.erase(std::min({name.find_first_of("@[", 1), name.find("=="), name.find(">="), name.size()}));
  // npm and nix take the first `--` for themselves, wherever it stands.
  const auto dashes = std::ranges::find(words, "--");
  if (among(runner, "npm nix") && dashes != words.end()) words.erase(dashes);
  return words;
}

// NOLINTBEGIN(misc-no-recursion): wrappers nest, and `Place::depth` bounds that
class ProgramFinder {
 public:
  /// What a command has from the wrappers and the pipe before it.
  struct Place {
    int depth = 0;
    std::string_view input;
    bool on_listed_files = false;
    bool has_glob = false;
    const SimpleCommand* written = nullptr;
    Syntax syntax = Syntax::posix;
  };

  ProgramFinder(const ScriptVisitor& visitor, std::size_t script_bytes, base::System system)
      : visitor_(visitor), system_(system), bytes_left_(spare_bytes + readings * script_bytes) {}

  void script(std::string_view text, const Place& outer, Syntax syntax = Syntax::posix) {
    spend(text.size());
    std::string printed;
    for_each_command(
        text, outer.depth,
        [&](const SimpleCommand& simple, int depth) {
          if (visitor_.on_output) std::ranges::for_each(simple.outputs, std::cref(visitor_.on_output));
          if (simple.words.empty()) return;
          const Place place{depth,
                            simple.piped && simple.input.empty() ? printed : simple.input,
                            outer.on_listed_files,
                            simple.has_glob,
                            outer.written ? outer.written : &simple,
                            syntax};
          command(simple.words, place);
          command_with_values(simple.words, place);
          note_variables(simple);
          const bool prints_words =
              among(simple.words.front(), "echo printf") ||
              (on_windows() && among(base::lower_case(simple.words.front()), "echo write-output"));
          printed = prints_words ? base::join(without_options(without_first(simple.words)), " ") : "";
        },
        syntax);
  }

 private:
  void spend(std::size_t bytes) {
    if (bytes > bytes_left_) throw TooComplex{};
    bytes_left_ -= bytes;
  }

  void command(Words words, Place place) {
    if (place.depth++ > limits::command_nesting) throw TooComplex{};
    spend(place.input.size());
    for (const std::string& word : words) spend(word.size() + 1);
    while (shell_registry::is_assignment(first_word(words)) || first_word(words) == "-")
      words = without_first(words);
    if (words.empty()) return;
    if (is_script(words.front())) script(base::join(words, " "), place, place.syntax);

    // PowerShell's commands, and files on macOS, are found in any letter case.
    const std::string program =
        on_windows() ? windows_program_name(words.front()) : base::lower_case(program_name(words.front()));
    const Words arguments = without_first(words);
    visitor_.on_run({program, arguments, place.input, place.on_listed_files, place.has_glob, *place.written});
    if (on_windows()) windows_command(program, words, place);

    const Wrapped wrapped = unwrap(program, arguments, place.input);
    place.on_listed_files |= wrapped.on_listed_files;
    for (const Words inner : wrapped.commands) command(inner, place);
    for (const Words inner : wrapped.package_commands)
      command(without_package_version(program, inner), place);
    for (const Words inner : wrapped.scripts_in_words) script(base::join(inner, " "), place);
    for (const std::string& text : wrapped.scripts) script(text, place);
  }

  [[nodiscard]] bool on_windows() const { return system_ == base::System::windows; }

  void windows_command(std::string_view program, Words words, const Place& place) {
    const std::vector<std::string> canonical = canonical_windows_command(words);
    // A cmdlet gets its files from a pipe, or one at a time as `$_`.
    const bool on_listed_files = place.on_listed_files || place.written->piped || has_prefix(words, "$_");
    visitor_.on_run({canonical.front(), without_first(canonical), place.input, on_listed_files,
                     place.has_glob, *place.written, true});

    const WindowsWrapped wrapped = unwrap_on_windows(program, without_first(words), place.input);
    for (const Words inner : wrapped.commands) command(inner, place);
    for (const auto& [syntax, text] : wrapped.scripts) script(text, place, syntax);
  }

  /// Notes `NAME=VALUE`, and takes a loop's variable for the glob that it goes through.
  void note_variables(const SimpleCommand& simple) {
    Words words = simple.words;
    while (among(first_word(words), "{ then else do export local declare typeset readonly"))
      words = without_options(without_first(words));
    if (first_word(words) == "for" && simple.has_glob && words.size() > 3) {
      const auto glob = std::ranges::find_if(words, is_glob);
      if (glob != words.end()) variables_[words[1]] = *glob;
    }
    for (; shell_registry::is_assignment(first_word(words)); words = without_first(words)) {
      std::string_view value = words.front();
      const std::string name(base::take_until(value, '='));
      variables_[name] = value;
    }
  }

  [[nodiscard]] const std::string* value_of(std::string_view word) const {
    if (!word.starts_with('$')) return nullptr;
    const bool braced = word.starts_with("${") && word.ends_with('}');
    const auto found = variables_.find(braced ? word.substr(2, word.size() - 3) : word.substr(1));
    return found == variables_.end() ? nullptr : &found->second;
  }

  void command_with_values(Words written, Place place) {
    if (std::ranges::none_of(written, [&](const std::string& word) { return value_of(word); })) return;
    std::vector<std::string> words;
    for (const std::string& word : written) {
      const std::string* value = value_of(word);
      const std::string& text = value != nullptr ? *value : word;
      spend(text.size());
      place.has_glob |= value != nullptr && is_glob(text);
      // It is not known here whether the variable was in quotes. So guess: split a value that starts with a
      // dash, like a list of options, and keep any other whole.
      if (value != nullptr && text.starts_with('-')) {
        for (const std::string_view option : split_words(text)) words.emplace_back(option);
      } else {
        words.push_back(text);
      }
      if (words.size() > limits::command_words) throw TooComplex{};
    }
    command(words, place);
  }

  const ScriptVisitor& visitor_;
  base::System system_;
  std::size_t bytes_left_;
  std::map<std::string, std::string, std::less<>> variables_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

void visit_programs(std::string_view script, const ScriptVisitor& visitor, base::System system) {
  for (const Syntax syntax : syntaxes_on(system))
    ProgramFinder(visitor, script.size(), system).script(script, {}, syntax);
}

}  // namespace server
