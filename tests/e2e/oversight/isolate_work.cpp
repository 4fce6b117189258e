// What goes on working under --isolate, and when the server refuses it.

#include <csignal>
#include <filesystem>
#include <string>
#include <vector>

#include "tests/e2e/oversight/isolate_fixture.hpp"
#include "tests/e2e/oversight/person.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/leftovers.hpp"

namespace harness {

TEST_CASE("Prompts, timeouts, pipes and state work under --isolate, in every shell") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  auto& server = t.start_server({"--isolate", "--shell", GENERATE("bash", "zsh", "sh", "fish")});
  const std::string pid_inside = output_of(server, "sh -c 'echo $PPID'");
  says(read_file("/proc/" + server.shells().at("shell-1").at("pid").dump() + "/status"),
       {"\t" + pid_inside + "NSpgid"});
  REQUIRE(output_of(server, "tty; echo a >/dev/tty; script -qec tty /dev/null",
                    {{"waitFor", "never printed"}}) == "/dev/pts/0\na\n/dev/pts/1\n");
  REQUIRE(output_of(server, "test -t 1 || echo piped", {{"tty", false}}) == "piped\n");
  has(server.run("sleep 600", {{"timeoutSeconds", 0.05}}),
      {{"status", "timed-out"}, {"shellStatus", "idle"}});

  has(server.run("mkdir /tmp/real; ln -s /tmp/real link; cd link; export KEPT=yes"),
      {{"cwd", t.work / "link"}});
  has(server.run("head -n 1"), {{"status", "waiting-for-input"}});
  has(server.run("echo $KEPT"), {{"output", "yes\n"}, {"shellId", "shell-2"}, {"cwd", t.work / "link"}});
  has(server.send("typed"), {{"exitCode", 0}});
}

TEST_CASE("git, builds and temporary files work under --isolate") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  t.outside("git init -q; mkdir -p app/src; touch app/.envrc app/src/old; git add .; git commit -qm one");
  auto& server = t.start_server();
  for (const char* command : {
           // app can't be renamed, since it holds a protected file, but files move in and out of it.
           "git mv app/src/old new && git commit -qm two && git switch -qc topic && git gc -q",
           "git init -q /tmp/other && git -C /tmp/other config a.b c && git -C /tmp/other pull -q $PWD",
           "printf '#include <stdio.h>\\nint main() { return !tmpfile(); }' >a.c && make -s a && ./a",
           // The manager is reached over a Unix socket, and the pool has its locks in /dev/shm.
           "python3 -c 'import multiprocessing as m; m.Manager().list(m.Pool(1).map(abs, [1]))'",
       }) {
    output_of(server, command);
  }
}

TEST_CASE("A server in one isolated shell is reached, and ended, from another") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  auto& server = t.start_server();
  write_file(t.work / "sockets.py", R"(
import os, select, socket, sys, threading
places = [("127.0.0.1", 8123), "/tmp/socket", "\0abstract"]
family = lambda place: socket.AF_UNIX if isinstance(place, str) else socket.AF_INET
if sys.argv[1] == "serve":
    servers = [socket.create_server(place, family=family(place)) for place in places]
    print("ready")
    while True:
        for each in select.select(servers, [], [])[0]: each.accept()[0].send(b"hi")

def ask(timeout):
    for place in places:
        client = socket.socket(family(place))
        client.settimeout(timeout)
        client.connect(place)
        print(client.recv(2).decode(), end=" ")
ask(None)
os.chdir("/tmp")
places[1] = "socket"
places[2] = "/proc/self/fd/%d/socket" % os.open(".", os.O_RDONLY)
threading.Thread(target=ask, args=[30]).start()
)");
  has(server.run("python3 sockets.py serve", {{"background", true}, {"waitFor", "ready"}}),
      {{"matched", true}});
  has(server.run("python3 sockets.py ask"), {{"output", "hi hi hi hi hi hi "}, {"shellId", "shell-2"}});
  output_of(server, "pkill -f 'sockets.py serve'");
  has(server.read({{"timeoutSeconds", 45}}), {{"exitCode", 143}});
}

TEST_CASE("A connect that blocks under --isolate ends as it would outside") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  write_file(t.work / "full.py", R"(
import errno, os, signal, socket, struct, threading
def interrupt(*_): raise InterruptedError(errno.EINTR, "")
signal.signal(signal.SIGALRM, interrupt)

for family, place in [(socket.AF_UNIX, os.environ["TMPDIR"] + "/full"), (socket.AF_INET, ("127.0.0.1", 0))]:
    full = socket.create_server(place, family=family, backlog=0)
    def connect(client):
        try: client.connect(full.getsockname())
        except OSError as error: return errno.errorcode[error.errno]
    first, timed, signalled, patient = [socket.socket(family) for _ in range(4)]
    timed.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, struct.pack("ll", 0, 30000))
    print(connect(first), connect(timed))
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    print(connect(signalled))
    timed.close(), signalled.close()
    threading.Timer(0.03, full.accept).start()
    print(connect(patient), os.get_blocking(patient.fileno()))
)");
  const std::string expected = "None EAGAIN\nEINTR\nNone True\nNone EINPROGRESS\nEINTR\nNone True\n";
  REQUIRE(t.outside("python3 full.py") == expected);
  REQUIRE(output_of(t.start_server(), "python3 full.py") == expected);
}

