#include "tests/e2e/shells/table.hpp"

namespace shells {
namespace {

Row bash_row(const std::string& program) {
  Row row = bourne_row(program, "bash",
                       {"unset PROMPT_COMMAND",
                        "PROMPT_COMMAND='echo noise; read -r stolen'",
                        "PROMPT_COMMAND=('echo one' 'echo two >&2')",
                        "PROMPT_COMMAND=\"echo noise; $PROMPT_COMMAND\"; export PROMPT_COMMAND",
                        "PROMPT_COMMAND='if then'",
                        "readonly PROMPT_COMMAND",
                        "PS0='noise' PS1='$(sleep 600)'",
                        "PATH=",
                        "trap 'echo noise' DEBUG",
                        "set -T; trap 'echo noise' DEBUG RETURN",
                        "trap 'echo noise' ERR",
                        "set -t",
                        "set -n",
                        "set -H -o history",
                        "set -o posix",
                        "set -k",
                        "shopt -s nullglob failglob extdebug nocasematch",
                        "shopt -u interactive_comments promptvars",
                        "enable -n printf . trap",
                        "exec() { :; }; source() { :; }; eval() { :; }; set() { :; }; trap() { :; }",
                        "exec >&- 2>&-",
                        "exec 10>a 11>b 12>c 200>d",
                        "unset __sr",
                        "ulimit -n 20"});
  row.stubborn.emplace_back("trap - INT; echo begun; sleep 600; sleep 600");
  return row;
}

const AddRow on_bash("bash", bash_row("bash"), AddRow::also_far);
const AddRow on_old_bash("bash 4.4", bash_row("$TOOLS/../old/bin/bash"));

}  // namespace

TEST_CASE("bash keeps its state where set -e would make it exit regardless") {
  const std::string fatal =
      GENERATE("set -eu; echo $unset_name", "set -e; : ${unset_name:?}",
               "set -e; trap 'echo trapped' ERR; false", "set -eu; f() { : $1; }; f >/dev/null");
  CAPTURE(fatal);
  ShellFixture shell("bash");
  shell.run(
      "cd /usr; declare -A map=([k]='a b'); export OUT=1; alias hi='echo hi'; g() { echo \"${map[k]}\"; }");
  for (int time = 0; time < 2; ++time) {
    const Json result = has(shell.run(fatal + "; echo reached"), {{"status", "completed"}, {"exitCode", 1}});
    CHECK_THAT(result["output"], !mentions("reached"));
    has(shell.run("false; hi; g; printenv OUT"), {{"output", "hi\na b\n1\n"}, {"cwd", "/usr"}});
  }
  CHECK(shell.run("ls -1 /proc/self/fd")["output"] == "0\n1\n2\n3\n");
  shell.interrupt_when_begun("echo begun; sleep 600");
}

TEST_CASE("In bash, an unset variable stops the lines after it, as in a script") {
  ShellFixture shell("bash");
  for (const char* guard : {": \"${unset_name:?}\"", "set -u\necho $unset_name"}) {
    has(shell.run(std::string(guard) + "\ntouch reached"), {{"status", "completed"}, {"exitCode", 1}});
    CHECK_FALSE(exists(shell.work / "reached"));
  }
  has(shell.run("cat <<END\nstill fine\nEND"), {{"output", "still fine\n"}, {"exitCode", 0}});
}

TEST_CASE("A stop runs no ERR trap, and later commands' traps still fire") {
  ShellFixture shell("bash");
  for (int time = 0; time < 2; ++time) {
    shell.interrupt_when_begun("trap 'exit 1' ERR; sh -c 'echo begun; exec sleep 600'");
    has(shell.run("trap 'echo fired' ERR; false"), {{"output", "fired\n"}});
    says(shell.run("set -e; false")["notes"], {"line 1"});
  }
}

TEST_CASE("A command's trap on Ctrl-C outlasts an interrupt") {
  ShellFixture shell("bash");
  shell.interrupt_when_begun("trap 'echo caught' INT; echo begun; sleep 600");
  CHECK(shell.run("trap -p INT")["output"] == "trap -- 'echo caught' SIGINT\n");
}

}  // namespace shells
