// A background job that nohup has started outlives its shell and the server. Nothing else does.

#include <algorithm>
#include <csignal>

#include "tests/e2e/machines/machine.hpp"

namespace machines {
namespace {

/// The script `job` notes its pid, and runs until the scratch folder has gone.
class JobMachine : public Machine {
 public:
  JobMachine() {
    write_file(work / "job", "#!/bin/sh\necho $$ >>pids; while [ -e job ]; do sleep 0.1; done\n");
    permissions(work / "job", std::filesystem::perms::owner_all);
  }

  void await_jobs(std::size_t count) const {
    eventually("the jobs have started", [&] { return pids().size() == count; });
  }
  [[nodiscard]] std::size_t live_jobs() const { return std::ranges::count_if(pids(), alive); }
};

}  // namespace

TEST_CASE("However nohup is used in the background, close_shell leaves the job and names it") {
  const std::string shell = GENERATE("bash", "zsh", "sh");
  CAPTURE(shell);
  JobMachine t;
  write_file(t.work / "start", "nohup ./job >/dev/null 2>&1 &");
  // Node restores the default action for HUP, which nohup had set to be ignored.
  write_file(t.work / "job.js", R"(fs = require("fs"); fs.appendFileSync("pids", process.pid + "\n");
                                   setInterval(() => fs.existsSync("job") || process.exit(), 100))");
  const Words commands{"nohup ./job &",
                       "/usr/bin/nohup ./job </dev/null >/dev/null 2>&1 &",
                       "env A=1 nohup ./job >/dev/null 2>&1 &",
                       "nohup bash -c 'cd . && ./job' </dev/null >/dev/null 2>&1 &",
                       "nohup sh -c 'env -i ./job & wait' >/dev/null 2>&1 &",
                       "nohup sh -c './job &' >/dev/null 2>&1 &",
                       "cd . && nohup ./job >/dev/null 2>&1 &",
                       "nohup ./job 2>&1 | cat >log &",
                       "nohup node job.js >/dev/null 2>&1 &",
                       "sh start",
                       "bash start"};
  auto& server = t.start({"--no-rc", "--shell", shell});
  for (const std::string& command : commands) server.run(command);
  server.run("nohup ./job >/dev/null 2>&1 &", {{"tty", false}});
  t.await_jobs(commands.size() + 1);

  const Json notes = server.call("close_shell", {{"shellId", "shell-1"}})["notes"];
  says(notes, {"nohup", "(pid " + std::to_string(t.pids().at(0)) + ")"});
  server.process().close_input();
  server.process().wait();
  CHECK(t.live_jobs() == commands.size() + 1);
}

TEST_CASE("A nohup job outlives a server that is killed, and the job beside it does not") {
  JobMachine t;
  auto& server = t.start({"--no-rc"});
  server.run("nohup ./job >/dev/null 2>&1 &");
  t.await_jobs(1);
  server.run("./job &");
  t.await_jobs(2);
  const pid_t guardian = leftovers::guardian_of(server.process().pid());
  server.process().signal_group(SIGKILL);
  eventually("the guardian is done", [&] { return !alive(guardian); });
  CHECK(alive(t.pids().at(0)));
  CHECK_FALSE(alive(t.pids().at(1)));
}

TEST_CASE("A job that ignores HUP by itself ends with its shell, even if it has let go of the terminal") {
  const std::string shell = GENERATE("bash", "zsh", "sh");
  const bool tty = GENERATE(true, false);
  CAPTURE(shell, tty);
  JobMachine t;
  auto& server = t.start({"--no-rc", "--shell", shell});
  server.run("exec </dev/null >/dev/null 2>&1; (trap '' HUP; exec ./job) & (trap '' HUP; ./job &)",
             {{"tty", tty}});
  t.await_jobs(2);
  has(server.call("close_shell", {{"shellId", "shell-1"}}), {{"notes", nullptr}});
  CHECK(t.live_jobs() == 0);
}

TEST_CASE("Ignoring HUP is not enough, and nor is nohup in the foreground or in a command that is stopped") {
  JobMachine t;
  auto& server = t.start({"--no-rc"});
  server.run("(trap '' HUP; ./job &); (trap '' HUP; ./job </dev/null >/dev/null 2>&1 &); ./job & disown -h");
  server.run("nohup ./job >/dev/null 2>&1 & sleep 600", {{"background", true}});
  t.await_jobs(4);
  server.call("interrupt_shell", {{"shellId", "shell-1"}});
  CHECK(t.live_jobs() == 3);

  server.run("nohup ./job", {{"background", true}});
  t.await_jobs(5);
  has(server.call("close_shell", {{"shellId", "shell-1"}}), {{"notes", nullptr}});
  CHECK(t.live_jobs() == 0);
}

}  // namespace machines
