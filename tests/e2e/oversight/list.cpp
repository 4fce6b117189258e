#include <csignal>
#include <list>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "base/posix/descriptor.hpp"
#include "server/ipc/socket_folder.hpp"
#include "server/ipc/wire.hpp"
#include "tests/e2e/oversight/person.hpp"
#include "tests/support/catch.hpp"

namespace harness {
namespace {

using server::ipc::Kind;
using server::ipc::Message;
using server::ipc::SocketName;

/// Sends raw messages to a server's socket, without following the viewer's protocol.
struct Caller {
  explicit Caller(const std::filesystem::path& file) {
    // Connects through a descriptor, since the scratch folder's path may be too long for an address.
    const base::Descriptor place(open(file.c_str(), O_PATH | O_CLOEXEC), "cannot find the socket");
    sockaddr_un address{.sun_family = AF_UNIX};
    ("/proc/self/fd/" + std::to_string(place.get())).copy(address.sun_path, sizeof address.sun_path - 1);
    REQUIRE(connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0);
  }

  /// The kinds of all the messages that the server sends before it hangs up.
  std::string hears_after(const Message& message) {
    wire.queue(message);
    std::string kinds;
    eventually("the server hangs up", [&] {
      wire.flush();
      wire.receive();
      while (const auto heard = wire.take()) kinds += static_cast<char>(heard->kind);
      return wire.ended();
    });
    return kinds;
  }

