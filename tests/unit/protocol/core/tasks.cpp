#include "protocol/core/limits.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/protocol/fake_client.hpp"

namespace mcp::test {
namespace {

using namespace std::chrono_literals;

Json tasks_capability() {
  Json capabilities;
  capabilities["extensions"][tasks_extension] = Json::object();
  return capabilities;
}

struct TaskClient {
  TaskClient() {
    client.service.offers_tasks = true;
    client.speak("2026-07-28", tasks_capability());
  }

  ToolCall hold() {
    client.post("tools/call", {{"name", "hold"}, {"_meta", {{"progressToken", 1}}}});
    return client.held.back();
  }

  /// Returns the parameters that name the new task. Its call is the last of `client.held`.
  Json start() {
    hold().continue_as_task(0s);
    return {{"taskId", client.take().at("result").at("taskId")}};
  }

  Json get(const Json& task) { return client.request("tasks/get", task).at("result"); }
  bool knows(const Json& task) { return client.request("tasks/update", task).contains("result"); }

  FakeClient client;
};

}  // namespace

TEST_CASE_METHOD(TaskClient, "A call that outlasts its time becomes a task, which gets its reply") {
  CHECK(client.request("server/discover")["result"]["capabilities"]["extensions"].contains(tasks_extension));
  const ToolCall call = hold();
  client.advance(20s);
  call.continue_as_task(50s);
  client.advance(29s);
  CHECK(client.sent.empty());
  client.advance(1s);
  const Json created = client.take()["result"];
  CHECK(created["resultType"] == "task");
  CHECK(created["status"] == "working");
  CHECK(created["ttlMs"] > std::chrono::milliseconds(limits::task_lifetime).count());
  CHECK_THAT(created["createdAt"].get<std::string>(),
             Catch::Matchers::Matches(R"(2\d{3}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)"));
  CHECK(client.connection.idle());

  const Json task{{"taskId", created["taskId"]}};
  CHECK(get(task)["status"] == "working");
  call.progress("not for tasks");
  call.fail("broke");
  call.reply("twice");
  CHECK(client.sent.empty());
  const Json state = get(task);
  CHECK(state["resultType"] == "complete");
  CHECK(state["status"] == "completed");
  CHECK(state["result"]["isError"] == true);
  CHECK(state["result"]["content"][0]["text"] == "broke");
  CHECK(get(task) == state);
  client.advance(limits::task_grace);
  CHECK(client.request("tasks/get", task)["error"]["code"] == -32602);
}

TEST_CASE_METHOD(TaskClient, "A call that is answered in time makes no task") {
  const ToolCall call = hold();
  call.continue_as_task(50s);
  call.reply("quick");
  CHECK(client.take()["result"]["resultType"] == "complete");
  client.advance(50s);
  CHECK(client.sent.empty());
}

TEST_CASE_METHOD(TaskClient, "Tasks need both sides and the stateless revision") {
  int refusal = -32601;
  SECTION("the service offers none") {
    client.service.offers_tasks = false;
    CHECK_FALSE(client.request("server/discover")["result"]["capabilities"].contains("extensions"));
  }
  SECTION("the request does not declare them") {
    client.speak("2026-07-28");
    refusal = -32021;
  }
  SECTION("the revision is older") {
    client.speak("2025-11-25", tasks_capability());
  }
  const ToolCall call = hold();
  CHECK_FALSE(call.accepts_task());
  call.continue_as_task(0s);
  CHECK(client.sent.empty());
  for (const char* method : {"tasks/get", "tasks/update", "tasks/cancel"}) {
    CHECK(client.request(method, {{"taskId", "x"}})["error"]["code"] == refusal);
  }
}

TEST_CASE_METHOD(TaskClient, "Cancelling a task cancels its call, and so does its expiry") {
  const Json task = start();
  const ToolCall call = client.held.back();
  const std::stop_callback last_words(call.cancellation(), [&] { call.fail("stopped"); });
  client.notify("notifications/cancelled", {{"requestId", 1}});
  client.advance(limits::task_lifetime);
  CHECK_FALSE(call.cancellation().stop_requested());
  SECTION("cancelled") {
    CHECK(client.request("tasks/cancel", task)["result"]["resultType"] == "complete");
    CHECK(get(task)["status"] == "cancelled");
  }
  SECTION("expired") {
    client.advance(limits::task_grace);
    CHECK_FALSE(knows(task));
  }
  CHECK(call.cancellation().stop_requested());
}

TEST_CASE_METHOD(TaskClient, "Tasks are limited in number, and take no running call's place") {
  const Json first = start();
  while (client.held.size() < limits::tasks - 1) start();
  const ToolCall promised = hold();
  promised.continue_as_task(50s);
  CHECK(promised.accepts_task());
  const ToolCall late = hold();
  REQUIRE(client.held.size() > limits::running_calls);
  CHECK_FALSE(late.accepts_task());

  SECTION("a call that is answered in time gives its place back") {
    promised.reply("done");
    CHECK(late.accepts_task());
  }
  SECTION("a finished task keeps its place until it is fetched") {
    client.held.front().reply("done");
    CHECK_FALSE(late.accepts_task());
    get(first);
    late.continue_as_task(0s);
    client.advance(50s);
    CHECK(client.take()["result"]["resultType"] == "task");
    CHECK(client.take()["result"]["resultType"] == "task");
    CHECK_FALSE(knows(first));
  }
}

TEST_CASE_METHOD(TaskClient, "A result that can't be kept fails its task, and says why") {
  const auto finish = [&](std::size_t bytes) {
    Json task = start();
    client.held.back().reply(std::string(bytes, 'x'));
    return task;
  };
  SECTION("it is too long to send") {
    const Json state = get(finish(limits::task_result_bytes));
    CHECK(state["status"] == "failed");
    CHECK(state["error"]["code"] == -32603);
  }
  SECTION("newer results need its room") {
    const Json oldest = finish(1000);
    const Json fetched = finish(1000);
    get(fetched);
    const Json second = finish(limits::kept_task_bytes / 4);
    const Json newest = finish(10);
    for (int i = 0; i < 3; ++i) finish(limits::kept_task_bytes / 4);
    CHECK_FALSE(knows(fetched));
    CHECK(get(oldest)["status"] == "failed");
    CHECK(get(second)["status"] == "failed");
    CHECK(get(newest)["status"] == "completed");
  }
}

TEST_CASE_METHOD(TaskClient, "A task can't ask for approval, and is told so") {
  start();
  client.held.back().confirm("Go on?", 1s, [&](Verdict verdict) { client.verdicts.push_back(verdict); });
  CHECK(client.verdicts == std::vector{Verdict::cannot_ask});
}

TEST_CASE("A task's call may outlive its connection") {
  auto tasks = std::make_unique<TaskClient>();
  tasks->start();
  const ToolCall call = tasks->client.held.back();
  tasks.reset();
  CHECK_FALSE(call.accepts_task());
  CHECK_NOTHROW(call.reply("nobody listens"));
}

}  // namespace mcp::test
