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

TEST_CASE("zsh's trace of a failure shows only the command") {
  ShellFixture shell("zsh");
  has(shell.run("PS4='+ '; set -x; false"), {{"output", "+ false\n"}, {"exitCode", 1}});
}

TEST_CASE("zsh takes commands after a stop at any point of a loop") {
  ShellFixture shell("zsh");
  // The point that matters is a few instructions wide, and about one stop in 800 finds it.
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

}  // namespace shells