  base::Descriptor socket{::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "cannot make a socket"};
  server::ipc::Wire wire{socket.get(), 1 << 20};
};

}  // namespace

TEST_CASE("A person's list lifts no timeout") {
  Fixture t;
  auto& server = t.start({"--no-rc", "--max-wait", "0.2"});
  server.run("until [ -e go ]; do sleep 0.05; done; cat", {{"timeoutSeconds", 3}});
  write_file(t.work / "go", "");
  eventually("the command is stopped",
             [&] { return list_shells(t).output.find(" idle ") != std::string::npos; });
  has(server.read(), {{"status", "timed-out"}});
}

TEST_CASE("list shows every server's shells, as text") {
  Fixture t;
  REQUIRE_THAT(list_shells(t).output, mentions("No shells are open"));
  create_directory(t.work / "odd\x1b[31m\xff");
  auto& one = t.start();
  auto& other = t.start({"--workspace", t.home});
  REQUIRE(files_in(t.home).empty());

  one.call("create_shell", {{"name", "two\nlines"}, {"cwd", "."}});
  one.run("cd odd*; read -r x # \x1b]0;title\a", {{"shellId", "shell-1"}});
  other.run("true");
  const auto listed = list_shells(t);
  REQUIRE(listed.status == 0);
  says(listed.output,
       {first_shell_of(one), "two\\nlines  waiting-for-input  " + t.work.string(), "odd\\x1b[31m\\xff",
        "read -r x # \\x1b]0;title\\x07", first_shell_of(other), "idle", t.home});
  REQUIRE(std::ranges::count(listed.output, '\n') == 3);
  REQUIRE(status(rendezvous_of(t)).permissions() == std::filesystem::perms::owner_all);
  REQUIRE(files_in(rendezvous_of(t)).size() == 2);
}

TEST_CASE("The socket goes however the server ends") {
  Fixture t;
  auto& server = t.start();
  server.run("true");
  REQUIRE(files_in(rendezvous_of(t)).size() == 1);
  const int number = GENERATE(0, SIGTERM, SIGKILL);
  number == 0 ? server.process().close_input() : server.process().signal_group(number);
  eventually("the socket is gone", [&] { return files_in(rendezvous_of(t)).empty(); });
}

TEST_CASE("Dead sockets are cleared, but not those of another machine") {
  Fixture t;
  t.start().run("true");
  const auto folder = rendezvous_of(t);
  const SocketName live = SocketName::parse(files_in(folder).at(0).filename()).value();
  const auto dead = [&](const std::string& host, const std::string& boot) {
    const auto file = folder / SocketName{"7", "7", host, boot}.file();
    REQUIRE(mknod(file.c_str(), S_IFSOCK | 0600, 0) == 0);
    return file;
  };
  const auto elsewhere = dead("1", "1");
  dead(live.host, "1");
  dead("1", live.boot);
  REQUIRE(list_shells(t).errors.empty());
  REQUIRE(exists(elsewhere));
  REQUIRE(files_in(folder).size() == 2);
}

TEST_CASE("Servers with the same PID, as in two containers, can be told apart") {
  Fixture t;
  t.start().run("echo from one");
  const auto folder = rendezvous_of(t);
  SocketName name = SocketName::parse(files_in(folder).at(0).filename()).value();
  const auto first = folder / name.file();
  t.start().run("echo from other");
  name.tag = "abc";
  const auto sockets = files_in(folder);
  rename(sockets.at(0) == first ? sockets.at(1) : sockets.at(0), folder / name.file());

  says(list_shells(t).output, {name.pid + ".abc:shell-1"});
  Person(t, {name.pid + ".abc:shell-1"}).sees("from other");
}

TEST_CASE("A long home works, and a deleted folder comes back with the next shell") {
  Fixture t;
  t.environment["HOME"] = t.home / std::string(200, 'h');
  std::filesystem::create_directory(t.environment["HOME"]);
  auto& server = t.start();
  server.run("true");
  says(list_shells(t).output, {"shell-1"});
  remove_all(rendezvous_of(t));
  server.call("create_shell");
  says(list_shells(t).output, {"shell-1", "shell-2"});
}

TEST_CASE("An unusable home or folder costs only list and attach") {
  Fixture t;
  const auto costs_only_this = [&](const std::string& cause) {
    auto& server = t.start();
    has(server.run("echo fine"), {{"output", "fine\n"}});
    says(server.process().errors(), {"list and attach", cause});
    REQUIRE(files_in(rendezvous_of(t)).empty());
  };
  SECTION("no home") {
    t.environment["HOME"] = t.home / "missing";
    costs_only_this("No such file");
    REQUIRE(files_in(t.home).empty());
  }
  SECTION("no way to make the folder") {
    write_file(t.home / ".local", "");
    costs_only_this("Not a directory");
  }
  SECTION("a folder that someone else could have prepared") {
    create_directories(rendezvous_of(t).parent_path());
    if (GENERATE(true, false)) {
      create_directory_symlink(t.work, rendezvous_of(t));
    } else {
      create_directory(rendezvous_of(t));
      permissions(rendezvous_of(t), std::filesystem::perms::all);
    }
    costs_only_this("not a private folder");
    const auto listed = list_shells(t);
    REQUIRE(listed.status == 1);
    says(listed.errors, {"not a private folder"});
  }
}

TEST_CASE("A stopped server is reported, and the others are listed") {
  Fixture t;
  auto& stopped = t.start();
  auto& running = t.start();
  stopped.run("true");
  running.run("true");
  stopped.process().signal(SIGSTOP);
  const auto listed = list_shells(t);
  stopped.process().signal(SIGCONT);
  says(listed.errors, {std::to_string(stopped.process().pid()) + " does not answer"});
  says(listed.output, {first_shell_of(running)});
  says(list_shells(t).output, {first_shell_of(stopped)});
}

TEST_CASE("Without the proof, a caller learns nothing and locks nobody out") {
  Fixture t;
  auto& server = t.start();
  server.run("cat");
  const auto socket = files_in(rendezvous_of(t)).at(0);
  for (const Message& request : {Message{Kind::list}, {Kind::watch, {"shell-1"}}, {Kind::keys, {"x\r"}}})
    REQUIRE(Caller(socket).hears_after(request) == "?R");
  REQUIRE_THAT(Caller(socket).hears_after({Kind::keys, {std::string(1 << 20, 'x')}}), !mentions("R"));

  std::list<Caller> silent;
  while (silent.size() < 100) silent.emplace_back(socket);
  says(list_shells(t).output, {"shell-1"});
  has(server.read(), {{"output", ""}});
}

TEST_CASE("A server and a viewer of different users do not speak") {
  if (geteuid() != 0) return skip("it takes root to be two users");
  Fixture t;
  // Another user may be unable to reach the build folder, so this runs a copy of the server.
  guide::Launch launch = t.launch({t.work / "server"});
  launch.user = {.uid = 65534, .gid = 65534};
  copy_file(built(), t.work / "server");
  t.give_to(*launch.user);
  t.connect(launch).run("true");

  REQUIRE(Caller(files_in(rendezvous_of(t)).at(0)).hears_after({Kind::list}).empty());
  says(list_shells(t).errors, {"not a private folder"});
  REQUIRE(chown(rendezvous_of(t).c_str(), 0, 0) == 0);
  says(list_shells(t).output, {"No shells"});
}

}  // namespace harness
