#include "server/safety/wrappers.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/strings.hpp"
#include "server/limits.hpp"
#include "server/safety/simple_commands.hpp"
#include "shell_registry/syntax/statements.hpp"

namespace server {
namespace {

/// Programs and keywords that run the rest of their words.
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
            "busybox noglob nocorrect unbuffer chronic fakeroot valgrind setpriv caffeinate",
            ""},
    Wrapper{"function repeat", "", 1},
    Wrapper{"sudo doas pkexec run0",
            "-u -g -p -C -D -R -T -U -r -t --user --group --prompt --chdir --chroot --role --type"},
    Wrapper{"env", "-u -C -a --unset --chdir --argv0"},
    Wrapper{"xargs", "-I -n -d -L -P -s -E -a --max-args --max-procs --delimiter --arg-file"},
    Wrapper{"nice ionice", "-n -c --adjustment --class --classdata"},
    Wrapper{"stdbuf", "-i -o -e"},
    Wrapper{"time", "-f -o --format --output"},
    Wrapper{"exec", "-a"},
    Wrapper{"strace ltrace", "-e -o -p -s -u -E -P"},
    Wrapper{"unshare", "-R -w -S -G --root --wd"},
    Wrapper{"nsenter", "-t -S -G --target"},
    Wrapper{"runuser", "-u -g -G --user --group"},
    Wrapper{"timeout", "-s -k --signal --kill-after", 1},
    Wrapper{"chroot taskset chrt flock setarch", "-w -E --timeout", 1},
    Wrapper{"eval trap iex invoke-expression", "", 0, true},
    Wrapper{"watch parallel", "-n -j --interval --jobs", 0, true},
    Wrapper{"ssh", "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w", 1, true},
};

/// These run the text after -c.
constexpr std::string_view shell_programs =
    "sh bash zsh dash ksh mksh ash csh tcsh fish pwsh su sg script nix-shell";
constexpr std::string_view find_actions = "-exec -execdir -ok -okdir";

const Wrapper* wrapper_named(std::string_view program) {
  const auto* found =
      std::ranges::find_if(wrappers, [&](const Wrapper& w) { return among(program, w.names); });
  return found == wrappers.end() ? nullptr : found;
}

Words after_word(Words words, std::string_view word) {
  return without_first({std::ranges::find(words, word), words.end()});
}

/// The command in `uv run ...`, `docker exec NAME ...` and the like. None for any other program.
Words command_of_subcommand(std::string_view program, Words arguments) {
  Words rest = from_subcommand(program, arguments);
  if (among(program, "docker podman") && among(first_word(rest), "compose container"))
    rest = from_subcommand(program, without_first(rest));
  const std::string_view verb = first_word(rest);
  rest = without_first(rest);
  if (program == "npx") return without_options(arguments, "-p --package");
  if (verb == "run" && among(program, "uv poetry pipenv pdm conda"))
    return without_options(rest, "-n -p --name --python --project --with");
  if (verb != "exec") return {};
  if (among(program, "npm pnpm yarn bundle")) return without_options(rest, "-p --package");
  if (among(program, "kubectl oc")) return after_word(rest, "--");
  if (among(program, "docker podman docker-compose direnv"))
    return without_first(without_options(rest, "-e -u -w --env --env-file --user --workdir"));
  return {};
}

// NOLINTBEGIN(misc-no-recursion): wrappers nest, and `Place::depth` bounds that
class ProgramFinder {
 public:
  /// What a command has from the wrappers and the pipe before it.
  struct Place {
    int depth = 0;
    std::string_view input;
    bool on_listed_files = false;
  };

  explicit ProgramFinder(const ScriptVisitor& visitor) : visitor_(visitor) {}

  void script(std::string_view text, Place place) {
    std::string printed;
    for_each_command(text, place.depth, [&](const SimpleCommand& simple, int depth) {
      if (visitor_.on_output) std::ranges::for_each(simple.outputs, std::cref(visitor_.on_output));
      if (simple.words.empty()) return;
      command(simple.words,
              {depth, simple.piped && simple.input.empty() ? printed : simple.input, place.on_listed_files});
      const bool prints_words = among(simple.words.front(), "echo printf");
      printed = prints_words ? base::join(without_options(without_first(simple.words), ""), " ") : "";
    });
  }

 private:
  void command(Words words, Place place) {
    if (place.depth++ > limits::command_nesting) throw TooComplex{};
    while (shell_registry::is_assignment(first_word(words))) words = without_first(words);
    if (words.empty()) return;
    // PowerShell's commands, and files on macOS, are found in any letter case.
    const std::string program = base::lower_case(program_name(words.front()));
    const Words arguments = without_first(words);
    visitor_.on_run({program, arguments, place.input, place.on_listed_files});

    if (program == "command" && among(first_word(arguments), "-v -V -q")) return;
    if (program == "env" && env_split_string(arguments, place)) return;
    if (among(program, shell_programs) || (program == "runuser" && !has_option(arguments, "u", {"user"})))
      return shell(program, arguments, place);
    if (program == "find") return find(arguments, place.depth);
    const Wrapper* wrapper = wrapper_named(program);
    if (wrapper == nullptr) return command(command_of_subcommand(program, arguments), place);

    Words inner = without_first(without_options(arguments, wrapper->valued_options), wrapper->operands);
    if (program == "flock" && among(first_word(inner), "-c --command")) return shell(program, inner, place);
    inner = without_options(inner, wrapper->valued_options);
    place.on_listed_files |= among(program, "xargs parallel");
    if (!wrapper->as_script) return command(inner, place);
    script(inner.empty() ? std::string(place.input) : base::join(inner, " "), place);
  }

  /// `env -S TEXT` splits its text into words.
  bool env_split_string(Words arguments, Place place) {
    const Words options = arguments.first(arguments.size() - without_options(arguments, "-u -C").size());
    for (std::size_t at = 0; at < options.size(); ++at) {
      for (const std::string_view option : {"-S", "--split-string=", "--split-string"}) {
        if (!options[at].starts_with(option)) continue;
        script("env " + base::join(arguments.subspan(at), " ").substr(option.size()), place);
        return true;
      }
    }
    return false;
  }

  /// A shell runs the text after -c, or else what it is fed.
  void shell(std::string_view program, Words arguments, Place place) {
    const auto option = std::ranges::find_if(arguments, [](const std::string& word) {
      return among(word, "--command -Command --run") || word.starts_with("--command=") ||
             (word.starts_with('-') && !word.starts_with("--") && word.find('c') != std::string::npos);
    });
    if (option == arguments.end()) return script(place.input, place);
    if (const auto equals = option->find('='); equals != std::string::npos)
      return script(std::string_view(*option).substr(equals + 1), place);
    const Words text = without_options(Words(option + 1, arguments.end()), "-o");
    script(program == "pwsh" ? base::join(text, " ") : std::string(first_word(text)), place);
  }

  void find(Words arguments, int depth) {
    for (auto word = arguments.begin(); word != arguments.end();) {
      if (!among(*word++, find_actions)) continue;
      const Words action(word,
                         std::find_if(word, arguments.end(), [](const auto& w) { return among(w, "; +"); }));
      command(action, {.depth = depth, .on_listed_files = true});
      word += std::ssize(action);
    }
  }

  const ScriptVisitor& visitor_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

void visit_programs(std::string_view script, const ScriptVisitor& visitor) {
  ProgramFinder(visitor).script(script, {});
}

bool is_wrapper(std::string_view program, Words arguments) {
  return wrapper_named(program) != nullptr || among(program, shell_programs) ||
         (program == "find" && has_word(arguments, find_actions));
}

}  // namespace server
