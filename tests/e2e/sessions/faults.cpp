// What can go wrong with the background process, its files and its executable.

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/harness/leftovers.hpp"
#include "tests/support/harness/session.hpp"

namespace harness {
namespace {

void kill_background(const SessionFixture& t, int number = SIGKILL) {
  const pid_t background = t.background();
  kill(background, number);
  eventually("the background process ends", [&] { return !alive(background); });
}

}  // namespace

TEST_CASE("Servers that start at once share one session") {
  SessionFixture t;
  std::vector<Client*> servers;
  while (servers.size() < 8) servers.push_back(&t.join({}, {.revision = guide::modern_revision}));
  // One SDK starts a server twice, and ends the first at once.
  servers.front()->process().signal(SIGTERM);
  servers.erase(servers.begin());
  std::set<std::string> ids;
  for (Client* server : servers)
    ids.insert(has(server->run("true"), {{"notes", nullptr}})["shellId"].get<std::string>());
  CHECK(ids.size() == servers.size());
  CHECK(t.stop().status == 0);
  require_no_session_left(t);
}

TEST_CASE("A server that starts while the session is ending gets a new one") {
  SessionFixture t;
  for (int round = 0; round < 10; ++round) {
    auto& server = t.join({"--linger", "0"});
    has(server.run("echo here"), {{"output", "here\n"}, {"notes", nullptr}});
    server.process().signal(SIGKILL);
  }
  require_no_session_left(t);
}

TEST_CASE("When the background process dies, calls in flight fail, and the next says so and starts afresh") {
  SessionFixture t;
  const std::string revision = GENERATE(guide::legacy_revision, guide::modern_revision);
  const int number = GENERATE(SIGKILL, SIGTERM);
  auto& server = t.join({}, {.revision = revision, .capabilities = {{"roots", Json::object()}}});
  server.respond_to("roots/list",
                    [&](const Json&) { return Json{{"roots", {{{"uri", "file://" + t.home.string()}}}}}; });
  const pid_t job =
      std::stoi(server.run("K=lost; sleep 600 >/dev/null 2>&1 & echo $!")["output"].get<std::string>());
  const int in_flight = server.begin("execute_shell_command", {{"command", "echo >>runs; sleep 600"}});
  eventually("the command begins", [&] { return exists(t.home / "runs"); });

  kill_background(t, number);
  const Json failed = has(server.reply(in_flight), {{"result", {{"isError", true}}}})["result"];
  CHECK(failed.contains("resultType") == (revision == guide::modern_revision));
  says(failed["content"][0]["text"], {"background process", "died", "in flight"});
  eventually("its shells are cleaned up", [&] { return !alive(job); });
  says(has(server.run("echo [$K]"), {{"output", "[]\n"}, {"cwd", t.home}})["notes"], {"died", "afresh"});
  has(server.run("wc -l <runs"), {{"output", "1\n"}, {"notes", nullptr}});
  t.stop();
  require_no_session_left(t);
}

TEST_CASE("After such a death, an old id never leads to another client's shell") {
  SessionFixture t;
  auto& first = t.join();
  auto& second = t.join();
  auto& leaving = t.join();
  // A server starts a new background process if it has unread input, or a reply that is still in the journal.
  // The pings make sure that these two have neither.
  for (Client* server : {&second, &leaving}) server->request("ping");
  first.run("true");
  REQUIRE(guide::run_program(t.server({"list"})).status == 0);
  kill_background(t);
  leaving.process().close_input();
  CHECK(leaving.process().wait() == 0);
  eventually("no process is started before one is needed",
             [&] { return leftovers::processes(t).size() == 2; });

  has(second.run("true"), {{"shellId", "shell-2"}});
  const Json stray{{"command", "touch ran"}, {"shellId", "shell-1"}};
  says(first.refused("execute_shell_command", stray), {"not found", "afresh"});
  says(first.refused("execute_shell_command", stray), {"not found"});
  CHECK_FALSE(exists(t.work / "ran"));
  has(first.run("true"), {{"shellId", "shell-3"}, {"notes", nullptr}});
  has(first.run("true", {{"shellId", "shell-2"}}), {{"exitCode", 0}});
}

TEST_CASE("A client that outlives a whole later session is still kept from its ids and names") {
  SessionFixture t;
  auto& old = t.join();
  old.call("create_shell", {{"name", "box"}});
  // TERM ends the background process in an orderly way, so it passes nothing on to the next one.
  kill_background(t, SIGTERM);
  has(t.join().call("create_shell", {{"name", "box"}}), {{"shellId", "shell-1"}});

  for (const char* shell : {"shell-1", "box", "shell-1", "box"})
    says(old.refused("execute_shell_command", {{"command", "touch ran"}, {"shellId", shell}}), {"not found"});
  CHECK_FALSE(exists(t.work / "ran"));
  old.call("create_shell", {{"name", "mine"}});
  has(old.run("true", {{"shellId", "mine"}}), {{"shellId", "shell-2"}});
  old.shells();
  has(old.run("true", {{"shellId", "box"}}), {{"shellId", "shell-1"}});
}

TEST_CASE(
    "A command that may be meant for a far shell does not run here after that has died with the session") {
  SessionFixture t;
  auto& server = t.join();
  server.call("create_shell", {{"via", "sh"}});
  kill_background(t);
  says(server.refused("execute_shell_command", {{"command", "touch ran"}}), {"that shell is gone"});
  server.refused("execute_shell_command", {{"command", "touch ran"}, {"inside", true}});
  CHECK_FALSE(exists(t.work / "ran"));
  has(server.run("true", {{"inside", false}}), {{"exitCode", 0}});
}

TEST_CASE("A death in the middle of a request and of a reply loses neither call") {
  SessionFixture t;
  auto& server = t.join();
  const int large =
      server.begin("execute_shell_command", {{"command", "seq 100000"}, {"maxOutputChars", 1'000'000}});
  auto& other = t.join();
  eventually("the command begins", [&] { return !other.shells().empty(); });
  other.read({{"timeoutSeconds", 20}, {"fromLine", -1}});
  server.process().write(R"({"jsonrpc": "2.0", "id": "split", "meth)");
  other.request("ping");
  kill_background(t);
  server.process().write(R"(od": "ping"})"
                         "\n");

  CHECK_FALSE(Json::accept(server.process().read_line().value()));
  says(server.failure(large), {"died"});
  has(server.reply("split"), {{"result", Json::object()}});
}

