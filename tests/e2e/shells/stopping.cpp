#include "tests/e2e/shells/table.hpp"

namespace shells {

FOR_EACH_SHELL("A timeout stops the whole line and keeps the state") {
  ShellFixture shell(row);
  shell.run(row.define);
  for (const std::string& endless : {std::string("/bin/sleep 600"), row.spin}) {
    CAPTURE(endless);
    has(shell.run(endless + "; touch late", {{"timeoutSeconds", 0.1}}),
        {{"status", "timed-out"}, {"shellStatus", "idle"}});
    CHECK(shell.run("greet $kept")["output"] == "hello yes\n");
  }
  CHECK_FALSE(exists(shell.work / "late"));
}

FOR_EACH_SHELL("The line stops even if its program survives Ctrl-C, or makes light of it") {
  ShellFixture shell(row);
  // The child says that it has begun, since only by then does it ignore Ctrl-C, as a job must.
  harness::write_file(shell.home / "script", R"(
    trap 'exit 0' INT
    sh -c 'echo $$ >child; echo begun; exec sleep 600' &
    wait)");
  shell.interrupt_when_begun("sh ../home/script; touch late");
  CHECK_FALSE(harness::alive(std::stoi(harness::read_file(shell.work / "child"))));
  shell.interrupt_when_begun("sh -c 'trap \"\" INT; echo begun; sleep 600'; touch late");
  CHECK(shell.run("/bin/ls")["output"] == "child\n");
}

FOR_EACH_SHELL("Stopping a command spares an earlier job") {
  ShellFixture shell(row);
  shell.run(row.start_job);
  shell.interrupt_when_begun("echo begun; /bin/sleep 600");
  CHECK(harness::alive(std::stoi(harness::read_file(shell.work / "job"))));
}

FOR_EACH_SHELL("A command that resists is stopped, and the shell lives") {
  ShellFixture shell(row);
  shell.run(row.define);
  for (const std::string& command : row.stubborn) {
    CAPTURE(command);
    shell.interrupt_when_begun(command);
    has(shell.run("greet $kept"), {{"output", "hello yes\n"}, {"exitCode", 0}});
  }
}

FOR_EACH_SHELL("Nothing of a stop is left to reach a later command") {
  ShellFixture shell(row);
  shell.interrupt_when_begun("sh -c 'echo begun; sleep 600'");
  has(shell.run("exit 7"), {{"status", "crashed"}, {"exitCode", 7}});
}

FOR_EACH_SHELL("A command can be cancelled at any instant") {
  ShellFixture shell(row);
  shell.run(row.define);
  for (int round = 0; round < 20; ++round) {
    const int call = shell.client.begin("execute_shell_command", {{"command", "/bin/sleep 600"}});
    for (int delay = 0; delay < round; ++delay) shell.client.result("ping");
    shell.client.cancel(call);
    has(shell.run("greet $kept", {{"shellId", "shell-1"}}), {{"output", "hello yes\n"}, {"exitCode", 0}});
  }
}

}  // namespace shells
