#include "server/safety/destructive.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/strings.hpp"
#include "server/limits.hpp"
#include "server/safety/hazards.hpp"
#include "server/safety/simple_commands.hpp"

namespace server {
namespace {

/// Programs that run the rest of their words.
struct Wrapper {
  std::string_view names;
  /// The options whose value is the next word.
  std::string_view valued_options;
  /// How many words come between the options and the command.
  std::size_t operands = 0;
  /// Whether a shell reads the words again.
  bool as_script = false;
};

constexpr std::array wrappers{
    Wrapper{"! { if then elif else while until do coproc and or not begin nohup setsid builtin command "
            "busybox noglob",
            ""},
    Wrapper{"function", "", 1},
    Wrapper{"sudo doas pkexec", "-u -g -p -C -D -R -T -U -r -t --user --group --prompt --chdir --chroot"},
    Wrapper{"env", "-u -C --unset --chdir"},
    Wrapper{"xargs", "-I -n -d -L -P -s -E -a --max-args --max-procs --delimiter --arg-file"},
    Wrapper{"nice ionice", "-n -c --adjustment --class"},
    Wrapper{"stdbuf", "-i -o -e"},
    Wrapper{"time", "-f -o --format --output"},
    Wrapper{"exec", "-a"},
    Wrapper{"timeout", "-s -k --signal --kill-after", 1},
    Wrapper{"chroot taskset chrt flock", "-w", 1},
    Wrapper{"eval trap watch parallel", "-n -j --interval --jobs", 0, true},
    Wrapper{"ssh", "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w", 1, true},
};

std::string_view program_name(std::string_view word) {
  return word.substr(word.rfind('/') + 1);
}

bool is_assignment(std::string_view word) {
  const auto end =
      std::ranges::find_if_not(word, [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '+'; });
  return end != word.begin() && end != word.end() && *end == '=';
}

Words without_first(Words words, std::size_t count) {
  return words.subspan(std::min(count, words.size()));
}

Words without_options(Words words, std::string_view valued_options) {
  while (!words.empty() && words.front().starts_with('-')) {
    const std::string& option = words.front();
    const bool in_cluster =
        !option.starts_with("--") && option.size() == 3 && !among(option.substr(0, 2), valued_options);
    words = without_first(
        words, among(in_cluster ? std::string{'-', option.back()} : option, valued_options) ? 2 : 1);
  }
  return words;
}

/// Keeps the first hazard that it comes upon.
class Judge {
 public:
  void script(std::string_view text, int depth) {
    for_each_command(text, depth, [this](const SimpleCommand& simple, int level) {
      for (const auto& path : simple.outputs) note(output_hazard(path));
      command(simple.words, simple.input, level);
    });
  }

  Hazard found;

 private:
  void note(Hazard hazard) {
    if (!found) found = hazard;
  }

  void command(Words words, std::string_view input, int depth) {
    if (depth > limits::command_nesting) throw TooComplex{};
    while (!words.empty() && is_assignment(words.front())) words = words.subspan(1);
    if (words.empty() || found) return;
    const auto program = program_name(words.front());
    const Words arguments = words.subspan(1);
    const std::string_view first = arguments.empty() ? std::string_view() : arguments.front();

    if (program == "command" && among(first, "-v -V")) return;
    if (program == "env" && first == "-S") return script(base::join(arguments.subspan(1), " "), depth + 1);
    if (among(program, "sh bash zsh dash ksh ash fish pwsh su runuser"))
      return shell(arguments, input, depth + 1);
    if (program == "find") find_actions(arguments, depth + 1);

    const auto* wrapper =
        std::ranges::find_if(wrappers, [&](const Wrapper& w) { return among(program, w.names); });
    if (wrapper == wrappers.end()) return note(program_hazard(program, arguments));
    Words inner = without_first(without_options(arguments, wrapper->valued_options), wrapper->operands);
    if (program == "flock" && !inner.empty() && inner.front() == "-c") return shell(inner, input, depth + 1);
    inner = without_options(inner, wrapper->valued_options);
    if (!wrapper->as_script) return command(inner, input, depth + 1);
    script(inner.empty() ? std::string(input) : base::join(inner, " "), depth + 1);
  }

  /// A shell runs the text after -c, or else what it is fed.
  void shell(Words arguments, std::string_view input, int depth) {
    const auto option = std::ranges::find_if(arguments, [](const std::string& word) {
      return among(word, "--command -Command") ||
             (word.starts_with('-') && !word.starts_with("--") && word.find('c') != std::string::npos);
    });
    if (option == arguments.end()) return script(input, depth);
    const Words text = without_options(Words(option + 1, arguments.end()), "-o");
    if (!text.empty()) script(text.front(), depth);
  }

  void find_actions(Words arguments, int depth) {
    for (auto word = arguments.begin(); word != arguments.end();) {
      if (!among(*word++, "-exec -execdir -ok -okdir")) continue;
      const Words action(word,
                         std::find_if(word, arguments.end(), [](const auto& w) { return among(w, "; +"); }));
      // Here even a plain rm goes through the whole tree.
      if (!action.empty() && program_name(action.front()) == "rm") note("recursive or forced removal");
      command(action, {}, depth);
      word += std::ssize(action);
    }
  }
};

}  // namespace

Hazard find_hazard(std::string_view script) {
  Judge judge;
  try {
    judge.script(script, 0);
  } catch (const TooComplex&) {
    return judge.found.value_or("too complex to judge");
  }
  return judge.found;
}

}  // namespace server
