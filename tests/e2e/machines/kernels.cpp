// Shells work on kernels that lack Linux's extras: gVisor, and Linux with no /proc and no pidfds.

#include <cerrno>
#include <filesystem>
#include <string>

#include <sys/syscall.h>
#include <unistd.h>

#include "tests/e2e/machines/machine.hpp"
#include "tests/support/harness/session.hpp"
#include "tests/support/harness/system_calls.hpp"

namespace machines {
namespace {

/// Makes the pidfd calls fail, as the seccomp profiles of older containers do.
void refuse_pidfds() {
  harness::refuse_system_call(SYS_pidfd_open, EPERM);
  harness::refuse_system_call(SYS_pidfd_send_signal, EPERM);
}

constexpr const char* gvisor = "gVisor";
constexpr const char* no_proc = "no /proc and no pidfds";

guide::Launch on_kernel(const std::string& kernel, guide::Launch launch) {
  const std::filesystem::path root = launch.directory.parent_path();
  const std::string state = root / "runsc";
  // gVisor runs as nobody, and reads its configuration from TMPDIR.
  if (kernel == gvisor)
    permissions(root, std::filesystem::perms::others_exec, std::filesystem::perm_options::add);
  const Words wrapper = kernel == gvisor
                            ? Words{"runsc", "--root", state, "--network=none", "--ignore-cgroups", "do"}
                            : Words{"bwrap", "--dev-bind", "/", "/", "--tmpfs", "/proc"};
  launch.command.insert(launch.command.begin(), wrapper.begin(), wrapper.end());
  if (kernel == no_proc) launch.before_exec = refuse_pidfds;
  return launch;
}

/// Whether this kernel can be tried here. Reports a skip if not, except in a sanitized build.
bool is_available(const std::string& kernel) {
  // The sanitizers themselves need Linux's /proc.
  if (SANITIZED != 0) return false;
  if (kernel != gvisor) return true;
  if (geteuid() != 0) skip("gVisor needs root");
  return geteuid() == 0 && installed({"/usr/bin/runsc"});
}

/// Runs a server beside an unrelated process. Exits with 0 if the server leaves nothing behind
/// and that process lives. The script checks this itself, since gVisor's processes and files can
/// be seen only from within.
constexpr const char* supervisor = R"sh(
  sleep 600 </dev/null >/dev/null & stranger=$!
  "$@"
  exec >&-
  left() {
    for pid in $(cat pids); do kill -0 "$pid" 2>/dev/null && echo "$pid"; done
    ls "$TMPDIR" | grep shell-registry
  }
  for attempt in $(seq 150); do [ "$(left)" ] || break; sleep 0.1; done
  kill $stranger; wait $stranger
  [ $? = 143 ] && [ "$(wc -l <pids)" = 4 ] && ! left | grep . >&2
)sh";

void require_timeout_spares_shell(Client& server, const std::string& command) {
  CAPTURE(command);
  has(server.run(command + "; kept=no", {{"timeoutSeconds", 0.3}}), {{"status", "timed-out"}});
  has(server.run("kill -0 $job && echo $kept"), {{"shellId", "shell-1"}, {"output", "yes\n"}});
}

}  // namespace

TEST_CASE("Commands, set -e and timeouts need none of Linux's extras") {
  const std::string kernel = GENERATE(gvisor, no_proc);
  CAPTURE(kernel);
  if (!is_available(kernel)) return;
  Machine t;
  auto& server = t.connect(on_kernel(kernel, t.server()));
  has(server.run("test -e /proc/self/syscall"), {{"exitCode", 1}});
  has(server.run("kept=yes; cd /usr; printf 'a\\tb'; sh -c 'exit 7'"),
      {{"output", "a\tb"}, {"exitCode", 7}, {"cwd", "/usr"}, {"notes", nullptr}});
  has(server.run("set -e; echo before; false; echo after"), {{"output", "before\n"}, {"exitCode", 1}});
  // The job's children are younger than the commands below, and must be spared too.
  has(server.run("set +e; sh -c 'while sleep 0.25; do :; done' & job=$!"),
      {{"shellId", "shell-1"}, {"exitCode", 0}});

  require_timeout_spares_shell(server, "sleep 600 | cat");
  require_timeout_spares_shell(server, "while :; do :; done");
  require_timeout_spares_shell(server, "x=$(sleep 600)");
  require_timeout_spares_shell(server, "sh -c 'trap \"\" INT; sleep 600'");
  has(server.run("sleep 600 & job=$$"), {{"exitCode", 0}});
  require_timeout_spares_shell(server, "fg");

  has(server.run("kill -KILL $$"), {{"status", "crashed"}, {"exitCode", 137}});
  has(server.run("echo again"), {{"output", "again\n"}});
}

TEST_CASE("zsh runs and is stopped without Linux's extras") {
  const std::string kernel = GENERATE(gvisor, no_proc);
  CAPTURE(kernel);
  if (!is_available(kernel)) return;
  Machine t;
  auto& server = t.connect(on_kernel(kernel, t.server({"--shell", "zsh"})));
  has(server.run("kept=yes job=$$; echo $ZSH_NAME"), {{"output", "zsh\n"}, {"notes", nullptr}});
  require_timeout_spares_shell(server, "sleep 600");
}

