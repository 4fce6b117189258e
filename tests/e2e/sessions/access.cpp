// Who may join or stop a session.

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <list>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "server/ipc/wire.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/leftovers.hpp"
#include "tests/support/harness/session.hpp"

namespace harness {
namespace {

using server::ipc::Kind;
using server::ipc::Message;
using Flags = std::vector<std::string>;

std::filesystem::path session_file(const Fixture& t, const std::string& ending) {
  const auto files = leftovers::files(t.home);
  const auto found =
      std::ranges::find_if(files, [&](const std::string& file) { return file.ends_with(ending); });
  REQUIRE(found != files.end());
  return *found;
}

/// Binds or connects, by way of the folder's descriptor, since its path may be too long for an address.
base::Descriptor socket_at(const std::filesystem::path& file, decltype(&::connect) use) {
  const base::Descriptor folder(open(file.parent_path().c_str(), O_PATH | O_CLOEXEC),
                                "cannot open the folder");
  sockaddr_un address{.sun_family = AF_UNIX};
  ("/proc/self/fd/" + std::to_string(folder.get()) + '/' + file.filename().string())
      .copy(address.sun_path, sizeof address.sun_path - 1);
  base::Descriptor made(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0),
                        "cannot make a socket");
  REQUIRE(use(made.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0);
  return made;
}

/// The kinds of all the messages that come after `message` has been sent, until the other end hangs up or
/// `last` has come.
std::string kinds_heard(const base::Descriptor& socket, const Message& message, Kind last = {}) {
  server::ipc::Wire wire(socket.get(), 1 << 20);
  wire.queue(message);
  std::string kinds;
  eventually("the other end has had its say", [&] {
    wire.flush();
    wire.receive();
    while (const auto heard = wire.take()) kinds += static_cast<char>(heard->kind);
    return wire.ended() || kinds.ends_with(static_cast<char>(last));
  });
  return kinds;
}

bool has_sandbox(const Fixture& t) {
  if (guide::run_program(t.server({"--sandbox"})).status == 0) return true;
  skip("this kernel has no Landlock");
  return false;
}

}  // namespace

TEST_CASE("A server with other safety options is refused, and told which") {
  SessionFixture t;
  const Flags session{"--confirm", "always", "--deny", "git push", "--deny", "rm", "--record", "casts"};
  t.join(session);
  const auto refusal = [&](Flags flags) {
    flags.insert(flags.begin(), session.begin(), session.end());
    const auto finished = guide::run_program(t.session_server(flags));
    CHECK(finished.status == 1);
    return finished.errors;
  };
  says(guide::run_program(t.session_server()).errors,
       {"Only the session has --confirm always --deny 'git push' --deny rm --record ",
        "shell-registry stop work"});
  says(refusal({"--confirm", "destructive"}),
       {"session has --confirm always.", "server has --confirm destructive."});
  says(refusal({"--allow", "ls", "--no-redact", "--via", "ssh box"}),
       {"server has --allow ls --no-redact --via 'ssh box'."});
  says(refusal({"--sandbox", "--allow-write", "."}),
       {"server has --allow-write " + t.work.string() + " --sandbox."});
  says(refusal({"--isolate", "--allow-network", "--deny-read", "/secret"}),
       {"--allow-network --deny-read /secret --isolate."});
  t.join({"--record", t.work / "./casts/", "--deny", "rm", "--deny", "git push", "--confirm", "always",
          "--brief"});
}

TEST_CASE("Each client's shells are confined to its own workspace") {
  SessionFixture t;
  if (!has_sandbox(t)) return;
  for (const char* name : {"a", "b"}) create_directory(t.work / name);
  auto& first = t.join({"--sandbox", "--workspace", "a"});
  has(first.run("touch mine && ! touch ../b/other"), {{"exitCode", 0}});
  kill_unread(first, SIGTERM);
  has(t.join({"--sandbox", "--workspace", "b"}).run("touch mine && ! touch ../a/other"),
      {{"shellId", "shell-2"}, {"exitCode", 0}});
  says(guide::run_program(t.session_server({"--sandbox", "--workspace", t.home})).errors,
       {"refused", "can't allow writing"});
}

TEST_CASE("A confined command can neither join, start nor stop a session") {
  SessionFixture t;
  if (!has_sandbox(t)) return;
  t.join().run("K=kept");
  auto& confined = t.start({"--sandbox", "--no-rc"});
  for (const char* arguments : {" --session work", " --session other", " stop work"})
    says(has(confined.run(built() + arguments + " </dev/null"), {{"exitCode", 1}})["output"],
         {"in a sandbox"});
  has(t.join().run("echo $K", {{"shellId", "shell-1"}}), {{"output", "kept\n"}});
}

TEST_CASE("Without the proof, a caller can neither join nor stop, and locks nobody out") {
  SessionFixture t;
  t.join();
  const auto socket = session_file(t, ".socket");
  for (const Message& request : {Message{Kind::stop, {"work"}}, {Kind::join, {"session=work"}}})
    CHECK(kinds_heard(socket_at(socket, ::connect), request) == "?R");
  std::list<base::Descriptor> silent;
  while (silent.size() < 100) silent.push_back(socket_at(socket, ::connect));
  has(t.join().run("true"), {{"exitCode", 0}});
}

TEST_CASE("Another user's connection is closed unanswered") {
  if (geteuid() != 0) return skip("it takes root to be two users");
  SessionFixture t;
  guide::Launch launch = t.session_server({"--linger", "0"});
  // Another user may be unable to reach the build folder, so this runs a copy of the server.
  std::filesystem::copy_file(built(), launch.command.front() = t.work / "server");
  launch.user = {.uid = 65534, .gid = 65534};
  t.give_to(*launch.user);
  auto& owner = t.connect(launch);
  CHECK(kinds_heard(socket_at(session_file(t, ".socket"), ::connect), {Kind::stop, {"work"}}).empty());
  says(t.stop().errors, {"not a private folder"});
  kill_unread(owner, SIGTERM);
  require_no_session_left(t);
}

TEST_CASE("A server says what to do about a session of another version, which stop can end") {
  SessionFixture t;
  t.join();
  const auto lock = session_file(t, ".lock");
  const auto socket = session_file(t, ".socket");
  t.stop();
  write_file(lock, socket.filename().string());
  const base::Descriptor listener = socket_at(socket, ::bind);
  REQUIRE(listen(listener.get(), 1) == 0);
  const auto accept_caller = [&] {
    base::Descriptor peer;
    eventually("it connects", [&] {
      peer = base::Descriptor(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
      return peer.get() >= 0;
    });
    return peer;
  };
  const Message challenge{Kind::challenge, {"future", "abc", "4242", "9.9.9"}};

  guide::Process joining(t.session_server());
  CHECK(kinds_heard(accept_caller(), challenge).empty());
  CHECK(joining.wait() == 1);
  says(joining.errors(), {"another version", "9.9.9", "4242", "`shell-registry stop work`"});

  guide::Process stopping(t.server({"stop", "work"}));
  base::Descriptor peer = accept_caller();
  CHECK(kinds_heard(peer, challenge, Kind::stop) == "s");
  server::ipc::Wire wire(peer.get(), 0);
  wire.queue({Kind::welcome});
  wire.flush();
  peer.close();
  CHECK(stopping.wait() == 0);
}

}  // namespace harness
