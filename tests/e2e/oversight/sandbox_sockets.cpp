// Which Unix sockets a command reaches, in both sandboxes.

#include <string>
#include <vector>

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/e2e/oversight/isolate_fixture.hpp"
#include "tests/support/catch.hpp"

namespace harness {
namespace {

std::string connect_to(const std::string& address) {
  return in_python("socket(AF_UNIX).connect(\"" + address + "\")");
}

void listen_at(OrdinaryUser& t, const std::string& address) {
  t.keep_open("s = create_server(\"" + address + "\", family=AF_UNIX)");
}

/// Installs a seccomp listener before the server can, as WSL's mirrored networking does.
void take_seccomp_listener() {
  sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  const sock_fprog program{1, &allow};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  const auto listener = static_cast<int>(
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program));
  fcntl(listener, F_SETFD, 0);
}

}  // namespace

TEST_CASE("A confined command can't connect to other programs' Unix sockets") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  using Flags = std::vector<std::string>;
  auto& server =
      t.start_server(GENERATE(Flags{"--sandbox"}, Flags{"--isolate"}, Flags{"--isolate", "--allow-network"}));
  output_of(server, "ln -s ~/agent link; ln -s ~/agent $TMPDIR/link");

  const std::string home = t.home;
  const std::string abstract = "\\0" + home;
  listen_at(t, home + "/agent");
  listen_at(t, abstract);
  t.keep_open("d = socket(AF_UNIX, SOCK_DGRAM); d.bind(\"" + home + "/log\")");
  says(failure_of(server, "cd $TMPDIR; " + connect_to("link"))["notes"], {"Unix sockets", "--allow-socket"});
  output_of(server, "cd -");
  const std::string datagram = ".sendto(b\"x\", \"" + home + "/log\")";
  t.require_stopped(server, {connect_to(home + "/agent"), connect_to("link"), connect_to("../home/agent"),
                             connect_to(abstract), in_python("socket(AF_UNIX, SOCK_DGRAM)" + datagram),
                             in_python("socketpair(AF_UNIX, SOCK_DGRAM)[0]" + datagram)});
}

TEST_CASE("A socket in the workspace is open under --sandbox, and closed under --isolate") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  listen_at(t, "here");
  output_of(t.start_server({"--sandbox"}), connect_to("here"));
  failure_of(t.start_server(), connect_to("here"));
}

TEST_CASE("An allowed socket, or a folder of them, is open, and nothing else") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  const std::string home = t.home;
  const std::string beside = t.root / "beside";
  t.outside("mkdir ~/.ssh ~/run; ln -s .ssh/agent ~/current; ln -s ../other ~/run/link");
  auto& server =
      t.start_server({GENERATE("--sandbox", "--isolate"), "--allow-socket", "~/current", "--allow-socket",
                      "~/run", "--allow-socket", beside, "--allow-socket", "mine"});
  output_of(server, "ln -s ~/other mine");
  for (const std::string& socket : {home + "/.ssh/agent", home + "/run/one", home + "/other", beside})
    listen_at(t, socket);
  for (const std::string& socket : {home + "/current", home + "/run/one", beside})
    output_of(server, connect_to(socket));
  t.require_stopped(server,
                    {connect_to(home + "/other"), connect_to(home + "/run/link"), connect_to("mine")});
}

TEST_CASE("A process whose parent has gone, and any thread, can still connect in a sandbox") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  write_file(t.work / "orphan.py", R"(
import os, socket, threading
server = socket.create_server(("127.0.0.1", 0))
reading, writing = os.pipe()
if os.fork(): os._exit(0)
os.close(writing)
os.read(reading, 1)
threading.Thread(target=lambda: print(bool(socket.create_connection(server.getsockname())))).start()
)");
  REQUIRE(output_of(t.start_server({GENERATE("--sandbox", "--isolate")}), "python3 orphan.py | cat") ==
          "True\n");
}

TEST_CASE("A connect that signals keep interrupting is made once, and succeeds") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  write_file(t.work / "storm.py", R"(
import os, signal, socket
signal.signal(signal.SIGALRM, lambda *_: None)
signal.siginterrupt(signal.SIGALRM, False)
place = os.environ["TMPDIR"] + "/socket"
server = socket.create_server(place, family=socket.AF_UNIX)
signal.setitimer(signal.ITIMER_REAL, 0.002, 0.002)
for _ in range(300):
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(place)
        client.send(b"x")
        assert server.accept()[0].recv(1) == b"x"
signal.setitimer(signal.ITIMER_REAL, 0)
)");
  output_of(t.start_server({"--sandbox"}), "python3 storm.py");
}

TEST_CASE("Where the seccomp listener is taken, both sandboxes refuse all Unix sockets, and say so") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  guide::Launch launch = t.server_launch({GENERATE("--sandbox", "--isolate")});
  launch.before_exec = take_seccomp_listener;
  auto& server = t.connect(launch);
  says(server.run("true")["notes"], {"refuses all Unix sockets"});
  output_of(
      server,
      in_python("socketpair(); s = create_server((\"127.0.0.1\", 0)); create_connection(s.getsockname())"));
  t.require_stopped(server, {in_python("socket(AF_UNIX)")});

  launch.command.insert(launch.command.end(), {"--allow-socket", "~/agent"});
  says(refusal_to_start(launch), {"--allow-socket", "seccomp listener"});
}

}  // namespace harness
