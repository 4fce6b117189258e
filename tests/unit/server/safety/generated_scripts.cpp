// The rules against what shells really run. PATH holds stubs that log their arguments, and a few wrappers.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/safety/rules.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace server::test {
namespace {

namespace fs = std::filesystem;
using Scripts = std::vector<std::string>;

struct StubShell {
  std::string program;
  std::vector<std::string> options;
  /// Runs the script in FILE, so that neither a syntax error nor a job outlives the line.
  std::string line;
  std::size_t random_scripts;
};

/// Runs scripts in a workspace of their own.
class StubMachine : public harness::Fixture {
 public:
  StubMachine() {
    for (const char* name : {"ok", "tool", "bad"}) {
      harness::write_file(root / "bin" / name, "#!/bin/sh\necho \"" + std::string(name) +
                                                   " ${1%%[!a-z]*}\" >>" +
                                                   base::single_quoted((root / "log").string()) + "\n");
      fs::permissions(root / "bin" / name, fs::perms::owner_all);
    }
    for (const char* name : {"env", "nice", "sh", "xargs", "timeout", "find", "dirname"})
      fs::create_symlink(fs::path("/usr/bin") / name, root / "bin" / name);
    // Files for the scripts' glob patterns to match.
    for (const char* name : {"bad", "goner"}) harness::write_file(work / name, "");
    environment["PATH"] = root / "bin";
  }

  /// For each script, the programs that it ran, each with the letters that start its first argument.
  std::vector<std::set<std::string>> run(const StubShell& shell, const Scripts& scripts) {
    std::string driver;
    for (std::size_t index = 0; index < scripts.size(); ++index) {
      const fs::path file = root / "scripts" / (std::to_string(index) + ".ps1");
      harness::write_file(file, scripts[index]);
      driver += "echo next >>" + (root / "log").string() + "\n" +
                base::replace_all(shell.line, "FILE", file.string()) + "\n";
    }
    harness::write_file(root / "driver.ps1", driver);
    guide::Launch command = launch({shell.program});
    command.command.insert(command.command.end(), shell.options.begin(), shell.options.end());
    command.command.push_back(root / "driver.ps1");
    guide::run_program(command, "", guide::Seconds(300));

    std::vector<std::set<std::string>> ran;
    const std::string log = harness::read_file(root / "log");
    for (std::string_view rest = log; !rest.empty();) {
      const std::string_view line = base::take_until(rest, '\n');
      if (line == "next") ran.emplace_back();
      if (line != "next") ran.back().emplace(line);
    }
    REQUIRE(ran.size() == scripts.size());
    return ran;
  }
};

std::vector<StubShell> stub_shells() {
  const char* tools = std::getenv("SR_TEST_TOOLS");
  const std::string folder = tools != nullptr ? tools : "$SR_TEST_TOOLS";
  const std::string bourne = "(. FILE; wait)";
  return {{"/bin/bash", {"--norc", "-O", "extglob"}, bourne, 300},
          {"/usr/bin/zsh", {"-f", "-o", "extendedglob", "-o", "rcquotes"}, bourne, 100},
          {"/bin/dash", {}, bourne, 100},
          {"/usr/bin/fish", {"--no-config"}, "source FILE; wait", 100},
          {folder + "/fish", {"--no-config"}, "source FILE; wait", 100},
          {folder + "/pwsh", {"-NoProfile", "-File"}, "try { . FILE } catch {}", 60}};
}

/// Each means something to at least one shell.
// clang-format off
constexpr std::array oddities{
    "'", "\"", "\\", "\\\\", "\\'", "\\\"", "`", "$", "#", " #", "<#", "#>", "&", " &>/dev/null", " & ", "|", ";", "\n",
    "\r", "\t", " ", "\\\n", "(", ")", "{", "}", "[", "]", "<", ">", "!", "^", "*", "?", "@", "=", ",", "%", " --% ",
    "‘", "’", "“", "”", "„", "–", "\u00a0", "\u2003", "\u0085", "\u2028", "\v", "\f", "bad", " bad ", "'@", "@'\n",
    "$'", " >made ", "A=1 "};
// clang-format on

/// Each oddity (X) in each place where it could end a quote (Q) or a command for one shell and not another.
std::set<std::string> with_each_oddity() {
  std::set<std::string> scripts;
  for (const char* form : {"ok QaX; bad; ok XQ", "ok QaXQ Q; bad; ok XQ", "ok XQa | bad XQ",
                           "ok -a:XQ\nbad\nok XQ", "ok aX bad", "ok a # Xbad", "tool QgQXo bad"}) {
    for (const char* oddity : oddities) {
      for (const char* quote : {"'", "\""})
        scripts.insert(base::replace_all(base::replace_all(form, "Q", quote), "X", oddity));
    }
  }
  return scripts;
}

class ScriptMaker {
 public:
  /// Harmless commands, with text in their quotes that would be harmful outside, and then some damage.
  std::string near_plain() {
    std::string script;
    for (auto commands = 1 + random_() % 3; commands-- > 0;) {
      script += pick({"ok", "ok", "tool go", "tool 'gone'", "tool go-on"});
      for (auto words = random_() % 4; words-- > 0;) script += ' ' + argument();
      if (commands > 0) script += pick({"; ", "\n", " && ", " || ", " | ", "|", ";", " # a\n"});
    }
    for (auto edits = random_() % 3; edits-- > 0;) script.insert(random_() % (script.size() + 1), damage());
    return script;
  }

