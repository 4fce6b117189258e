// A result counts as read only once its client has it.

#include <array>
#include <csignal>
#include <filesystem>

#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/session.hpp"
#include "tests/support/harness/sshd.hpp"

namespace harness {
namespace {

/// Waits until `list` shows that every shell is idle again. Unlike a tool call, `list` marks nothing as read.
void await_idle_after(const guide::Scratch& scratch, const std::filesystem::path& marker) {
  eventually("the command ends", [&] {
    if (!exists(marker)) return false;
    const std::string shells = guide::run_program(scratch.launch({built(), "list"})).output;
    return shells.find(" idle ") != std::string::npos && shells.find(" busy ") == std::string::npos;
  });
}

}  // namespace

TEST_CASE("A reply that a killed client had not read, or only in part, is still unread") {
  SessionFixture t;
  // The short reply fits in the pipe, and the long one is written only in part.
  const int lines = GENERATE(3, 100'000);
  const bool closes_streams = GENERATE(false, true);
  auto& first = t.join();
  first.run("echo received");
  first.begin("execute_shell_command",
              {{"command", "seq " + std::to_string(lines) + "; touch done; (exit 3)"},
               {"maxOutputChars", 1'000'000}});
  await_idle_after(t, t.work / "done");
  if (closes_streams) {
    first.process().close_input();
    first.process().close_output();
  }
  kill_unread(first, closes_streams ? 0 : SIGKILL);

  auto& second = t.join();
  says(second.call("list_active_shells")["notes"], {"shell-1", "3"});
  has(second.call("read_shell_output", {{"maxOutputChars", 1'000'000}}),
      {{"commandId", 2}, {"exitCode", 3}, {"output", seq(1, lines)}});
  has(second.read({{"commandId", 1}}), {{"output", ""}});
  kill_unread(second, SIGKILL);
  has(t.join().read(), {{"output", ""}, {"notes", nullptr}});
}

TEST_CASE("The same holds if stdout is a socket, as Node makes it") {
  SessionFixture t;
  std::array<int, 2> ends{};
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
  base::Descriptor ours(ends[0]);
  const base::Descriptor theirs(ends[1]);
  auto launch = t.session_server();
  launch.before_exec = [&] { dup2(theirs.get(), STDOUT_FILENO); };
  auto& first = t.connect(launch, {.revision = guide::modern_revision});
  first.begin("execute_shell_command", {{"command", "echo once"}});
  int unread = 0;
  eventually("the reply comes", [&] { return ioctl(ours.get(), FIONREAD, &unread) == 0 && unread > 0; });
  const bool reads = GENERATE(true, false);
  std::string reply(unread, '\0');
  if (reads) REQUIRE(read(ours.get(), reply.data(), reply.size()) == unread);
  ours.close();
  CHECK(first.process().wait() == 0);
  has(t.join().read(), {{"output", reads ? "" : "once\n"}});
}

TEST_CASE("Replies that wait in the pipe of a client that ends in order are not given again") {
  SessionFixture t;
  auto& first = t.join();
  const int id = first.begin("execute_shell_command", {{"command", "echo once"}});
  first.process().close_input();
  kill_unread(first, 0);
  has(first.finish(id), {{"output", "once\n"}});
  has(t.join().read(), {{"output", ""}, {"notes", nullptr}});
}

TEST_CASE("The result of a task is unread until it has been fetched") {
  SessionFixture t;
  auto& first =
      t.join({"--max-wait", "0.1"},
             {.revision = guide::modern_revision,
              .capabilities = {{"extensions", {{"io.modelcontextprotocol/tasks", Json::object()}}}}});
  const Json arguments{{"command", "until [ -e go ]; do sleep 0.02; done; echo late"},
                       {"timeoutSeconds", 600}};
  const Json task = first.result("tools/call", {{"name", "execute_shell_command"}, {"arguments", arguments}});
  write_file(t.work / "go", "");
  await_idle_after(t, t.work / "go");
  const bool fetches = GENERATE(true, false);
  if (fetches) has(first.result("tasks/get", {{"taskId", task.at("taskId")}}), {{"status", "completed"}});
  kill_unread(first, SIGKILL);
  has(t.join().read(), {{"output", fetches ? "" : "late\n"}});
}

TEST_CASE("A client that stops reading holds up no other, even in its own shell") {
  SessionFixture t;
  auto& stalled = t.join();
  auto& working = t.join({}, {.max_wait = Seconds(20)});
  stalled.run("head -c 900000 /dev/zero | tr '\\0' x", {{"silenceOutput", true}});
  const int held = stalled.begin("execute_shell_command",
                                 {{"command", "until [ -e go ]; do sleep 0.02; done; echo held"}});
  const Json page{{"shellId", "shell-1"}, {"commandId", 1}, {"fromLine", 1}, {"maxOutputChars", 1'000'000}};
  for (int count = 0; count < 6; ++count) stalled.begin("read_shell_output", page);
  has(working.run("echo mine"), {{"shellId", "shell-2"}, {"output", "mine\n"}});
  // This waits its turn behind the six pages, which are more than the session queues for one client.
  working.call("read_shell_output", {{"shellId", "shell-1"}, {"commandId", 1}, {"grep", "y"}});

  write_file(t.work / "go", "");
  await_idle_after(t, t.work / "go");
  has(working.run("echo shared", {{"shellId", "shell-1"}}), {{"output", "shared\n"}});
  has(stalled.finish(held), {{"output", "held\n"}});
}

TEST_CASE("A session survives a dropped ssh connection, with the reply that was on its way") {
  if (!std::filesystem::exists(Sshd::program)) return skip("there is no OpenSSH server");
  const Sshd box;
  const auto ssh = [&](const std::string& arguments) {
    auto words = box.ssh({"-T", "-o", "BatchMode=yes"});
    words.push_back(built() + ' ' + arguments);
    return guide::Launch{words};
  };
  const std::string server = "--session work --no-rc --linger 30 --workspace " + box.far.work.string();
  Client first(ssh(server));
  first.run("K=kept; echo received");
  first.begin("execute_shell_command",
              {{"command", "touch begun; until [ -e go ]; do sleep 0.02; done; echo built"}});
  eventually("the command begins", [&] { return exists(box.far.work / "begun"); });
  // To sshd, a stopped ssh client looks like a network that has gone silent: sshd still takes the reply.
  first.process().signal(SIGSTOP);
  write_file(box.far.work / "go", "");
  await_idle_after(box.far, box.far.work / "go");
  first.process().signal(SIGKILL);
  eventually("the session sees the client go", [&] {
    return guide::run_program(box.far.launch({built(), "list"})).output.find("0 clients") !=
           std::string::npos;
  });

  Client second(ssh(server));
  has(second.call("read_shell_output"), {{"commandId", 2}, {"exitCode", 0}, {"output", "built\n"}});
  has(second.read({{"commandId", 1}}), {{"output", ""}});
  has(second.run("echo $K"), {{"shellId", "shell-1"}, {"output", "kept\n"}});
  second.process().close_input();
  CHECK(second.process().wait() == 0);
  has(Client(ssh(server)).read(), {{"output", ""}});
  CHECK(guide::run_program(ssh("stop work")).status == 0);
  require_no_session_left(box.far);
}

}  // namespace harness
