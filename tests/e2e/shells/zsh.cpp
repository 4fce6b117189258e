#include <tuple>

#include "tests/e2e/shells/table.hpp"

namespace shells {
namespace {

const AddRow on_zsh("zsh",
                    bourne_row("zsh", "zsh",
                               {"precmd() { echo noise; read stolen; }; preexec() { echo noise; }",
                                "precmd_functions=(missing); readonly precmd_functions",
                                "setopt prompt_subst prompt_sp prompt_cr; PS1='$(sleep 600)' RPROMPT=right",
                                "setopt zle correct_all", "setopt local_options local_traps zle",
                                "setopt ksh_arrays sh_word_split rc_quotes ignore_braces",
                                "setopt warn_create_global warn_nested_var", "setopt err_return",
                                "emulate sh", "emulate -R csh", "emulate ksh", "emulate -R ksh",
                                "PATH=", "TRAPINT() { return 0; }; TRAPURG() { :; }", "TRAPDEBUG() { :; }",
                                "unfunction -m '__sr*'; unset __sr", "disable printf . trap",
                                "exec() { :; }; source() { :; }; set() { :; }; trap() { :; }",
                                "exec >&- 2>&-"}),
                    AddRow::also_far);

}  // namespace

TEST_CASE("zsh survives a stop that finds it waiting for its next line") {
  ShellFixture shell("zsh");
  for (int round = 0; round < 10; ++round) {
    shell.run("true");
    // With nothing to report its end, the command seems to run until its timeout.
    has(shell.run("unfunction __sr_end __sr_report __sr_rest", {{"timeoutSeconds", 0.01}}),
        {{"shellStatus", "idle"}});
  }
}

TEST_CASE("zsh can be stopped whatever a command has done to what its traps use") {
  ShellFixture shell("zsh");
  const std::string change =
      GENERATE("builtin() { :; }", "disable kill trap", "unfunction -m '__sr*'; unset __sr", "emulate sh");
  CAPTURE(change);
  shell.interrupt_when_begun(change + "; echo begun; while :; do :; done");
}

TEST_CASE("Ctrl+C gives 130 wherever it finds zsh") {
  ShellFixture shell("zsh");
  for (const char* command :
       {"echo begun; while :; do :; done", "x=$(echo begun >&2; while :; do :; done)"}) {
    CAPTURE(command);
    shell.run(command, {{"waitFor", "begun"}, {"onTimeout", "continue"}});
    has(shell.client.call("send_input_to_shell", {{"shellId", "shell-1"}, {"keys", {"Ctrl+C"}}}),
        {{"exitCode", 130}, {"shellStatus", "idle"}});
  }
}

TEST_CASE("set -e spares zsh where options are local") {
  ShellFixture shell("zsh");
  for (const char* command :
       {"f() { emulate -L zsh; set -e; false; }; f; echo late", "emulate ksh; set -e; false; echo late"}) {
    CAPTURE(command);
    has(shell.run(command), {{"output", ""}, {"exitCode", 1}, {"shellStatus", "idle"}});
  }
}

TEST_CASE("set -e in zsh sees a function fail that goes without it, and outlives zsh's own errors") {
  ShellFixture shell("zsh");
  shell.run(R"(
    wary() { if [ "${-#*e}" != "$-" ]; then set +e; wary $1; local c=$?; set -e; return $c; fi; false; return $1; }
    undoes() { local before=$-; set +e; false; if [[ $before == *e* ]]; then set -e; fi; }
    plain() { emulate -L zsh; (exit 1) | (exit 2); echo $pipestatus; return $1; })");
  for (const auto& [command, output, code] : std::vector<std::tuple<std::string, std::string, int>>{
           {"wary 0; echo on; wary 3", "on\n", 3},
           {"undoes; echo on; (exit 3)", "on\n", 3},
           {"plain 0; plain 3 || echo or; plain 4", "1 2\n1 2\nor\n1 2\n", 4},
           {"(plain 3; echo late)", "1 2\n", 3},
           {"{ :; } always { false; }", "", 1},
           {"[[ $- == *e* ]] && echo on; { echo absent*; } 2>/dev/null", "on\n", 1},
           {"case $- in *e*) echo on; { : ${absent?}; } 2>/dev/null ;; esac", "on\n", 1},
           {"f() { [[ -o errexit ]] && echo on; }; f; { : $((1 / 0)); } 2>/dev/null", "on\n", 1},
           {"TRAPZERR() { echo caught $?; return 0; }; (exit 3)", "caught 3\n", 3},
           {"TRAPZERR() { :; }; { echo absent*; } 2>/dev/null", "", 1}}) {
    CAPTURE(command);
    has(shell.run("set -e; " + command + "; echo late"),
        {{"status", "completed"}, {"output", output}, {"exitCode", code}});
  }
}

TEST_CASE("zsh keeps a trap on INT through a stop, and an exit in it ends only the command") {
  const std::string trap =
      GENERATE("trap 'echo tidied; exit 2; echo late' INT", "TRAPINT() { echo tidied; exit 2; }");
  CAPTURE(trap);
  ShellFixture shell("zsh");
  shell.interrupt_when_begun(trap + "; sh -c 'echo begun; exec sleep 600'");
  shell.run("f() { emulate -L zsh; trap 'echo local' INT; }; set -e; false");
  has(shell.run("kill -INT $$; echo late"),
      {{"output", "tidied\n"}, {"exitCode", 2}, {"shellStatus", "idle"}});
  has(shell.run("exit 3"), {{"status", "crashed"}});
}

TEST_CASE("A function's local trap on INT ends with it in zsh") {
  ShellFixture shell("zsh");
  has(shell.run("f() { emulate -L zsh; trap 'echo local' INT; kill -INT $$; }; f; kill -INT $$; echo late"),
      {{"output", "local\n"}, {"exitCode", 130}});
}

TEST_CASE("zsh reports a status whatever IFS splits") {
  ShellFixture shell("zsh");
  has(shell.run("setopt sh_word_split; IFS=0123456789; (exit 12)"), {{"exitCode", 12}});
  has(shell.run("set -e; (exit 3); echo late"), {{"exitCode", 3}, {"output", ""}});
}

TEST_CASE("zsh's errors name neither our file nor our text") {
  ShellFixture shell("zsh");
  for (const auto& [command, near] : std::vector<std::pair<std::string, std::string>>{
           {"if true; then", "then"}, {"echo a |", "|"}, {"case a in", "in"}})
    has(shell.run(command), {{"output", "/dev/stdin:1: parse error near `" + near + "'\n"}});
  // zsh finds this error only after it has read our own last line.
  const std::string late = shell.run("if then")["output"];
  CHECK(late.ends_with(": parse error near `\\n'\n"));
  has(shell.run("true\nabsent"), {{"output", "/dev/stdin:2: command not found: absent\n"}});
}

TEST_CASE("A copy of zsh gets long arrays whole") {
  ShellFixture shell("zsh");
  shell.run(
      R"(typeset -ra list=('' '[a]=b' {1..1200}); typeset -A map; for k in "a 'b "{1..1200}; do map[$k]=$k; done)");
  CHECK_THAT(shell.client.call("create_shell", {{"from", "shell-1"}})["notes"].dump(), !mentions("restore"));
  has(shell.client.run("echo ${(t)list} $#list $list[2] $#map $map[$k]", {{"shellId", "shell-2"}}),
      {{"output", "array-readonly 1202 [a]=b 1200 a 'b 1200\n"}});
}

TEST_CASE("zsh's trace of a failure shows only the command") {
  ShellFixture shell("zsh");
  has(shell.run("PS4='+ '; set -x; false"), {{"output", "+ false\n"}, {"exitCode", 1}});
}

TEST_CASE("zsh takes commands after a stop at any point of a loop") {
  ShellFixture shell("zsh");
  // The race is only a few instructions wide, and about one stop in 800 hits it.
  for (int round = 0; round < 400; ++round) {
    has(shell.run("while :; do :; done", {{"timeoutSeconds", 0.002}}), {{"output", ""}});
    has(shell.run("echo $options[localloops]"), {{"output", "off\n"}});
  }
}

TEST_CASE("Saving and copying zsh's functions runs neither them nor their file") {
  const std::string option = GENERATE("", "unsetopt debug_before_cmd; ", "emulate sh; ");
  CAPTURE(option);
  ShellFixture shell("zsh");
  harness::write_file(shell.home / "lib", "echo sourced >>log\nf() { echo f >>log; }\ng() (echo g >>log)\n");
  shell.run(option + ". ~/lib");
  shell.client.call("create_shell", {{"from", "shell-1"}});
  has(shell.client.run("cat log", {{"shellId", "shell-2"}}), {{"output", "sourced\n"}});
}

TEST_CASE("Saving has no effect of a zsh function whose emulation defeats the DEBUG trap") {
  ShellFixture shell("zsh");
  shell.run(
      "emulate zsh +o debug_before_cmd -c 'f() { touch ran; }; g() { echo >ran; }; h() { /bin/mkdir ran; }; "
      "i() { ran=1; }; j() { kill -KILL $$; }'");
  has(shell.run("echo ${ran-no}; ls"), {{"output", "no\n"}});
}

}  // namespace shells
