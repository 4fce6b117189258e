// Commands that take too much memory: --max-memory-mb, and the kernel's OOM killer.

#include <algorithm>
#include <cstdlib>

#include <unistd.h>

#include "tests/e2e/machines/machine.hpp"

namespace machines {
namespace {

/// A server for commands that run until something stops them. None may have to wait out the grace.
Client& start_patient_server(Machine& machine, Words flags = {}) {
  machine.use_defaults();
  // `python3 hold MIB` fills that much, and stays.
  write_file(machine.work / "hold", R"(
import os, sys, time
print(os.getpid(), file=open('pids', 'a'), flush=True)
data = b'x' * (int(sys.argv[1]) << 20)
time.sleep(600)
)");
  flags.insert(flags.end(), {"--no-rc", "--timeout", "40", "--grace", "600"});
  return machine.start(std::move(flags));
}

Client& start_limited_server(Machine& machine, const std::string& shell = "bash") {
  return start_patient_server(machine, {"--max-memory-mb", "100", "--shell", shell});
}

void require_gone(const Machine& machine) {
  REQUIRE_FALSE(machine.pids().empty());
  eventually("their end", [&] { return std::ranges::none_of(machine.pids(), alive); });
}

/// A cgroup of 150 MiB, under the one that scripts/test-old-kernel names in SR_TEST_CGROUP. The kernel's OOM
/// killer takes no process outside it.
class SmallCgroup {
 public:
  SmallCgroup() {
    const char* parent = std::getenv("SR_TEST_CGROUP");
    REQUIRE(parent != nullptr);
    folder_ = std::string(parent) + "/small-XXXXXX";
    REQUIRE(mkdtemp(folder_.data()) != nullptr);
    write_file(folder_ + "/memory.max", "150M");
  }
  SmallCgroup(const SmallCgroup&) = delete;
  ~SmallCgroup() { rmdir(folder_.c_str()); }

  [[nodiscard]] std::string members_file() const { return folder_ + "/cgroup.procs"; }
  /// The server must not have started a shell yet.
  Client& take(Client& server) const {
    write_file(members_file(), std::to_string(server.process().pid()));
    return server;
  }

