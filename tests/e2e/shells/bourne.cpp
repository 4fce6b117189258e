// What our own scripts in bash and sh must keep to themselves: their files, their text, and their failures.

#include "tests/e2e/shells/table.hpp"

#define FOR_EACH_BASH_AND_SH(title) FOR_EACH_ROW(title, row.type == "bash" || row.type == "sh", __COUNTER__)

namespace shells {

FOR_EACH_BASH_AND_SH("An error names no file of ours, and quotes only the command") {
  ShellFixture shell(row);
  for (const char* command : {"absent", "true\nabsent\nif then", "A=1; /bin/true; echo a\n|| echo", ")"}) {
    CAPTURE(command);
    const Json result = shell.run(command);
    CHECK(result.at("exitCode") > 0);
    CHECK_THAT(result["output"], !mentions("shell-registry-") && !mentions("/dev/fd") && !mentions("__sr"));
  }
}

FOR_EACH_ROW("bash's errors name the command's line, as under bash -c", row.type == "bash", __COUNTER__) {
  ShellFixture shell(row);
  for (const char* before : {"true", ": ${absent:?}", "unset BASH_SOURCE", "set -a"}) {
    CAPTURE(before);
    shell.run(before);
    has(shell.run("absent 2>&1 | cat\nkill %9\ntrap : NONSENSE\nprintenv BASH_SOURCE"),
        {{"output",
          "bash: line 1: absent: command not found\nbash: line 2: kill: %9: no such job\n"
          "bash: line 3: trap: NONSENSE: invalid signal specification\n"}});
  }
}

FOR_EACH_VERSION_OF("bash", "A function keeps its file and its text when bash restarts") {
  ShellFixture shell(row);
  harness::write_file(shell.work / "library",
                      "home() { cat <<'END'; echo $BASH_SOURCE; }\n$BASH_SOURCE\nEND\n");
  shell.run(". ./library; shopt -s extdebug");
  CHECK_THAT(shell.run(": ${absent:?}")["output"], !mentions("debugger"));
  has(shell.run("home; shopt -q extdebug"), {{"output", "$BASH_SOURCE\n./library\n"}, {"exitCode", 0}});
}

FOR_EACH_BASH_AND_SH("No value of IFS disturbs the shell, even if it is read-only") {
  ShellFixture shell(row);
  shell.run(row.define + "; alias hi='echo hi'; readonly IFS='0123456789_-=/aeilnrst'");
  for (const char* command : {"set -e; false", ": ${absent:?}", "sleep 600 & kill \"$!\"; wait"})
    has(shell.run(command), {{"status", "completed"}});
  shell.interrupt_when_begun("trap 'exit 1' EXIT; echo begun; sleep 600");
  has(shell.run("hi; greet \"$kept\"", {{"tty", false}}), {{"output", "hi\nhello yes\n"}});
}

FOR_EACH_BASH_AND_SH("A stop spares the shell although a trap on INT says exit") {
  ShellFixture shell(row);
  for (const char* waits :
       {"sh -c 'echo begun; exec sleep 600'", "x=$(sh -c 'echo begun >&2; exec sleep 600')"})
    shell.interrupt_when_begun(std::string("trap 'exit 2' INT; ") + waits + "; touch late");
  has(shell.run("/bin/ls"), {{"output", ""}});
}

FOR_EACH_ROW("A stop spares the shell although a trap on ERR says exit",
             row.type == "bash" || (row.type == "sh" && row.program != "dash"), __COUNTER__) {
  ShellFixture shell(row);
  shell.interrupt_when_begun(
      "kept=yes; trap 'sh -c \"echo begun; exec sleep 600\"; exit 2' ERR; false; kept=no");
  has(shell.run("set -e; false; kept=no"), {{"status", "completed"}, {"exitCode", 1}});
  has(shell.run("echo $kept"), {{"output", "yes\n"}});
}

FOR_EACH_BASH_AND_SH("A failure under set -e spares the shell after a stop too") {
  ShellFixture shell(row);
  shell.interrupt_when_begun("kept=yes; sh -c 'echo begun; exec sleep 600'; kept=no");
  has(shell.run("set -e; false; kept=no"), {{"status", "completed"}, {"exitCode", 1}});
  has(shell.run("echo $kept"), {{"output", "yes\n"}});
}

FOR_EACH_BASH_AND_SH("Without a terminal, a program inherits only three descriptors") {
  ShellFixture shell(row);
  // The fourth descriptor is the folder that ls reads.
  has(shell.run("/bin/ls /dev/fd/", {{"tty", false}}), {{"output", "0\n1\n2\n3\n"}});
}

TEST_CASE("A stop that finds the shell in a write is silent, and spares it") {
  ShellFixture shell(GENERATE("bash", "dash", "busybox"));
  shell.run("kept=yes");
  // This stops the terminal's output, as Ctrl-S does, and so holds back all that the shell writes next.
  const std::string hold =
      "python3 -c 'import termios; termios.tcflow(1, termios.TCOOFF); open(\"held\", \"w\")'";
  for (const std::string& command :
       {hold, "set -e; " + hold + "; false", "set -eu; " + hold + "; : $absent"}) {
    CAPTURE(command);
    const int call = shell.client.begin("execute_shell_command", {{"command", command}});
    harness::eventually("the terminal is held", [&] { return remove(shell.work / "held"); });
    shell.client.call("interrupt_shell", {{"shellId", "shell-1"}});
    CHECK_THAT(shell.client.finish(call).value("output", ""), !mentions("system call"));
    has(shell.run("set -eu; : $absent"), {{"status", "completed"}});
    has(shell.run("echo $kept"), {{"output", "yes\n"}});
  }
}

TEST_CASE("A stop ends a loop of failures in BusyBox, which spends its time in the ERR trap") {
  ShellFixture shell("busybox");
  for (int round = 0; round < 5; ++round) shell.interrupt_when_begun("echo begun; while :; do false; done");
}

TEST_CASE("BusyBox prints nothing when a job ends between commands") {
  ShellFixture shell("busybox");
  shell.run("mkfifo go; cat go &");
  const int read = shell.client.begin("read_shell_output", {{"timeoutSeconds", 30}});
  harness::write_file(shell.work / "go", "");
  says(shell.client.finish(read)["notes"], {"has ended"});
  has(shell.run("echo next >&2"), {{"output", "next\n"}, {"notes", nullptr}});
}

FOR_EACH_VERSION_OF("bash", "A text with thousands of quotes reaches bash untouched") {
  ShellFixture shell(row);
  std::string body;
  for (int count = 0; count < 3000; ++count) body += "it's \"$x\" `y` !z \\\n";
  has(shell.run("cat >file <<'END'\n" + body + "END\necho $LINENO"), {{"output", "3003\n"}});
  CHECK(harness::read_file(shell.work / "file") == body);
}

TEST_CASE("bash runs a list that is too long for its usual stack") {
  ShellFixture shell("bash");
  std::string list;
  for (int count = 0; count < 40'000; ++count) list += ":;";
  has(shell.run(list + "echo ok"), {{"output", "ok\n"}});
}

FOR_EACH_VERSION_OF("bash", "A failed guard in a start-up file skips only its statement") {
  harness::Fixture t;
  harness::write_file(t.home / "library", "set -u\nskipped=$absent\nhome() { echo \"$BASH_SOURCE\"; }\n");
  harness::write_file(t.home / ".bashrc",
                      "PATH=$PATH:/added\n: ${absent:?}; skipped=1\nfor file in library; do . ~/$file; done\n"
                      "alias hi='echo hi'\n");
  harness::Client& server = t.start({"--shell", row.program});
  has(server.run("hi; home; echo ${skipped-no} ${PATH#*:/added}"),
      {{"output", "hi\n" + (t.home / "library").string() + "\nno\n"}, {"notes", nullptr}});
  has(server.run(": ${absent:?}\ntouch reached"), {{"status", "completed"}, {"exitCode", 1}});
  CHECK_FALSE(exists(t.work / "reached"));
}

TEST_CASE("wait gives the exit code of a job whose end has been announced") {
  const std::string program = GENERATE("bash", "dash");
  ShellFixture shell(program);
  shell.run("mkfifo go; cat go | (cat; exit 7) & job=$!");
  // dash forgets a job that ends just as it returns to its prompt.
  const std::string stat =
      "/proc/" + std::to_string(std::stoi(shell.run("echo $$").value("output", ""))) + "/stat";
  harness::eventually("the shell sleeps",
                      [&] { return harness::read_file(stat).find(") S ") != std::string::npos; });
  const int read = shell.client.begin("read_shell_output", {{"timeoutSeconds", 30}});
  harness::write_file(shell.work / "go", "");
  // bash collects a job at once, and only Linux 6.15 and later then keep its status for others.
  says(shell.client.finish(read)["notes"], {program == "dash" ? "ended with exit code 7" : "has ended"});
  shell.run("true");
  has(shell.run("wait $job"), {{"exitCode", 7}});
}

}  // namespace shells
