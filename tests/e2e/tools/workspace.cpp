#include <csignal>
#include <thread>

#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace harness {
namespace {

guide::ClientOptions with_roots() {
  return {.capabilities = {{"roots", {{"listChanged", true}}}}};
}

void give_roots(Client& server, std::initializer_list<std::filesystem::path> folders) {
  Json roots = Json::array();
  for (const auto& folder : folders) roots.push_back({{"uri", "file://" + folder.string()}});
  server.answer(server.asked("roots/list"), {{"roots", roots}});
}

}  // namespace

TEST_CASE("The context covers every workspace folder, in both forms") {
  Fixture t;
  write_file(t.home / "a/go.mod", "module plum\n");
  write_file(t.home / "a/.git/HEAD", "ref: refs/heads/trunk\n");
  write_file(t.work / "package.json", "{");
  auto& server = t.start({"--workspace", "~/a", "--workspace", "."}, with_roots());
  const Json context = has(server.call("get_workspace_context"),
                           {{"cwd", t.home / "a"},
                            {"workspaceFolders", Json::array({t.home / "a", t.work})},
                            {"projects", {{{"manifest", "go.mod"}, {"name", "plum"}}, {{"folder", t.work}}}},
                            {"git", {{"branch", "trunk"}}},
                            {"shells", Json::array()}});
  says(context["projects"][1]["error"], {"Invalid JSON"});
  says(server.text(), {t.work, "plum", "Invalid JSON", "trunk", "bash"});
  for (const Json& message : server.received()) CHECK_FALSE(message.contains("method"));
}

TEST_CASE("The workspace follows the client's roots") {
  Fixture t;
  auto& server = t.start({}, with_roots());
  const int first = server.begin("execute_shell_command", {{"command", "pwd"}});
  give_roots(server, {t.root / "elsewhere", t.home / "", t.home});
  has(server.finish(first), {{"output", t.home.string() + "\n"}});
  has(server.call("get_workspace_context"), {{"workspaceFolders", Json::array({t.home})}});

  server.notify("notifications/roots/list_changed");
  give_roots(server, {});
  has(server.call("create_shell"), {{"cwd", t.work}});
}

TEST_CASE("Roots that came during a stall of the server are not given up on") {
  Fixture t;
  auto& server = t.start({}, with_roots());
  const int first = server.begin("execute_shell_command", {{"command", "true"}});
  const Json question = server.asked("roots/list");
  server.process().signal(SIGSTOP);
  // The stall must outlast the wait for the roots.
  std::this_thread::sleep_for(Seconds(2.1));
  server.answer(question, {{"roots", {{{"uri", "file://" + t.home.string()}}}}});
  server.process().signal(SIGCONT);
  has(server.finish(first), {{"cwd", t.home}});
}

TEST_CASE("A client that never names its roots gets the current directory") {
  Fixture t;
  has(t.start({}, with_roots()).run("pwd"), {{"output", t.work.string() + "\n"}});
}

TEST_CASE("A directory whose name is not UTF-8 still gives valid JSON") {
  Fixture t;
  create_directory(t.work / "caf\xe9");
  has(t.start({"--workspace", "caf\xe9"}).run("true"), {{"cwd", t.work / "caf\uFFFD"}, {"exitCode", 0}});
}

TEST_CASE("A workspace that would open a hole in the sandbox is refused") {
  Fixture t;
  const auto refused = guide::run_program(t.server({"--sandbox", "--workspace", t.home}));
  CHECK(refused.status == 1);
  if (refused.errors.find("Landlock") != std::string::npos) return skip(refused.errors);
  says(refused.errors, {t.home});

  auto& server = t.start({"--sandbox"}, with_roots());
  give_roots(server, {t.home});
  says(server.refused("execute_shell_command", {{"command", "true"}}), {t.home, "--workspace"});
  says(server.refused("create_shell"), {t.home});
  server.notify("notifications/roots/list_changed");
  give_roots(server, {t.work});
  has(server.run("touch a"), {{"exitCode", 0}});
}

}  // namespace harness
