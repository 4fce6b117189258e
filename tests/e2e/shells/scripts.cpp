// Where an interactive shell would take a script in another way than a plain run does.

#include <array>

#include "base/strings.hpp"
#include "tests/e2e/shells/table.hpp"

namespace shells {

TEST_CASE("In bash, a guard stops the command wherever it stands") {
  ShellFixture shell("bash");
  shell.run("guarded() { : \"${absent:?}\"; }");
  for (const std::string guard :
       {"guarded", ": \"${list[0]:?}\"", "set -Eu\n: $absent", "shopt -s extglob\n: @(a|b) ${absent:?}",
        "alias check=guarded\ncheck", "cat <<END\nalias\nEND\nguarded # why", "guarded\nshopt -u extglob",
        "(( 1 ))\n((cd /; true) | cat)\nguarded"}) {
    for (const std::string after : {"", "\nif then", "\necho \"open"}) {
      CAPTURE(guard, after);
      has(shell.run(("set +u\n" + guard).append("\ntouch reached").append(after)), {{"status", "completed"}});
      CHECK_FALSE(exists(shell.work / "reached"));
    }
  }
}

TEST_CASE("In bash, a line can change how the next one parses, and those before a syntax error run") {
  ShellFixture shell("bash");
  has(shell.run("alias hi='echo hi'; false\nhi $?\nshopt -s extglob\n[[ a == @(a|b) ]] && echo $LINENO"),
      {{"output", "hi 1\n4\n"}, {"exitCode", 0}});
  has(shell.run("false | true\necho ${PIPESTATUS[*]}"), {{"output", "1 0\n"}});
  says(has(shell.run("echo before\nif then\necho after"), {{"exitCode", 2}})["output"],
       {"before\n", "line 2"});
  has(shell.run("shopt -s nocasematch; false; echo after"), {{"output", "after\n"}, {"exitCode", 0}});
}

TEST_CASE("A command that is cut short runs its EXIT trap, and the shell lives") {
  const std::string program = GENERATE("bash", "zsh", "dash", "busybox");
  CAPTURE(program);
  ShellFixture shell(program);
  for (const char* signals : {"EXIT", "0", "EXIT INT TERM"}) {
    CAPTURE(signals);
    shell.run("kept=yes; touch lock");
    shell.interrupt_when_begun("trap 'sleep 0.3; rm -f lock; exit 3' " + std::string(signals) +
                               "; echo begun; sleep 600");
    CHECK_FALSE(exists(shell.work / "lock"));
    has(shell.run("touch lock; echo $kept"), {{"output", "yes\n"}, {"notes", nullptr}});
    shell.interrupt_when_begun("echo begun; sleep 600");
    CHECK(exists(shell.work / "lock"));
  }
}

TEST_CASE("So does a command that a guard ends") {
  ShellFixture shell(GENERATE("bash", "zsh", "dash"));
  for (const char* separator : {"; ", "\n"}) {
    const Json result =
        shell.run(base::join(std::array{"trap 'echo tidied' EXIT", ": ${absent:?}", "echo late"}, separator));
    says(has(result, {{"status", "completed"}, {"notes", nullptr}})["output"], {"tidied\n"});
    CHECK(result["exitCode"] != 0);
  }
  says(has(shell.run("trap 'echo tidied' EXIT; (exit 3)"), {{"output", ""}, {"exitCode", 3}})["notes"],
       {"trap"});
}

TEST_CASE("An EXIT trap otherwise waits for the shell's end, and gets time to run") {
  const std::string program = GENERATE("bash", "zsh", "dash", "busybox");
  CAPTURE(program);
  ShellFixture shell(program);
  says(shell.run("touch lock; trap 'sleep 0.4\nrm lock' EXIT")["notes"], {"trap"});
  shell.interrupt_when_begun("A=1; echo begun; sleep 600");
  has(shell.run("A=2; ls"), {{"output", "lock\n"}, {"notes", nullptr}});
  shell.client.call("close_shell", {{"shellId", "shell-1"}});
  CHECK_FALSE(exists(shell.work / "lock"));
}

TEST_CASE("Closing a shell runs the EXIT trap of the command that is running") {
  ShellFixture shell(GENERATE("bash", "zsh", "dash"));
  shell.run("touch lock; trap 'sleep 0.4; rm lock' EXIT; sh -c 'echo begun; sleep 600'",
            {{"waitFor", "begun"}});
  shell.client.call("close_shell", {{"shellId", "shell-1"}});
  CHECK_FALSE(exists(shell.work / "lock"));
}

TEST_CASE("set -e names the line, runs the traps, and spares the shell") {
  const std::string program = GENERATE("bash", "zsh");
  CAPTURE(program);
  ShellFixture shell(program);
  const Json result = shell.run("set -e\ntrap 'echo \"tidied $?\"' EXIT\nf() {\n  (exit 4)\n}\nf\necho late");
  says(has(result, {{"output", "tidied 4\n"}, {"exitCode", 4}, {"status", "completed"}})["notes"],
       {"line 4"});
  has(shell.run("set -e; trap 'exit 9' EXIT; false"), {{"exitCode", 9}, {"status", "completed"}});
  has(shell.run("set -e; (exit 3) & wait $!; touch late"), {{"exitCode", 3}, {"status", "completed"}});
  has(shell.run(program == "zsh" ? "true | false; echo $pipestatus" : "true | false; echo ${PIPESTATUS[*]}"),
      {{"output", "0 1\n"}});
  if (program != "bash") return;

  const std::string traps = "trap 'echo \"failed $? $LINENO\"' ERR; trap 'echo tidied' EXIT\n";
  has(shell.run(traps + "set -e; false"), {{"output", "failed 1 2\ntidied\n"}, {"status", "completed"}});
  has(shell.run(traps + "set -e; g() { false; }; g"), {{"output", "tidied\n"}, {"status", "completed"}});
  has(shell.run(traps + "set -eE; g() { false; }; g"), {{"output", "failed 1 2\ntidied\n"}, {"exitCode", 1}});
}

TEST_CASE("A command that is stopped under set -e spares the shell") {
  ShellFixture shell(GENERATE("bash", "zsh"));
  shell.run(GENERATE("true", "trap : INT", "trap : INT; trap - INT"));
  shell.interrupt_when_begun("set -e; sh -c 'echo begun; exec sleep 600'; touch late");
  has(shell.run("set -e; cat; touch late"), {{"status", "waiting-for-input"}});
  has(shell.client.call("send_input_to_shell", {{"shellId", "shell-1"}, {"keys", {"Ctrl+C"}}}),
      {{"exitCode", 130}, {"shellStatus", "idle"}});
  CHECK_FALSE(exists(shell.work / "late"));
}

TEST_CASE("bash goes on with its restart when a stop comes during it") {
  ShellFixture shell("bash");
  shell.run("kept=1");
  // The trap sends a stop's signal before each command of the functions that run after the failure.
  has(shell.run("set -euT; trap '[[ ! ${failed-} || ! ${FUNCNAME-} ]] || kill -URG $$' DEBUG; "
                ": $((failed = 1)) $missing"),
      {{"status", "completed"}, {"exitCode", 1}});
  has(shell.run("echo $kept"), {{"output", "1\n"}});
  shell.interrupt_when_begun("echo begun; sleep 600");
}

TEST_CASE("bash's trap shows and keeps the command's own traps") {
  ShellFixture shell("bash");
  has(shell.run("trap; trap 'echo e' ERR USR1; trap -p ERR; trap - ERR; false; trap"),
      {{"output", "trap -- 'echo e' ERR\ntrap -- 'echo e' SIGUSR1\n"}});
  has(shell.run("f() { trap 'echo back; trap - RETURN' RETURN; echo in; }; f; g() { :; }; g; echo out"),
      {{"output", "in\nback\nout\n"}});
  has(shell.run("trap 'echo back' RETURN"), {{"output", ""}});
  has(shell.run("(trap 'echo caught' ERR; x=$(false); echo \"[$x]\")"), {{"output", "caught\n[]\n"}});
  says(has(shell.run("trap : NONSENSE"), {{"exitCode", 1}})["output"], {"invalid signal"});
}

TEST_CASE("In bash, descriptors up to 200 are the command's") {
  ShellFixture shell("bash");
  shell.run("for n in {3..200}; do eval \"exec $n>>log\"; done");
  has(shell.run("for n in {3..200}; do echo >&$n; done; wc -l <log"), {{"output", "198\n"}});
}

TEST_CASE("zsh's own errors have exit code 1, and a program's 126 stays") {
  ShellFixture shell("zsh");
  for (const char* command : {"ls *.absent", "echo ${absent?}", "if then )", "false"})
    has(shell.run(command), {{"exitCode", 1}});
  has(shell.run("touch plain; ./plain && echo ran"), {{"exitCode", 126}});
  shell.run("cat >file <<END\nno end");
  CHECK_THAT(harness::read_file(shell.work / "file"), !mentions("__sr"));
}

TEST_CASE("wait prints no job notices, and a job can be killed at once") {
  const std::string program = GENERATE("bash", "zsh", "dash", "busybox");
  CAPTURE(program);
  ShellFixture shell(program);
  for (int round = 0; round < 10; ++round) {
    const Json result =
        shell.run("sleep 600 & kill $!; wait $!; echo \"=$?\"; (sleep 0.01; exit 2) & wait $!; echo \"=$?\"");
    says(result["output"], {"=143\n", "=2\n"});
    CHECK_THAT(result["output"], !mentions("exit") && !mentions("Done"));
  }
}

TEST_CASE("Output through a process substitution is in the command's result") {
  const std::string program = GENERATE("bash", "zsh");
  CAPTURE(program);
  ShellFixture shell(program);
  for (int round = 0; round < 20; ++round) {
    says(shell.run("/bin/echo first > >(tee log)")["output"], {"first"});
    says(shell.run("echo second > >(cat)")["output"], {"second"});
  }
  says(shell.run("/bin/echo late > >(sleep 600)")["notes"], {"more"});
}

TEST_CASE("A timeout spares an earlier command's tee") {
  ShellFixture shell("bash");
  shell.run("exec > >(tee log) 2>&1");
  has(shell.run("x=$(sleep 600)", {{"timeoutSeconds", 0.2}}),
      {{"status", "timed-out"}, {"shellStatus", "idle"}});
  has(shell.run("echo through"), {{"output", "through\n"}});
}

TEST_CASE("A write that noclobber refused gets a note") {
  ShellFixture shell(GENERATE("bash", "zsh", "dash"));
  has(shell.run("set -C; echo old >file"), {{"notes", nullptr}});
  says(shell.run("echo new >file")["notes"], {"noclobber"});
}

TEST_CASE("A suspended job gets one note") {
  ShellFixture shell(GENERATE("bash", "zsh", "dash"));
  shell.run("mkfifo go; (cat go; exec head -n 1 /dev/tty) & echo $! >pid");
  says(shell.run("echo >go; until grep -q '^State:.T' /proc/$(cat pid)/status; do sleep 0.01; done")["notes"],
       {"suspended"});
  CHECK_THAT(shell.run("true").value("notes", Json()).dump(), !mentions("suspended"));
}

}  // namespace shells
