#include "tests/e2e/shells/table.hpp"

namespace shells {
namespace {

const AddRows zsh_rows({bourne_row(
    "zsh", "zsh",
    {"precmd() { echo noise; read stolen; }; preexec() { echo noise; }",
     "precmd_functions=(missing); readonly precmd_functions",
     "setopt prompt_subst prompt_sp prompt_cr; PS1='$(sleep 600)' RPROMPT=right", "setopt zle correct_all",
     "setopt local_options local_traps", "setopt ksh_arrays sh_word_split rc_quotes ignore_braces",
     "setopt warn_create_global warn_nested_var", "setopt err_return", "emulate sh", "emulate -R csh",
     "PATH=", "TRAPINT() { return 0; }; TRAPURG() { :; }", "TRAPDEBUG() { :; }",
     "unfunction -m '__sr*'; unset __sr", "disable printf . trap",
     "exec() { :; }; source() { :; }; set() { :; }; trap() { :; }", "exec >&- 2>&-"})});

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

}  // namespace shells
