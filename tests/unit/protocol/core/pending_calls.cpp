#include "protocol/core/limits.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/protocol/fake_client.hpp"

namespace mcp::test {

TEST_CASE("Calls overlap, and each is answered once") {
  FakeClient client;
  client.speak("2025-11-25");
  const int first = client.begin("hold");
  const int second = client.begin("hold");
  CHECK(client.request("ping").contains("result"));
  client.held.at(1).fail("no");
  client.held.at(1).reply("again", {});
  CHECK(client.take()["id"] == second);
  CHECK_FALSE(client.connection.idle());
  client.held.at(0).reply("yes", {});
  CHECK(client.take()["id"] == first);
  CHECK(client.sent.empty());
  CHECK(client.connection.idle());
}

TEST_CASE("An id that is in flight can't be used again") {
  FakeClient client;
  client.speak("2025-11-25");
  client.write({{"jsonrpc", "2.0"}, {"id", client.begin("hold")}, {"method", "ping"}});
  CHECK(client.take()["error"]["code"] == -32600);
  CHECK_FALSE(client.connection.idle());
}

TEST_CASE("A cancelled call is stopped and says nothing more") {
  FakeClient client;
  client.speak("2025-11-25");
  const int id = client.post("tools/call", {{"name", "hold"}, {"_meta", {{"progressToken", 0}}}});
  const ToolCall call = client.held.at(0);
  const std::stop_callback last_words(call.cancellation(), [&] { call.fail("stopped"); });
  client.notify("notifications/cancelled", {{"requestId", std::to_string(id)}});
  CHECK_FALSE(call.cancellation().stop_requested());
  client.notify("notifications/cancelled", {{"requestId", id}});
  CHECK(call.cancellation().stop_requested());
  call.progress("late");
  CHECK(client.sent.empty());
  CHECK(client.connection.idle());
}

TEST_CASE("Progress needs a token, rises, and has a message where the revision does") {
  const std::string revision = GENERATE("2024-11-05", "2026-07-28");
  FakeClient client;
  client.speak(revision);
  client.begin("hold");
  client.post("tools/call", {{"name", "hold"}, {"_meta", {{"progressToken", "p"}}}});
  for (const auto& call : {client.held.at(0), client.held.at(1), client.held.at(1)}) call.progress("step");
  REQUIRE(client.sent.size() == 2);
  CHECK(client.take()["params"]["progress"] == 1);
  Json expected{{"progressToken", "p"}, {"progress", 2}};
  if (revision != "2024-11-05") expected["message"] = "step";
  CHECK(client.take()["params"] == expected);
}

TEST_CASE("A tool that throws is an internal error, and the connection goes on") {
  FakeClient client;
  client.speak("2025-11-25");
  client.begin("throw");
  CHECK(client.take()["error"] == Json{{"code", -32603}, {"message", "broken tool"}});
  CHECK(client.call("echo", {{"text", "on"}})["content"][0]["text"] == "on");
}

TEST_CASE("Past the limit, calls wait their turn, and then input does") {
  FakeClient client;
  client.speak("2025-11-25");
  for (std::size_t i = 0; i < limits::running_calls; ++i) client.begin("hold");
  client.notify("notifications/cancelled", {{"requestId", client.begin("hold")}});
  const int late = client.begin("hold");
  std::size_t queued = 0;
  for (; client.connection.has_room(); ++queued) client.begin("echo", {{"text", "x"}});
  CHECK(limits::running_calls + 1 + queued == limits::open_calls);
  CHECK(client.held.size() == limits::running_calls);

  client.advance(std::chrono::minutes(1));
  client.held.at(0).fail("over");
  REQUIRE(client.held.size() == limits::running_calls + 1);
  CHECK(client.held.back().arrived() == client.now());
  CHECK(client.connection.has_room());
  client.sent.clear();
  client.held.back().fail("over");
  REQUIRE(client.sent.size() == 1 + queued);
  for (int id = late; !client.sent.empty(); ++id) REQUIRE(client.take()["id"] == id);
}

TEST_CASE("While the client is behind with its reading, the service knows and no call starts") {
  FakeClient client;
  std::vector<bool> heard;
  client.service.on_backlog = [&](bool behind) { heard.push_back(behind); };
  client.speak("2025-11-25");
  for (std::size_t i = 0; i <= limits::running_calls; ++i) client.begin("hold");
  client.connection.set_backlog(true);
  client.held.at(0).reply("over");
  CHECK(client.held.size() == limits::running_calls);
  CHECK_FALSE(client.connection.has_room());
  client.connection.set_backlog(false);
  CHECK(client.held.size() == limits::running_calls + 1);
  CHECK(heard == std::vector{true, false});
}

TEST_CASE("A tool without an output schema is listed, and replies with text alone") {
  FakeClient client;
  client.service.tools.at(1).output_schema.clear();
  client.speak("2025-11-25");
  const Json tools = client.request("tools/list")["result"]["tools"];
  CHECK(tools.at(0).contains("outputSchema"));
  CHECK_FALSE(tools.at(1).contains("outputSchema"));
  client.begin("hold");
  client.held.at(0).reply("plain");
  CHECK(client.take()["result"] == Json::parse(R"({"content": [{"type": "text", "text": "plain"}]})"));
}

TEST_CASE("A call may outlive its connection") {
  auto client = std::make_unique<FakeClient>();
  client->speak("2025-11-25");
  client->begin("hold");
  const ToolCall call = client->held.at(0);
  client.reset();
  CHECK_NOTHROW(call.fail("nobody listens"));
}

}  // namespace mcp::test
