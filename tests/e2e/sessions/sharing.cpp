// Joining a session, sharing it, and its end.

#include <algorithm>
#include <csignal>
#include <filesystem>

#include <sys/stat.h>

#include "tests/support/catch.hpp"
#include "tests/support/harness/leftovers.hpp"
#include "tests/support/harness/session.hpp"

namespace harness {

TEST_CASE("Shells, their state and a running command outlive a client, however it goes") {
  SessionFixture t;
  mkfifo((t.work / "gate").c_str(), 0600);
  auto& first = t.join();
  first.run("K=kept; cd /usr");
  first.call("create_shell", {{"name", "build"}});
  first.begin("execute_shell_command",
              {{"command", "echo begun; touch begun; cat gate; (exit 2)"}, {"shellId", "build"}});
  eventually("the command begins", [&] { return exists(t.work / "begun"); });
  const int number = GENERATE(SIGKILL, SIGTERM, 0);
  number == 0 ? first.process().close_output() : first.process().signal_group(number);
  CHECK(first.process().wait() == (number == SIGKILL ? 128 + SIGKILL : 0));
  CHECK(first.process().read_to_end().empty());

  auto& second = t.join();
  has(second.shells(), {{"shell-1", {{"status", "idle"}}}, {"shell-2", {{"status", "busy"}}}});
  write_file(t.work / "gate", "built\n");
  has(second.call("read_shell_output"),
      {{"shellId", "shell-2"}, {"exitCode", 2}, {"output", "begun\nbuilt\n"}});
  has(second.run("echo $K"),
      {{"shellId", "shell-1"}, {"cwd", "/usr"}, {"output", "kept\n"}, {"notes", nullptr}});
}

TEST_CASE("Each client has its own environment, directory, PATH, options and revision") {
  SessionFixture t;
  t.environment["ONLY_FIRST"] = "1";
  auto& first = t.join({"--timeout", "0.05"});
  t.environment.erase("ONLY_FIRST");
  t.environment["WHO"] = "a=b\n\xff";
  t.environment["PATH"].insert(0, (t.home / "bin:").string());
  create_directory(t.home / "bin");
  create_symlink(std::filesystem::path("/bin/dash"), t.home / "bin/sh");
  auto launch = t.session_server({"--brief", "--shell", "sh"});
  launch.directory = t.home;
  auto& second = t.connect(launch, {.revision = guide::modern_revision});

  second.run(R"sh(sleep 0.1; [ "$WHO" = "$(printf 'a=b\n\377')" ] && echo "[$ONLY_FIRST]"; pwd
                  tr '\0' '\n' </proc/$$/cmdline | head -n 1)sh");
  says(second.text(),
       {"[]\n" + t.home.string() + "\n" + (t.home / "bin/sh").string() + "\n[exit 0 | shell-1"});
  has(first.run("sleep 60"),
      {{"shellId", "shell-2"}, {"shellType", "bash"}, {"cwd", t.work}, {"status", "timed-out"}});
  says(guide::run_program(t.server({"list"})).output,
       {"idle    " + t.home.string(), "idle    " + t.work.string(),
        "Server " + std::to_string(t.background()) + " is the session work, with 2 clients."});
}

TEST_CASE("Each client has its own roots, approvals and cancellations") {
  SessionFixture t;
  const guide::ClientOptions asking{
      .capabilities = {{"roots", Json::object()}, {"elicitation", Json::object()}}};
  auto& first = t.join({"--confirm", "always"}, asking);
  auto& second = t.join({"--confirm", "always"}, asking);
  first.answer(first.asked("roots/list"), {{"roots", {{{"uri", "file://" + t.home.string()}}}}});
  second.answer(second.asked("roots/list"), {{"roots", Json::array()}});

  const int kept =
      first.begin("execute_shell_command", {{"command", "until [ -e go ]; do sleep 0.02; done"}});
  const int cancelled = second.begin("execute_shell_command", {{"command", "touch begun; sleep 60"}});
  REQUIRE(kept == cancelled);
  for (Client* client : {&second, &first}) {
    const Json question = client->asked("elicitation/create");
    says(question["params"]["message"], {client == &first ? "until" : "touch begun"});
    client->answer(question, guide::approval(question["params"]));
    eventually("the second client's command begins", [&] { return exists(t.work / "begun"); });
  }
  second.cancel(cancelled);
  has(second.read({{"timeoutSeconds", 20}}), {{"status", "interrupted"}});
  write_file(t.home / "go", "");
  has(first.finish(kept), {{"exitCode", 0}, {"cwd", t.home}, {"notes", nullptr}});
}

TEST_CASE("Requests in a file are answered, and the next run finds their shell") {
  SessionFixture t;
  const auto run = [&](const std::string& command) {
    const Json meta{{"io.modelcontextprotocol/protocolVersion", guide::modern_revision},
                    {"io.modelcontextprotocol/clientCapabilities", Json::object()}};
    const Json params{
        {"name", "execute_shell_command"}, {"arguments", {{"command", command}}}, {"_meta", meta}};
    write_file(t.work / "in",
               Json{{"jsonrpc", "2.0"}, {"id", 1}, {"method", "tools/call"}, {"params", params}}.dump());
    auto launch = t.session_server();
    launch.command.insert(launch.command.begin(), {"sh", "-c", R"("$@" <in >out)", "sh"});
    REQUIRE(guide::run_program(launch).status == 0);
    return Json::parse(read_file(t.work / "out"))["result"]["structuredContent"];
  };
  run("K=kept");
  has(run("echo $K"), {{"output", "kept\n"}, {"notes", nullptr}});
}

TEST_CASE("A name is any text, and auto is the workspace") {
  SessionFixture t;
  const std::vector<std::string> names{"../../up", "-x \x1b[2J\n\xff", std::string(5000, 'n'), t.work};
  for (const std::string& name : names)
    has(t.connect(t.session_server({}, name)).run("K=1"), {{"shellId", "shell-1"}});
  CHECK(leftovers::files(t.home).size() == 3 + 4 * names.size());
  says(guide::run_program(t.server({"list"})).output, {"../../up,", R"('-x \x1b[2J\n\xff')"});

  has(t.connect(t.session_server({}, "auto")).run("true"), {{"shellId", "shell-2"}});
  auto elsewhere = t.session_server({"--workspace", t.work / "."}, "auto");
  elsewhere.directory = t.home;
  has(t.connect(elsewhere).run("true"), {{"shellId", "shell-3"}});
  for (const std::string& name : names) CHECK(t.stop(name == t.work ? "auto" : name).status == 0);
  require_no_session_left(t);
}

TEST_CASE("stop returns once nothing is left, and ends the servers that had joined") {
  SessionFixture t;
  says(t.stop().errors, {"no session \"work\""});
  CHECK(leftovers::files(t.home).empty());
  auto& server = t.join();
  const Json started = server.run("sleep 600 >/dev/null 2>&1 & echo $!");
  server.run("seq 100000; sleep 600", {{"background", true}, {"waitFor", "^100000"}});

  CHECK(t.stop().status == 0);
  CHECK_FALSE(alive(std::stoi(started["output"].get<std::string>())));
  CHECK(leftovers::files(t.tmp).empty());
  CHECK(server.process().wait() == 0);
  says(server.process().errors(), {"has been stopped"});
  require_no_session_left(t);
  CHECK(t.stop().status == 1);
  has(t.join().run("true"), {{"shellId", "shell-1"}, {"notes", nullptr}});
}

TEST_CASE("A session stays while it has a client or a command, and then lingers") {
  SessionFixture t;
  auto& server = t.join({"--linger", GENERATE("0", "0.1")});
  server.run("mkfifo gate; sleep 600 >/dev/null & sleep 0.2");
  server.run("cat gate; sleep 0.2; touch ended", {{"background", true}});
  kill_unread(server, SIGKILL);
  eventually("the session has no client", [&] {
    return guide::run_program(t.server({"list"})).output.find("with 0 clients") != std::string::npos;
  });
  // The command ends only now, and must outlast any lingering that began when the client left.
  write_file(t.work / "gate", "");
  require_no_session_left(t);
  CHECK(exists(t.work / "ended"));
}

TEST_CASE("The background process holds nothing of the server that started it") {
  SessionFixture t;
  auto launch = t.session_server();
  launch.command.insert(launch.command.begin(), {"sh", "-c", R"(exec "$@" 7>inherited)", "sh"});
  auto& first = t.connect(launch);
  const pid_t background = t.background();
  CHECK(leftovers::children(first.process().pid()).empty());
  CHECK(std::filesystem::read_symlink("/proc/" + std::to_string(background) + "/cwd") == "/");
  CHECK(std::ranges::count(leftovers::descriptors(background), (t.work / "inherited").string()) == 0);
  says(guide::run_program(t.server({"list"})).output, {"No shells", "session work, with 1 client."});
}

TEST_CASE("A client gets the session's log, and is told which of its options have no effect") {
  SessionFixture t;
  t.join({"--log-level", "info"});
  auto& second = t.join({"--max-shells", "3"});
  has(second.call("list_active_shells"), {{"maxShells", 8}});
  second.run("echo logged");
  eventually("the line arrives",
             [&] { return second.process().errors().find("runs: echo logged") != std::string::npos; });
  says(second.process().errors(), {"no effect: --max-shells 3\n"});
}

}  // namespace harness