TEST_CASE("An approval that was asked for before the death approves nothing after it") {
  SessionFixture t;
  auto& server = t.join({"--confirm", "always"}, {.capabilities = {{"elicitation", Json::object()}}});
  const int harmless = server.begin("execute_shell_command", {{"command", "true"}});
  const Json old_question = server.asked("elicitation/create");
  kill_background(t);
  server.failure(harmless);

  const int other = server.begin("execute_shell_command", {{"command", "touch ran"}});
  const Json question = server.asked("elicitation/create");
  server.answer(old_question, guide::approval(old_question["params"]));
  server.answer(question, {{"action", "decline"}});
  says(server.failure(other), {"declined"});
}

TEST_CASE("A stale socket is cleared, and the next client hears of the death") {
  SessionFixture t;
  // Without a shell there is no guardian to remove the sockets.
  kill_unread(t.join(), SIGKILL);
  kill_background(t);
  const auto is_socket = [](const std::string& file) { return std::filesystem::is_socket(file); };
  REQUIRE(std::ranges::count_if(leftovers::files(t.home), is_socket) == 2);
  if (GENERATE(true, false)) {
    auto& server = t.join();
    says(server.run("true")["notes"], {"died"});
    has(server.run("true"), {{"notes", nullptr}});
  }
  CHECK(t.stop().status == 0);
  require_no_session_left(t);
}

TEST_CASE("The executable may be deleted or replaced") {
  SessionFixture t;
  const auto program = t.root / "program";
  auto launch = t.session_server();
  launch.command.front() = program;
  // A hard link is quicker than a copy, but can't cross file systems.
  const auto install = [&] {
    std::error_code crosses;
    create_hard_link(built(), program, crosses);
    if (crosses) copy_file(built(), program);
  };
  install();
  auto& first = t.connect(launch);
  first.run("K=kept");
  remove(program);
  has(first.call("create_shell"), {{"shellId", "shell-2"}});
  install();
  has(t.connect(launch).run("echo $K", {{"shellId", "shell-1"}}), {{"output", "kept\n"}});

  remove(program);
  write_file(program, "not a program");
  kill_background(t);
  has(first.run("echo again"), {{"output", "again\n"}});
}

TEST_CASE("A session that can't start says why, and leaves nothing") {
  SessionFixture t;
  write_file(t.work / "file", "");
  const auto [option, cause] = GENERATE(
      table<std::string, std::string>({{"--record", "can't make the folder"}, {"--log-file", "Cannot log"}}));
  const auto failed = guide::run_program(t.session_server({option, t.work / "file/below"}));
  CHECK(failed.status == 1);
  says(failed.errors, {cause});
  require_no_session_left(t);
}

TEST_CASE("A session whose folder was deleted does not disturb the next of its name") {
  SessionFixture t;
  auto& orphan = t.join({"--linger", "0"});
  const pid_t old_background = t.background();
  remove_all(t.home / ".local");
  t.join().run("K=new");
  kill_unread(orphan, SIGKILL);
  eventually("the old session ends", [&] { return !alive(old_background); });
  has(t.join().run("echo $K", {{"shellId", "shell-1"}}), {{"output", "new\n"}});
}

}  // namespace harness
