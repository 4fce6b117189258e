#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace harness {

TEST_CASE("With --brief, tools have no output schema and results no structured content") {
  Fixture t;
  auto& server = t.start({"--brief"});
  const Json tools = server.result("tools/list")["tools"];
  CHECK(tools.dump().size() < 9'000);
  CHECK_THAT(tools.dump(), !mentions("outputSchema"));

  const Json shell{{"shellId", "shell-1"}};
  for (const auto& [tool, arguments] : std::vector<std::pair<std::string, Json>>{
           {"create_shell", {}},
           {"execute_shell_command", {{"command", "cat"}, {"shellId", "shell-1"}}},
           {"send_input_to_shell", {{"input", "a"}, {"shellId", "shell-1"}}},
           {"read_shell_output", shell},
           {"interrupt_shell", shell},
           {"list_active_shells", {}},
           {"get_workspace_context", {}},
           {"close_shell", shell}}) {
    const auto result = server.invoke(tool, arguments);
    INFO(tool << ": " << result.text);
    CHECK((!result.is_error && result.data.is_null() && !result.text.empty()));
  }
}

TEST_CASE("With --brief, a result is its output and one short line") {
  Fixture t;
  auto& server = t.start({"--brief"});
  const auto run = [&](const std::string& command) {
    return server.invoke("execute_shell_command", {{"command", command}}).text;
  };
  CHECK(run("cd /usr") == "[exit 0 | shell-1 | cwd /usr]");
  CHECK(run("echo hi; false") == "hi\n[exit 1]");
  CHECK(run("seq 100000").size() < 10'500);
  says(server.text(), {"shell-1 command 3", "100000 lines", "read_shell_output"});
  CHECK(run("seq -f '%g 漢字漢字漢字漢字' 600").size() < 10'500);
  says(run("read -rp 'Name? '"), {"Name? \n[waiting for input | shell-1]", "send_input_to_shell"});
}

TEST_CASE("With --brief, a command that has run is not called destructive, and an unlisted argument works") {
  Fixture t;
  auto& server = t.start({"--brief"});
  CHECK_THAT(server.result("tools/list").dump(), !mentions("silenceOutput"));
  server.invoke("execute_shell_command", {{"command", "true"}});
  CHECK(server.invoke("execute_shell_command", {{"command", "rm -rf absent"}}).text == "[exit 0]");
  CHECK_THAT(server.invoke("execute_shell_command", {{"command", "echo loud"}, {"silenceOutput", true}}).text,
             !mentions("loud"));
}

}  // namespace harness
