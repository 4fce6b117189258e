#include <sys/stat.h>

#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace harness {
namespace {

/// A server whose calls block only briefly, and a client that takes tasks. `cat gate` waits for `open_gate`.
struct TaskFixture : Fixture {
  TaskFixture() {
    mkfifo((work / "gate").c_str(), 0600);
    for (const char* name : {"main", "other"}) server.call("create_shell", {{"name", name}});
  }

  Json begin_task(const std::string& tool, Json arguments) {
    arguments["timeoutSeconds"] = 600;
    const Json result = server.result("tools/call", {{"name", tool}, {"arguments", arguments}});
    return {{"taskId", has(result, {{"resultType", "task"}, {"status", "working"}}).at("taskId")}};
  }

  Json result_of(const Json& task) {
    Json state;
    eventually("the task ends",
               [&] { return (state = server.result("tasks/get", task))["status"] != "working"; });
    return has(state, {{"status", "completed"}}).at("result").at("structuredContent");
  }

  /// Lets --max-wait pass once more, so that a wait that it still bounded would have ended.
  void outlast_max_wait() {
    has(server.run("sleep 600", {{"shellId", "other"}, {"timeoutSeconds", 0.5}, {"onTimeout", "continue"}}),
        {{"status", "running"}});
  }

  void open_gate() { write_file(work / "gate", "through\n"); }

  Client& server =
      start({"--no-rc", "--max-wait", "0.5"},
            {.revision = guide::modern_revision,
             .capabilities = {{"extensions", {{"io.modelcontextprotocol/tasks", Json::object()}}}}});
};

}  // namespace

TEST_CASE_METHOD(TaskFixture, "A long command goes on as a task, whose result is the call's") {
  const Json task = begin_task("execute_shell_command",
                               {{"command", "echo begun; cat gate; (exit 2)"}, {"shellId", "main"}});
  outlast_max_wait();
  open_gate();
  has(result_of(task), {{"status", "completed"}, {"exitCode", 2}, {"output", "begun\nthrough\n"}});
}

TEST_CASE_METHOD(TaskFixture, "A long wait for output or after input goes on as a task") {
  const auto [tool, arguments] =
      GENERATE(table<std::string, Json>({{"read_shell_output", {{"shellId", "main"}}},
                                         {"send_input_to_shell", {{"shellId", "main"}, {"input", ""}}}}));
  server.run("cat gate", {{"shellId", "main"}, {"background", true}});
  const Json task = begin_task(tool, arguments);
  outlast_max_wait();
  open_gate();
  says(has(result_of(task), {{"exitCode", 0}})["output"], {"through"});
}

TEST_CASE_METHOD(TaskFixture, "Cancelling a command's task interrupts the command") {
  server.result("tasks/cancel",
                begin_task("execute_shell_command", {{"command", "cat gate"}, {"shellId", "main"}}));
  eventually("the command is interrupted",
             [&] { return server.read({{"shellId", "main"}})["status"] == "interrupted"; });
}

TEST_CASE("A client that does not take tasks gets its result at --max-wait") {
  Fixture t;
  auto& server = t.start({"--max-wait", "0.2"}, {.revision = guide::modern_revision});
  has(server.run("sleep 600", {{"timeoutSeconds", 600}}), {{"status", "running"}});
}

}  // namespace harness