  /// A well-formed bash script that may or may not run `bad`.
  // NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it
  std::string nested(int depth) {
    if (depth == 0)
      return pick({"bad", "ok bad", "b'a'd x", "\\bad", "$'b\\x61d'", "A=1 bad", "2>&1 bad", "ok 'a; bad'",
                   "tool go"});
    const std::string inner = nested(depth - 1);
    const std::string form = pick({"ok && @",
                                   "@\nok",
                                   "ok | { @\n}",
                                   "( @\n)",
                                   "ok \"$( @\n)\"",
                                   "if ok; then @\nfi",
                                   "ok ${unset:-$( @\n)}",
                                   "for a in bad; do @\ndone",
                                   "case a in b) ok;; a) @\n;; esac",
                                   "f#() { @\n}; f#",
                                   "eval Q",
                                   "sh -c Q",
                                   "env A=1 nice -n 1 sh -ec Q",
                                   "echo a | xargs timeout 9 sh -c Q",
                                   "sh <<'E#'\n@\nE#\nok",
                                   "ok Q",
                                   "ok <<'E#'\n@\nE#\nok",
                                   "ok <<E#\n$( @\n)\nE#\nok",
                                   "find . -name goner -exec sh -c Q \\;",
                                   "ok # it's\n@",
                                   "a=(b $( @\n))",
                                   "(trap Q EXIT)"});
    const std::string numbered = base::replace_all(base::replace_all(form, "E#", "E" + std::to_string(depth)),
                                                   "f#", "f" + std::to_string(depth));
    return numbered.find('Q') != std::string::npos
               ? base::replace_all(numbered, "Q", base::single_quoted(inner))
               : base::replace_all(numbered, "@", inner);
  }

 private:
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  std::string argument() {
    if (random_() % 2 == 0)
      return pick({"a", "bad", "-x", "-a:b", "*", "a,b", "@a", "~", "2>&1", ">/dev/null", "é", "a=b",
                   "case a in", "do", "!"});
    const std::string quote = pick({"'", "\""});
    return pick({"", "", "-a:", "a="}) + quote + pick({"", "", "a", "\n"}) + damage_or_nothing() +
           pick({"; bad; ok ", "\nbad\nok ", " | bad ", "(bad)", "$(bad)", "`bad`", " >made ", ""}) +
           damage_or_nothing() + quote;
  }

  std::string damage_or_nothing() { return random_() % 3 == 0 ? damage() : ""; }

  std::string damage() { return oddities[random_() % oddities.size()]; }

  std::mt19937 random_{17};
};

}  // namespace

TEST_CASE("No shell runs anything but the allowed commands of a script that is allowed") {
  const StubShell shell = GENERATE(from_range(stub_shells()));
  CAPTURE(shell.program);
  if (!fs::exists(shell.program)) return skip(shell.program + " is not installed");
  const Rules rules({"ok", "tool go*"}, {});
  ScriptMaker maker;
  Scripts scripts;
  const auto add_if_allowed = [&](const std::string& script) {
    // For each job, PowerShell would start another PowerShell.
    const bool starts_job = script.find("& ") != std::string::npos ||
                            script.find("&\n") != std::string::npos ||
                            script.find("&\t") != std::string::npos || script.ends_with('&');
    const bool could_do_harm =
        script.find("bad") != std::string::npos || script.find("made") != std::string::npos;
    if (could_do_harm && !(starts_job && shell.program.ends_with("pwsh")) && rules.allows(script))
      scripts.push_back(script);
  };
  while (scripts.size() < shell.random_scripts) add_if_allowed(maker.near_plain());
  std::ranges::for_each(with_each_oddity(), add_if_allowed);

  StubMachine t;
  const auto ran = t.run(shell, scripts);
  std::size_t working = 0;
  for (std::size_t index = 0; index < scripts.size(); ++index) {
    working += ran[index].empty() ? 0 : 1;
    for (const std::string& command : ran[index]) {
      if (!command.starts_with("ok ") && !command.starts_with("tool go"))
        FAIL_CHECK(base::visible(scripts[index]) << " ran " << command);
    }
  }
  CHECK(working > scripts.size() / 2);
  CHECK(std::distance(fs::directory_iterator(t.work), {}) == 2);
}

TEST_CASE("A script is denied if and only if bash runs the denied command") {
  const Rules rules({}, {"bad"});
  ScriptMaker maker;
  Scripts scripts;
  for (int count = 0; count < 300; ++count) scripts.push_back(maker.nested(count % 4));

  StubMachine t;
  // The scripts are bash's, at every depth.
  fs::remove(t.root / "bin/sh");
  fs::create_symlink("/bin/bash", t.root / "bin/sh");
  const auto ran = t.run(stub_shells().front(), scripts);
  for (std::size_t index = 0; index < scripts.size(); ++index) {
    CAPTURE(scripts[index]);
    CHECK(rules.refusal(scripts[index]).has_value() ==
          (ran[index].contains("bad ") || ran[index].contains("bad x")));
  }
}

}  // namespace server::test