 private:
  std::string folder_;
};

bool blames_memory(const Json& result) {
  return result.value("notes", Json()).dump().find("ran out of memory") != std::string::npos;
}

}  // namespace

TEST_CASE("Commands have a higher OOM score than the server, whatever that has") {
  const std::string own = GENERATE("", "990");
  Machine t;
  auto launch = t.server({"--no-rc"});
  if (!own.empty()) launch.command.insert(launch.command.begin(), {"choom", "-n", own, "--"});
  auto& server = t.connect(launch);
  has(server.run("cat /proc/self/oom_score_adj"), {{"output", "1000\n"}});
  const std::string score = "/proc/" + std::to_string(server.process().pid()) + "/oom_score_adj";
  CHECK(read_file(score) == (own.empty() ? read_file("/proc/self/oom_score_adj") : own + "\n"));
}

TEST_CASE("The memory limit stops all of a command, and keeps the shell") {
  const std::string shell = GENERATE("bash", "zsh", "sh", "fish");
  CAPTURE(shell);
  Machine t;
  auto& server = start_limited_server(t, shell);
  server.run("export KEPT=yes");
  const Json result = has(server.run("python3 hold 200; touch late"), {{"status", "interrupted"}});
  says(result["notes"], {"The command was stopped", "100 MiB", "--max-memory-mb", "python3 (pid "});
  require_gone(t);
  CHECK_FALSE(exists(t.work / "late"));
  has(server.run("echo $KEPT"), {{"output", "yes\n"}, {"shellId", "shell-1"}, {"notes", nullptr}});
}

TEST_CASE("The memory limit is on the sum of a command's processes, and gives one far over it no grace") {
  Machine t;
  auto& server = start_limited_server(t);
  const Json result =
      server.run(R"(sh -c 'trap "" INT TERM; for i in 1 2 3 4; do python3 hold 50 & done; wait')");
  says(has(result, {{"status", "interrupted"}})["notes"], {"--max-memory-mb"});
  require_gone(t);
}

TEST_CASE("Shared pages count once against the memory limit, and reserved address space not at all") {
  Machine t;
  auto& server = start_limited_server(t);
  write_file(t.work / "share", R"(
import mmap, os, time
reserved = mmap.mmap(-1, 512 << 20, flags=mmap.MAP_PRIVATE)
data = b'x' * (50 << 20)
for child in range(5):
    if os.fork() == 0: time.sleep(600)
open('ready', 'w')
time.sleep(600)
)");
  server.run("python3 share &");
  eventually("its children", [&] { return exists(t.work / "ready"); });
  // The measurements that stop this command cover the job too, so by now the job would have been stopped if
  // its shared memory were counted for each child.
  has(server.run("python3 hold 200"), {{"status", "interrupted"}});
  CHECK(std::ranges::count(leftovers::process_names(t), "python3") == 6);
}

TEST_CASE("The memory limit stops a command and a job that no call waits for") {
  const auto [command, background, phrase] = GENERATE(table<std::string, bool, std::string>({
      {"read line <gate; python3 hold 200", true, "The command was stopped"},
      {"sh -c 'read line <gate; python3 hold 200; touch late' &", false, "Its job was stopped"},
  }));
  CAPTURE(command);
  Machine t;
  auto& server = start_limited_server(t);
  server.run("mkfifo gate; sleep 600 & bystander=$!");
  server.run(command, {{"background", background}});
  write_file(t.work / "gate", "go\n");
  eventually("its start", [&] { return !t.pids().empty(); });
  require_gone(t);
  says(server.call("read_shell_output", {{"shellId", "shell-1"}})["notes"], {phrase, "--max-memory-mb"});
  has(server.run("kill -0 $bystander", {{"shellId", "shell-1"}}), {{"exitCode", 0}});
  CHECK_FALSE(exists(t.work / "late"));
}

TEST_CASE(
    "The memory limit stops a loop in the shell itself, and what that has kept stops no later command") {
  Machine t;
  auto& server = start_limited_server(t);
  const Json result =
      server.run("printf -v mib %1000000s; for i in {1..400}; do kept[i]=$mib; done; while :; do :; done");
  says(has(result, {{"status", "interrupted"}})["notes"], {"--max-memory-mb", "bash (pid "});
  has(server.run("sleep 0.3; echo ${#kept[1]}"), {{"output", "1000000\n"}, {"shellId", "shell-1"}});
}

// The cases below make memory run out, so they are hidden. scripts/check-all runs them in an emulated
// machine.

TEST_CASE("When memory runs out, the kernel takes a command and the result says so", "[.][cgroup]") {
  const auto [command, exit_code] = GENERATE(table<std::string, int>({
      {"python3 hold 300", 137},
      {"make", 2},
      {"make >log 2>&1", 2},
      {"make 2>&1 | tail", 0},
  }));
  CAPTURE(command);
  const SmallCgroup cgroup;
  Machine t;
  auto& server = cgroup.take(start_patient_server(t));
  write_file(t.work / "Makefile", "all:\n\tpython3 hold 300\n");
  CHECK(blames_memory(has(server.run(command), {{"exitCode", exit_code}})));
  has(server.run("sh -c 'kill -9 $$'"), {{"exitCode", 137}, {"shellId", "shell-1"}, {"notes", nullptr}});
}

TEST_CASE("The result says so if the kernel takes the shell itself", "[.][cgroup]") {
  const SmallCgroup cgroup;
  Machine t;
  auto& server = cgroup.take(start_patient_server(t));
  CHECK(blames_memory(has(server.run("printf -v all %300000000s"), {{"status", "crashed"}})));
  has(server.run("echo on"), {{"output", "on\n"}});
}

TEST_CASE("The kernel takes a command before a larger program beside the server", "[.][cgroup]") {
  const SmallCgroup cgroup;
  Machine t;
  auto& server = cgroup.take(start_patient_server(t));
  const std::string fill = "data = b'x' * (90 << 20); open('full', 'w'); input()";
  guide::Process client(
      t.launch({"sh", "-c", R"(echo $$ >"$0"; exec python3 -c "$1")", cgroup.members_file(), fill}));
  eventually("its memory", [&] { return exists(t.work / "full"); });
  CHECK(blames_memory(has(server.run("python3 hold 300"), {{"exitCode", 137}})));
  CHECK(alive(client.pid()));
}

TEST_CASE("A command is not blamed for another shell's or another cgroup's lack of memory", "[.][cgroup]") {
  const bool in_other_shell = GENERATE(true, false);
  const std::string ending = GENERATE("false", "sh -c 'kill -9 $$'");
  CAPTURE(in_other_shell, ending);
  const SmallCgroup cgroup;
  const SmallCgroup other;
  Machine t;
  auto& server = cgroup.take(start_patient_server(t));
  has(server.run("read line; " + ending), {{"status", "waiting-for-input"}});
  if (in_other_shell) {
    CHECK(blames_memory(server.run("python3 hold 300")));
  } else {
    const Words hog{"sh", "-c", R"(echo $$ >"$0"; python3 hold 300; exit $?)", other.members_file()};
    CHECK(guide::run_program(t.launch(hog)).status == 137);
  }
  CHECK_FALSE(blames_memory(has(server.send("go", {{"shellId", "shell-1"}}), {{"status", "completed"}})));
}

}  // namespace machines