TEST_CASE("Waits are judged from the terminal and processor use where the kernel can't tell") {
  const std::string kernel = GENERATE(gvisor, no_proc);
  CAPTURE(kernel);
  if (!is_available(kernel)) return;
  Machine t;
  auto& server = t.connect(on_kernel(kernel, t.server()));
  has(server.run("python3 -qS"), {{"status", "waiting-for-input"}});
  says(server.text(), {"may be working"});
  says(has(server.send("6 * 7"), {{"status", "waiting-for-input"}})["output"], {"42"});

  // The cursor stands after text, but the program computes.
  const Json computed = server.send(
      "import time; print('busy', end='', flush=True); end = time.time() + 1; "
      "any(iter(lambda: time.time() > end, None)) and print(7 * 8)");
  says(computed["output"], {"56"});

  // Python notices a signal that comes just before a sleep only when that sleep is over.
  server.send("print(8 * 9); any(time.sleep(0.1) for _ in range(6000))", {{"waitFor", "72"}});
  has(server.call("send_input_to_shell",
                  {{"shellId", "shell-1"}, {"keys", {"Ctrl+C"}}, {"waitFor", "KeyboardInterrupt"}}),
      {{"matched", true}});
  has(server.send("raise SystemExit(3)", {{"waitFor", "no such line"}}),
      {{"status", "completed"}, {"exitCode", 3}});

  // What one command leaves unread does not reach the next.
  has(server.run("read first"), {{"status", "waiting-for-input"}});
  has(server.send("one\nleft over"), {{"exitCode", 0}});
  has(server.run("read -p 'second? ' second; echo $first $second"), {{"status", "waiting-for-input"}});
  says(has(server.send("two"), {{"exitCode", 0}})["output"], {"one two"});
}

TEST_CASE("Nothing outlives the server without Linux's extras") {
  const std::string kernel = GENERATE(gvisor, no_proc);
  const bool killed = GENERATE(false, true);
  CAPTURE(kernel, killed);
  if (!is_available(kernel)) return;
  Machine t;
  auto& server = t.connect(on_kernel(kernel, t.launch({"sh", "-c", supervisor, "sh", harness::built()})));
  has(server.run(R"(echo $$ >pids
                    sleep 600 >/dev/null 2>&1 & echo $! >>pids
                    (trap '' HUP TERM; sleep 600 & echo $! >>pids)
                    sleep 600 & echo $! >>pids; kill -STOP $!
                    seq 20000)"),
      {{"exitCode", 0}});
  if (killed) CHECK_THROWS_AS(server.run("kill -KILL $PPID; sleep 600"), guide::Disconnected);
  server.process().close_input();
  const int status = server.process().wait();
  CAPTURE(server.process().errors());
  CHECK(status == 0);
}

TEST_CASE("A session is joined, listed and stopped without /proc") {
  if (!is_available(no_proc)) return;
  harness::SessionFixture t;
  const auto run = [&](const Words& command) {
    return guide::run_program(on_kernel(no_proc, t.launch(command)));
  };
  auto& first = t.connect(on_kernel(no_proc, t.session_server()));
  has(first.run("kept=yes"), {{"exitCode", 0}});
  first.process().stop();

  auto& second = t.connect(on_kernel(no_proc, t.session_server()));
  has(second.run("echo $kept", {{"shellId", "shell-1"}}), {{"output", "yes\n"}});
  CHECK_THAT(run({harness::built(), "list"}).output, mentions("shell-1"));
  second.process().stop();
  CHECK(run({harness::built(), "stop", "work"}).status == 0);
  harness::require_no_session_left(t);
}

TEST_CASE("The server works where a sandbox denies what Codex's does") {
  Machine t;
  guide::Launch launch = t.server({"--shell", GENERATE("bash", "sh")});
  launch.before_exec = [] {
    for (const unsigned call :
         {SYS_connect, SYS_accept, SYS_accept4, SYS_bind, SYS_listen, SYS_getpeername, SYS_getsockname,
          SYS_shutdown, SYS_sendto, SYS_sendmmsg, SYS_recvmmsg, SYS_getsockopt, SYS_setsockopt})
      harness::refuse_system_call(call, EPERM);
  };
  auto& server = t.connect(launch);
  server.call("create_shell");
  require_working(server);
  server.process().stop();
  t.require_nothing_left();
}

TEST_CASE("A denied socket call that the server needs fails the command, and hangs nothing") {
  const unsigned call = GENERATE(SYS_socketpair, SYS_sendmsg, SYS_recvmsg);
  CAPTURE(call);
  Machine t;
  guide::Launch launch = t.server();
  launch.before_exec = [call] { harness::refuse_system_call(call, EPERM); };
  auto& server = t.connect(launch);
  server.result("tools/list");
  says(server.refused("execute_shell_command", {{"command", "true"}}), {"socket"});
  server.process().stop();
  t.require_nothing_left();
}

TEST_CASE("The sandbox refuses to start on a kernel that can't enforce it") {
  if (!is_available(gvisor)) return;
  const Machine t;
  const auto finished = guide::run_program(on_kernel(gvisor, t.server({"--sandbox"})));
  CHECK(finished.status != 0);
  CHECK_THAT(finished.errors, mentions("needs Landlock"));
}

}  // namespace machines
