#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace harness {
namespace {

Client& in_thread(Client& server, const std::string& name) {
  server.options.meta = {{"threadId", name}};
  return server;
}

}  // namespace

TEST_CASE("Each conversation has its own current shell, for commands and files") {
  Fixture t;
  auto& server = t.start();
  in_thread(server, "parent").run("K=parent; mkdir sub");
  has(in_thread(server, "child").run("echo $K; K=child; cd sub"), {{"output", "\n"}, {"notes", nullptr}});
  server.call("write_file", {{"path", "file"}, {"content", "x"}});
  CHECK(exists(t.work / "sub/file"));
  has(in_thread(server, "parent").run("echo $K"), {{"output", "parent\n"}, {"cwd", t.work}});
  has(server.run("echo $K", {{"shellId", "shell-2"}}), {{"output", "child\n"}});
  server.options.meta = Json::object();
  has(server.run("echo $K"), {{"output", "\n"}, {"shellId", "shell-3"}});
  says(in_thread(server, std::string(2000, 'x')).refused("list_active_shells"), {"threadId"});
}

TEST_CASE("One conversation neither gets another's news nor is put in doubt by it") {
  Fixture t;
  auto& server = t.start({"--no-rc"});
  in_thread(server, "parent").run("mkfifo gate; cat gate", {{"background", true}});
  in_thread(server, "child").run("until [ -p gate ]; do sleep 0.01; done; : >gate");
  eventually("the command has ended", [&] {
    const bool is_idle = server.shells()["shell-1"]["status"] == "idle";
    CHECK_THAT(server.text(), !mentions("has ended") && !mentions("read_shell_output"));
    return is_idle;
  });
  server.call("create_shell", {{"via", "bash --norc"}});
  says(server.refused("execute_shell_command", {{"command", "true"}}), {"inside"});
  says(in_thread(server, "parent").call("list_active_shells")["notes"], {"shell-1 has ended"});
  has(server.run("true"), {{"shellId", "shell-1"}});
}

TEST_CASE("A brief result tells each conversation its own shell and directory") {
  Fixture t;
  auto& server = t.start({"--brief"});
  const auto run = [&](const std::string& thread) {
    return in_thread(server, thread).invoke("execute_shell_command", {{"command", "true"}}).text;
  };
  says(run("parent"), {"shell-1", t.work});
  says(run("child"), {"shell-2", t.work});
  CHECK(run("parent") == "[exit 0]");
}

TEST_CASE("Finished conversations make room for new ones, and keep their state") {
  Fixture t;
  auto& server = t.start({"--max-shells", "4", "--no-rc"});
  server.call("create_shell", {{"name", "mine"}});
  in_thread(server, "working").run("sleep 600 &");
  for (int child = 0; child < 6; ++child)
    in_thread(server, std::to_string(child)).run("K=" + std::to_string(child));
  const Json again = has(in_thread(server, "0").run("echo $K"), {{"output", "0\n"}});
  says(again["notes"], {"cleaned up"});
  CHECK(server.shells().contains("shell-1"));
  CHECK(server.shells().contains("shell-2"));
}

TEST_CASE("Every tool asks to be listed in full, and the brief list stays small") {
  Fixture t;
  const Json tools = t.start({"--brief"}).result("tools/list")["tools"];
  for (const Json& tool : tools) CHECK(tool["_meta"]["anthropic/alwaysLoad"] == true);
  CHECK(tools.dump().size() <= 9000);
}

}  // namespace harness
