#include <csignal>

#include "tests/e2e/shells/table.hpp"

namespace shells {

FOR_EACH_SHELL("A result names the job that its command has left, and the job's end is announced") {
  ShellFixture shell(row);
  Json started = shell.run(row.start_job);
  const int job = std::stoi(harness::read_file(shell.work / "job"));
  says(started["notes"], {"left a job running", "(pid " + std::to_string(job) + ")"});
  has(shell.run("echo next"), {{"notes", nullptr}});

  const int read = shell.client.begin("read_shell_output", {{"timeoutSeconds", 30}});
  shell.client.result("ping");
  kill(job, SIGKILL);
  says(has(shell.client.finish(read), {{"commandId", started["commandId"]}})["notes"], {"has ended"});
}

FOR_EACH_LOCAL_SHELL("After exit, an earlier job runs on until the shell is closed") {
  ShellFixture shell(row);
  shell.run(row.start_job);
  const int job = std::stoi(harness::read_file(shell.work / "job"));
  says(has(shell.run("exit 3"), {{"status", "crashed"}, {"exitCode", 3}})["notes"], {"jobs run on"});
  says(shell.client.text(), {"shell exited"});
  has(shell.client.run("echo next"), {{"shellId", "shell-2"}});
  CHECK(harness::alive(job));
  shell.client.call("close_shell", {{"shellId", "shell-1"}});
  CHECK_FALSE(harness::alive(job));
}

FOR_EACH_SHELL("cwd enters the folder that now has the name") {
  ShellFixture shell(row);
  const auto project = shell.work / "project";
  create_directory(project);
  shell.run("echo old", {{"cwd", project}});
  rename(project, shell.work / "backup");
  create_directory(project);
  has(shell.run("touch new", {{"cwd", project}}), {{"exitCode", 0}, {"cwd", project}});
  CHECK(exists(project / "new"));
}

FOR_EACH_VERSION_OF("bash", "A result gives the new name of a folder that has been moved") {
  ShellFixture shell(row);
  shell.run("mkdir project && cd project");
  has(shell.run("mv ../project ../backup"), {{"cwd", shell.work / "backup"}});
}

}  // namespace shells
