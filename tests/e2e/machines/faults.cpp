// When the system runs out of something, a call fails with the cause, and the other shells go on.

#include <sys/resource.h>

#include "tests/e2e/machines/machine.hpp"
#include "tests/support/harness/leftovers.hpp"

namespace machines {

TEST_CASE("No pseudo-terminal is left") {
  if (!GuestMachine::possible()) return;
  GuestMachine t;
  auto& server = t.start_as_guest({}, R"(mount -n -t devpts -o newinstance,max=2,ptmxmode=666 none /dev/pts
                                         mount -n --bind /dev/pts/ptmx /dev/ptmx)");
  server.call("create_shell");
  server.call("create_shell");
  says(server.refused("create_shell"), {"no pseudo-terminal is left"});
  says(server.refused("execute_shell_command", {{"command", "true"}}), {"no pseudo-terminal is left"});
  require_working(server);

  server.call("close_shell", {{"shellId", "shell-2"}});
  has(server.run("echo again"), {{"shellId", "shell-3"}, {"output", "again\n"}});
  server.process().stop();
  t.require_nothing_left();
}

TEST_CASE("A path or a variable that no system would take is refused for its length") {
  Machine t;
  auto& server = t.start();
  std::string deep;
  while (deep.size() < 2'000'000) deep += "a/";
  says(server.refused("execute_shell_command", {{"command", "true"}, {"cwd", deep}}), {"too long"});
  says(server.refused("create_shell", {{"shell", deep}}), {"no such program"});
  if (SANITIZED == 0) CHECK(leftovers::kilobytes(server.process().pid(), "VmHWM") < 60'000);
  says(server.refused("create_shell", {{"env", {"BIG=" + deep.substr(0, 200'000)}}}), {"BIG is too long"});
}

TEST_CASE("A hundred shells open at once, past the soft limit on descriptors, which they still get") {
  Machine t;
  guide::Launch launch = t.server({"--max-shells", "100", "--shell", "sh", "--no-rc"});
  launch.command.insert(launch.command.begin(), {"prlimit", "--nofile=256:"});
  auto& server = t.connect(launch);
  std::vector<int> calls(100);
  for (int& call : calls) call = server.begin("create_shell");
  for (const int call : calls) has(server.finish(call), {{"status", "idle"}});
  has(server.run("ulimit -n", {{"shellId", "shell-100"}}), {{"output", "256\n"}});
}

// The sanitizers need descriptors of their own, so only the other builds have these tests.
#if !SANITIZED

namespace {

/// Sets the process's limit on descriptors, and returns the previous limit.
rlim_t limit_descriptors(pid_t pid, rlim_t count) {
  rlimit limit{};
  REQUIRE(prlimit(pid, RLIMIT_NOFILE, nullptr, &limit) == 0);
  std::swap(limit.rlim_cur, count);
  REQUIRE(prlimit(pid, RLIMIT_NOFILE, &limit, nullptr) == 0);
  return count;
}

}  // namespace

TEST_CASE("A server that starts with few descriptors says so, or serves the shells that fit") {
  int served = 0;
  for (int limit = 4; served < 3; ++limit) {
    CAPTURE(limit);
    REQUIRE(limit < 64);
    Machine t;
    guide::Launch launch = t.server();
    launch.command.insert(launch.command.begin(), {"prlimit", "--nofile=" + std::to_string(limit)});
    auto& server = t.connect(launch, {.revision = guide::modern_revision});
    try {
      int shells = 0;
      while (!server.invoke("create_shell").is_error) ++shells;
      says(server.text(), {"too many open files"});
      if (shells > 0) {
        require_working(server);
        has(server.run("seq 20000", {{"shellId", "shell-1"}}), {{"totalLines", 20000}});
        ++served;
      }
    } catch (const guide::Disconnected&) {
      CHECK(server.process().wait() == 1);
      says(server.process().errors(), {"too many open files"});
    }
    server.process().stop();
    t.require_nothing_left();
  }
}

TEST_CASE("Descriptors may run out at any point of opening a shell") {
  Machine t;
  auto& server = t.start();
  const pid_t pid = server.process().pid();
  server.run("true");
  const Words descriptors = leftovers::descriptors(pid);
  const Words files = leftovers::files(t.tmp);

  for (rlim_t limit = descriptors.size();; ++limit) {
    CAPTURE(limit - descriptors.size());
    limit_descriptors(pid, limit);
    if (!server.invoke("create_shell").is_error) break;
    says(server.text(), {"No shell could be started", "too many open files"});
    REQUIRE(leftovers::descriptors(pid) == descriptors);
    REQUIRE(leftovers::children(pid).size() == 2);
    REQUIRE(leftovers::files(t.tmp) == files);
    has(server.run("echo still"), {{"output", "still\n"}});
  }
  require_working(server, "shell-2");
}

TEST_CASE("With no descriptor to spare, a shell still runs commands, stops them and closes") {
  Machine t;
  auto& server = t.start();
  const pid_t pid = server.process().pid();
  server.run("(trap '' HUP TERM; sleep 600 & echo $! >pids)");
  rlim_t first_free = 0;
  while (std::filesystem::is_symlink("/proc/" + std::to_string(pid) + "/fd/" + std::to_string(first_free)))
    ++first_free;
  const rlim_t usual = limit_descriptors(pid, first_free);

  has(server.run("echo still"), {{"output", "still\n"}});
  has(server.run("sleep 600", {{"timeoutSeconds", 0.3}}), {{"status", "timed-out"}, {"shellStatus", "idle"}});
  says(has(server.run("seq 200000"), {{"exitCode", 0}})["notes"], {"too many open files"});
  says(server.read({{"commandId", 1}})["notes"], {"running"});
  server.call("close_shell", {{"shellId", "shell-1"}});
  CHECK_FALSE(alive(t.pids().at(0)));

  limit_descriptors(pid, usual);
  require_working(server, server.call("create_shell")["shellId"]);
}

#endif

TEST_CASE("The server can't fork") {
  if (!GuestMachine::possible()) return;
  GuestMachine t;
  auto& server = t.start_as_guest();
  const pid_t pid = server.process().pid();
  const auto refused_with = [&](int processes) {
    t.limit(pid, "nproc", processes);
    says(server.refused("create_shell"), {"No shell could be started", "Resource temporarily unavailable"});
    t.limit(pid, "nproc", 1000);
  };
  refused_with(1);
  has(server.call("create_shell"), {{"shellId", "shell-1"}});
  const Words descriptors = leftovers::descriptors(pid);
  refused_with(3);
  CHECK(leftovers::descriptors(pid) == descriptors);
  require_working(server);
  require_working(server, server.call("create_shell")["shellId"]);
  server.process().stop();
  t.require_nothing_left();
}

TEST_CASE("A shell that can't fork keeps its state") {
  if (!GuestMachine::possible()) return;
  const std::string shell = GENERATE("bash", "zsh", "sh");
  CAPTURE(shell);
  GuestMachine t;
  auto& server = t.start_as_guest({"--shell", shell});
  const pid_t pid = std::stoi(server.run("state=intact; echo $$")["output"].get<std::string>());
  t.limit(pid, "nproc", 1);
  // bash retries a failed fork until it is stopped.
  says(has(server.run("/bin/true", {{"timeoutSeconds", 0.5}}), {{"shellStatus", "idle"}})["output"],
       {"fork"});
  has(server.run("while :; do :; done", {{"timeoutSeconds", 0.05}}), {{"status", "timed-out"}});
  t.limit(pid, "nproc", 1000);
  has(server.run("/bin/echo $state"), {{"output", "intact\n"}, {"shellId", "shell-1"}});
}

TEST_CASE("The runtime folder is deleted under a live server") {
  const std::string shell = GENERATE("bash", "zsh", "sh");
  CAPTURE(shell);
  Machine t;
  auto& server = t.start({"--shell", shell});
  server.run("seq 200000");
  has(server.run("rm -r \"$TMPDIR\"; echo survived"), {{"output", "survived\n"}, {"exitCode", 0}});
  require_working(server);
  says(server.read({{"commandId", 1}, {"fromLine", 100000}})["notes"], {"lost"});

  const Json during = server.run("seq 200000; rm -r \"$TMPDIR\"/*; seq 200000; echo end");
  says(has(during, {{"exitCode", 0}})["output"], {"200000\nend"});
  says(during["notes"], {"lost"});

  const Json after = has(server.run("seq 20000"), {{"totalLines", 20000}});
  CHECK(read_file(after.at("outputFile")).ends_with("19999\n20000\n"));
  server.process().stop();
  t.require_nothing_left();
}

TEST_CASE("While a client reads nothing, shells go on and time out, and no reply is lost") {
  Machine t;
  auto& server = t.start();
  for (const char* name : {"loud", "slow"}) server.call("create_shell", {{"name", name}});
  std::vector<int> calls(10);
  for (int& call : calls)
    call = server.begin("execute_shell_command", {{"shellId", "loud"}, {"command", "seq 20000"}});
  const int slow = server.begin("execute_shell_command",
                                {{"shellId", "slow"}, {"command", "sleep 600"}, {"timeoutSeconds", 0.3}});
  // The replies are several times what the pipe holds.
  for (const std::string name : {"loud", "slow"})
    server.begin("execute_shell_command", {{"shellId", name}, {"command", "touch " + name}});
  eventually("both shells reach their last command",
             [&] { return exists(t.work / "loud") && exists(t.work / "slow"); });

  for (const int call : calls) has(server.finish(call), {{"totalLines", 20000}});
  has(server.finish(slow), {{"status", "timed-out"}});
}

}  // namespace machines
