// Stops, stalls and exits of far shells, and what they leave.

#include <csignal>
#include <thread>

#include "tests/e2e/far/far_fixture.hpp"
#include "tests/e2e/far/slow_link.hpp"

namespace far_shells {
namespace {

/// Starts a job in the shell inside shell-1, and returns its pid.
pid_t start_job(Client& server, const std::string& job, const Json& arguments = inside()) {
  has(server.run(job + " & echo $! >~/pid", arguments), {{"exitCode", 0}});
  return std::stoi(server.run("cat ~/pid", arguments)["output"].get<std::string>());
}

/// Cuts the connection to a shell that has a job, once `command` has printed "up".
void require_cut_leaves_nothing(SshFixture& t, const std::string& shell, const std::string& command) {
  SlowLink link(t.sshd.port, {});
  enter(t.server, t.ssh(shell, {"-p", link.port}));
  start_job(t.server, "sleep 600");
  t.server.run(command, inside({{"waitFor", "^up"}}));
  link.cut();
  eventually("nothing is left", [&] { return leftovers::processes(t.sshd.far).empty(); });
}

}  // namespace

TEST_CASE("A stop on a silent link is carried out when the link is back") {
  if (!SshFixture::possible()) return;
  SshFixture t({"--no-rc", "--grace", "1"});
  SlowLink link(t.sshd.port, {});
  enter(t.server, t.ssh("bash", {"-p", link.port}));
  t.server.run("true", inside());
  // Once the steps that follow a command are over, the next line is typed at once.
  t.server.run("true", inside());

  link.silent = true;
  says(t.server.run("tail -f /dev/null & tail -f /dev/null; touch late",
                    inside({{"timeoutSeconds", 0.1}}))["notes"],
       {"could not stop"});
  link.silent = false;
  has(t.server.read({{"waitFor", "no such line"}}), {{"status", "timed-out"}, {"output", ""}});
  CHECK_FALSE(exists(t.far_home / "late"));
  CHECK(std::ranges::count(leftovers::process_names(t.sshd.far), "tail") == 0);
}

TEST_CASE("Far stops at any moment print nothing, and leave no pipe") {
  if (!SshFixture::possible()) return;
  const std::string shell = GENERATE("bash", "zsh -f", "dash");
  CAPTURE(shell);
  SshFixture t;
  enter(t.server, t.ssh(shell));
  t.server.run("kept=yes", inside());
  for (int round = 0; round < 16; ++round) {
    const char* command = round % 4 < 2 ? "sleep 600" : "set -e; f() { sleep 600; }; f";
    has(t.server.run(command, inside({{"tty", round % 2 == 0}, {"timeoutSeconds", 0.001 * (1 + round)}})),
        {{"status", "timed-out"}, {"output", ""}});
  }
  has(t.server.run("echo $kept", inside()), {{"output", "yes\n"}});
  CHECK(leftovers::files(t.sshd.far.tmp).empty());
}

TEST_CASE("A stall of the server does not cut a far shell that is being set up") {
  harness::Fixture t;
  auto& server = t.start({"--no-rc", "--startup-timeout", "2"});
  // The far script runs id as it is installed.
  write_file(t.work / "id", "#!/bin/sh\ntouch asked; until [ -e go ]; do sleep 0.01; done; echo me");
  permissions(t.work / "id", std::filesystem::perms::owner_all);
  const int call = server.begin("create_shell", {{"via", "PATH=$PWD:$PATH dash"}});
  eventually("the script runs", [&] { return exists(t.work / "asked"); });
  kill(server.process().pid(), SIGSTOP);
  std::this_thread::sleep_for(std::chrono::milliseconds(2500));
  kill(server.process().pid(), SIGCONT);
  server.request("ping");
  write_file(t.work / "go", "");
  has(server.finish(call), {{"status", "idle"}});
}

TEST_CASE("The jobs of a via shell outlast its exit, and only nohup's outlast its closing") {
  if (!SshFixture::possible()) return;
  const std::string shell = GENERATE("bash", "zsh -f", "dash", "busybox sh");
  CAPTURE(shell);
  if (shell.starts_with("busybox") && !machines::installed({"/usr/bin/busybox"})) return;
  SshFixture t({"--no-rc", "--grace", "0.3"});
  const Json first{{"shellId", "shell-1"}};
  t.server.call("create_shell", {{"via", t.ssh(shell)}});
  const pid_t plain = start_job(t.server, "sleep 600", first);
  const pid_t stubborn = start_job(t.server, R"(sh -c 'trap "" HUP TERM; exec sleep 600')", first);
  const pid_t lasting = start_job(t.server, "nohup sleep 60 >/dev/null 2>&1", first);
  const pid_t brief = start_job(t.server, "sleep 600", first);

  says(has(t.server.run("trap 'echo cleaned; exit 1' EXIT; false || exit 1", first),
           {{"status", "crashed"}, {"shellStatus", "crashed"}, {"output", "cleaned\n"}})["notes"],
       {"run on"});
  kill(brief, SIGTERM);
  eventually("a job's end is announced", [&] {
    t.server.shells();
    return t.server.text().find("A job of command") != std::string::npos;
  });
  CHECK(harness::alive(plain));
  CHECK(harness::alive(stubborn));

  says(t.server.call("close_shell", first)["notes"], {"nohup", "pid " + std::to_string(lasting)});
  CHECK_FALSE(harness::alive(plain));
  CHECK_FALSE(harness::alive(stubborn));
  REQUIRE(harness::alive(lasting));
  kill(lasting, SIGKILL);
}

TEST_CASE("Closing a via shell ends its jobs and runs its EXIT trap, whether it is busy or idle") {
  if (!SshFixture::possible()) return;
  const std::string shell = GENERATE("bash", "zsh -f", "dash", "busybox sh");
  const bool busy = GENERATE(true, false);
  CAPTURE(shell, busy);
  if (shell.starts_with("busybox") && !machines::installed({"/usr/bin/busybox"})) return;
  SshFixture t;
  const Json first{{"shellId", "shell-1"}};
  t.server.call("create_shell", {{"via", t.ssh(shell)}});
  t.server.run("trap 'touch ~/cleaned' EXIT", first);
  const pid_t job = start_job(t.server, "sleep 600", first);
  if (busy) t.server.run("sh -c 'echo up; exec sleep 600'", {{"shellId", "shell-1"}, {"waitFor", "^up"}});

  t.server.call("close_shell", first);
  CHECK_FALSE(harness::alive(job));
  CHECK(exists(t.far_home / "cleaned"));
}

TEST_CASE("Closing a via shell that has just exited waits for what its launcher has left") {
  harness::Fixture t;
  auto& server = t.start({"--no-rc", "--grace", "1"});
  write_file(t.work / "launch", "trap '' HUP TERM; sleep 600 & echo $! >pid; dash -i");
  server.call("create_shell", {{"via", "sh launch"}});
  has(server.run("exit 3", {{"shellId", "shell-1"}}), {{"status", "crashed"}});
  server.call("close_shell", {{"shellId", "shell-1"}});
  CHECK_FALSE(harness::alive(std::stoi(read_file(t.work / "pid"))));
}

TEST_CASE("A lost connection ends the far command, its shell and the jobs") {
  if (!SshFixture::possible()) return;
  const std::string shell = GENERATE("bash", "zsh -f", "dash");
  CAPTURE(shell);
  SshFixture t({"--no-rc", "--grace", "0.3"});
  require_cut_leaves_nothing(
      t, shell, R"(trap 'touch cleaned' EXIT; sh -c 'trap "" HUP TERM; echo up; exec sleep 600')");
  CHECK(exists(t.far_home / "cleaned"));
}

TEST_CASE("A lost connection ends a far shell that never gets to its trap, and its jobs") {
  if (!SshFixture::possible()) return;
  const std::string shell = GENERATE("bash", "zsh -f", "dash");
  CAPTURE(shell);
  SshFixture t({"--no-rc", "--grace", "0.3"});
  require_cut_leaves_nothing(t, shell, "trap '' HUP; echo up; while :; do :; done");
}

TEST_CASE("After an exit inside, jobs hold the connection until they end or are stopped") {
  if (!SshFixture::possible()) return;
  SshFixture t;
  const Json first{{"shellId", "shell-1"}};
  const auto exit_with_job = [&] {
    enter(t.server, t.ssh(), {{"inside", false}});
    const pid_t job = start_job(t.server, "sleep 600");
    says(has(t.server.run("false || exit 1", inside()),
             {{"status", "crashed"}, {"exitCode", 1}, {"shellStatus", "busy"}})["notes"],
         {"interrupt_shell"});
    says(refusal(t.server, "touch stray"), {"nothing ran"});
    CHECK(harness::alive(job));
    return job;
  };

  const pid_t stopped = exit_with_job();
  has(t.server.call("interrupt_shell", first), {{"shellStatus", "idle"}});
  eventually("the job ends", [&] { return !harness::alive(stopped); });

  kill(exit_with_job(), SIGTERM);
  eventually("the launcher ends", [&] { return t.server.shells()["shell-1"]["status"] == "idle"; });
  CHECK_FALSE(exists(t.far_home / "stray"));
}

TEST_CASE("Ctrl-C ends the jobs of a shell that has exited within a far shell") {
  const std::string shell = GENERATE("bash --norc", "zsh -f", "dash");
  CAPTURE(shell);
  harness::Fixture t;
  auto& server = t.start({"--no-rc"});
  enter(server, shell.starts_with("zsh") ? shell : "bash --norc");
  enter(server, shell, inside());
  const pid_t job = start_job(server, "sleep 600");
  has(server.run("exit", inside()), {{"status", "crashed"}, {"shellStatus", "busy"}});
  CHECK(harness::alive(job));
  has(server.call("interrupt_shell", {{"shellId", "shell-1"}}), {{"status", "interrupted"}, {"output", ""}});
  CHECK_FALSE(harness::alive(job));
  has(server.run("echo back", inside()), {{"output", "back\n"}});
}

}  // namespace far_shells