TEST_CASE("A linked work tree in a denied folder works under --isolate") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  t.outside(
      "git init -q ~/code/main && cd ~/code/main && git commit -qm one --allow-empty && "
      "git worktree add -q ../topic && echo made-up >../notes");
  auto& server = t.start_server({"--isolate", "--workspace", "~/code/topic", "--deny-read", "~/code"});
  output_of(server, "touch new && git add new && git commit -qm two");
  t.require_stopped(server,
                    {"cat ~/code/notes", "touch ~/code/new", "touch ~/code/main/.git/hooks/post-commit"});
}

TEST_CASE("A person attaches to an isolated shell, and root has no capabilities in one") {
  if (!can_isolate()) return;
  Fixture t;
  auto& server = t.start({"--isolate"});
  REQUIRE(output_of(server, "grep -c '^Cap.*\t0*$' /proc/self/status") == "5\n");
  has(server.run("read -rsp 'Password: ' p; echo length ${#p}"), {{"secret", true}});
  Person person(t, {first_shell_of(server)});
  person.sees("Password:");
  person.types("hunter22\r");
  person.sees("length 8");
}

TEST_CASE("A killed server leaves nothing of its isolated shells") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  auto& server = t.start_server();
  output_of(server, "touch /tmp/file; nohup sleep 600 >/dev/null 2>&1 & setsid -f sleep 600");
  has(server.run("cat"), {{"status", "waiting-for-input"}});
  server.process().signal(SIGKILL);
  REQUIRE(guide::holds_within(
      Seconds(20), [&] { return leftovers::process_names(t).empty() && leftovers::files(t.tmp).empty(); }));
  REQUIRE(exists(t.home / ".gitconfig"));
  REQUIRE(files_in(t.work).empty());
}

TEST_CASE("An isolated program gets its time to save after the server has been killed") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  auto& server = t.start_server({"--isolate", "--grace", "600"});
  server.run(
      "mkfifo gate idle; sh -c 'trap \"cat gate >data; exit\" TERM; exec 3<>idle; echo ready; read line <&3'",
      {{"background", true}, {"waitFor", "ready"}});
  server.process().signal(SIGKILL);
  t.outside("echo saved >gate");
  REQUIRE(guide::holds_within(Seconds(20), [&] { return read_file(t.work / "data") == "saved\n"; }));
}

TEST_CASE("An isolated shell goes on after a cleaner has deleted the server's folder") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  auto& server = t.start_server();
  output_of(server, "kept=yes");
  REQUIRE(guide::holds_within(Seconds(20), [&] {
    std::error_code failed;
    remove_all(files_in(t.tmp).at(0), failed);
    return !failed;
  }));
  REQUIRE(output_of(server, "echo $kept") == "yes\n");
  says(server.refused("execute_shell_command", {{"command", "true"}, {"tty", false}}), {"No pipe"});
}

TEST_CASE("The server refuses to start where isolation can't be had") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  t.outside(
      "mkdir ~/.ssh ~/bin bin; printf '#!/bin/sh\\ntouch ran; echo no namespaces >&2; exit 1' >bin/bwrap; "
      "chmod +x bin/bwrap; cp bin/bwrap ~/bin");
  says(refusal_to_start(t.server_launch({"--isolate", "--allow-write", "~/.ssh"})), {".ssh", "credentials"});
  says(refusal_to_start(t.server_launch({"--isolate", "--workspace", ".", "--deny-read", "."})),
       {"unreadable"});

  // A bwrap in the workspace is passed over, since a confined command could have left it there.
  t.environment["PATH"] = (t.work / "bin").string() + ":/usr/bin:/bin";
  output_of(t.start_server(), "test ! -e ran");
  t.environment["PATH"] = t.work / "bin";
  says(refusal_to_start(t.server_launch({"--isolate"})), {"bubblewrap", "PATH"});
  t.environment["PATH"] = t.home / "bin";
  says(refusal_to_start(t.server_launch({"--isolate"})), {"bubblewrap", "no namespaces"});
  t.outside("printf '#!/bin/sh\\necho bwrap: setting up uid map: Permission denied >&2' >~/bin/bwrap");
  says(refusal_to_start(t.server_launch({"--isolate"})), {"AppArmor", "userns,", "apparmor_parser"});
}

}  // namespace harness
