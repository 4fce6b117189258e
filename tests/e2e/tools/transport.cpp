#include <csignal>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "base/posix/descriptor.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace harness {
namespace {

constexpr std::string_view ping_line = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\n";

/// Starts the server with `descriptor` in place of these standard ones.
guide::Launch wired(guide::Launch launch, const base::Descriptor& descriptor, std::vector<int> standard) {
  launch.before_exec = [own = descriptor.get(), standard = std::move(standard)] {
    for (const int number : standard) dup2(own, number);
  };
  return launch;
}

struct Ends {
  base::Descriptor ours, theirs;
};

Ends socket_ends() {
  int ends[2] = {-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
  return {{ends[0], "socketpair"}, {ends[1], "socketpair"}};
}

/// A pipe, of which the test keeps the reading end.
Ends pipe_ends() {
  int ends[2] = {-1, -1};
  REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
  return {{ends[0], "pipe"}, {ends[1], "pipe"}};
}

Ends terminal_ends() {
  base::Descriptor master(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC), "posix_openpt");
  unlockpt(master.get());
  base::Descriptor slave(open(ptsname(master.get()), O_RDWR | O_NOCTTY | O_CLOEXEC), "open");
  return {std::move(master), std::move(slave)};
}

void put(const base::Descriptor& to, std::string_view bytes) {
  REQUIRE(write(to.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
}

void read_until(const base::Descriptor& from, const std::string& wanted) {
  std::string text;
  eventually(wanted + " arrives", [&] {
    int waiting = 0;
    ioctl(from.get(), FIONREAD, &waiting);
    std::string chunk(waiting, '\0');
    if (waiting > 0) text.append(chunk, 0, read(from.get(), chunk.data(), chunk.size()));
    return text.find(wanted) != std::string::npos;
  });
}

}  // namespace

TEST_CASE("Requests from a file are answered into a file") {
  Fixture t;
  const auto finished =
      guide::run_program(t.launch({"sh", "-c", R"(exec "$0" <"$1" >out)", built(), HELLO_FILE}));
  CHECK(finished.status == 0);
  CHECK(finished.errors.empty());
  const auto replies = read_file(t.work / "out");
  CHECK(std::ranges::count(replies, '\n') == 2);
  CHECK_THAT(replies, mentions("6 * 7 = 42"));
}

TEST_CASE("Empty and closed streams end the server") {
  const auto [redirection, status] = GENERATE(
      table<std::string, int>({{"</dev/null >/dev/null", 0}, {"<&- 2>&-", 0}, {"<.", 0}, {">&-", 1}}));
  Fixture t;
  guide::Process server(t.launch({"sh", "-c", "exec \"$0\" " + redirection, built()}));
  CHECK(server.wait() == status);
}

TEST_CASE("One socket or terminal serves both ways, and keeps its flags") {
  Fixture t;
  const bool terminal = GENERATE(false, true);
  const Ends ends = terminal ? terminal_ends() : socket_ends();
  guide::Process server(wired(t.server(), ends.theirs, {0, 1}));
  put(ends.ours, ping_line);
  read_until(ends.ours, R"("result":{})");
  CHECK((fcntl(ends.theirs.get(), F_GETFL) & O_NONBLOCK) == 0);
  CHECK((server.errors().find("MCP server") != std::string::npos) == terminal);

  if (terminal) put(ends.ours, "\x04");
  if (!terminal) shutdown(ends.ours.get(), SHUT_WR);
  CHECK(server.wait() == 0);
}

TEST_CASE("A closed stdout ends a server that has nothing to write") {
  Fixture t;
  Ends ends = GENERATE(&pipe_ends, &socket_ends, &terminal_ends)();
  guide::Process server(wired(t.server(), ends.theirs, {1}));
  server.write(ping_line);
  read_until(ends.ours, "result");
  ends.ours.close();
  CHECK(server.wait() == 0);
}

TEST_CASE("A client that stops reading is no longer read, and a signal still ends the server") {
  Fixture t;
  const auto [make_ends, signal] = GENERATE(
      table<Ends (*)(), int>({{&pipe_ends, SIGTERM}, {&socket_ends, SIGINT}, {&terminal_ends, SIGHUP}}));
  const Ends ends = make_ends();
  guide::Process server(wired(t.server(), ends.theirs, {1}));
  const auto request =
      Json{{"jsonrpc", "2.0"}, {"id", std::string(100'000, 'x')}, {"method", "ping"}}.dump() + "\n";
  for (int i = 0; i < 50; ++i) server.write(request);
  const auto flood = [&] {
    for (int i = 0; i < 100; ++i) server.write(request, Seconds(0.3));
  };
  CHECK_THROWS_AS(flood(), guide::Timeout);
  server.signal(signal);
  CHECK(server.wait() == 0);
}

TEST_CASE("Results that a client is not reading are held back, and none is lost") {
  Fixture t;
  auto& server =
      t.start({"--no-rc", "--log-level", "debug", "--log-file", t.home / "log"}, {.remember = false});
  server.run("seq 200000", {{"silenceOutput", true}});
  const Json page{{"shellId", "shell-1"}, {"fromLine", 1}, {"maxOutputChars", 1'000'000}};
  constexpr int count = 40;
  for (int i = 0; i < count; ++i) server.begin("read_shell_output", page);

  const auto answered = [&] {
    const auto log = read_file(t.home / "log");
    int lines = 0;
    for (auto at = log.find("answered"); at != std::string::npos; at = log.find("answered", at + 1)) ++lines;
    return lines - 2;  // The handshake and the command came first.
  };
  // Each reply is over 2 MB, so the fourth passes the limit. Running `list` then shows that the
  // server's event loop still runs.
  eventually("the limit is reached", [&] { return answered() >= 4; });
  for (int i = 0; i < count; ++i) REQUIRE(guide::run_program(t.server({"list"})).status == 0);
  CHECK(answered() < 8);
  for (int i = 0; i < count; ++i) REQUIRE(server.next_message(Seconds(60)).value().contains("result"));
}

TEST_CASE("A stderr that nobody reads blocks nothing") {
  Fixture t;
  const Ends ends = GENERATE(&pipe_ends, &socket_ends, &terminal_ends)();
  std::string input;
  for (int i = 0; i < 3000; ++i) input += ping_line;
  const auto finished =
      guide::run_program(wired(t.server({"--log-level", "debug"}), ends.theirs, {2}), input);
  CHECK(std::ranges::count(finished.output, '\n') == 3000);
  read_until(ends.ours, "received ping");
}

TEST_CASE("Thousands of pipelined calls run in order, and are all answered before the end") {
  Fixture t;
  auto& server = t.start({"--no-rc"}, {.remember = false});
  server.run("n=0");
  constexpr int count = 4500;
  for (int i = 0; i < count; ++i) {
    server.begin("execute_shell_command", {{"command", "echo $((++n))"}, {"shellId", "shell-1"}});
  }
  server.process().close_input();
  for (int i = 1; i <= count; ++i) {
    const Json reply = server.next_message(Seconds(60)).value();
    REQUIRE(reply.at("result").at("structuredContent").at("output") == std::to_string(i) + "\n");
  }
  CHECK(server.process().wait() == 0);
}

}  // namespace harness
