#include "protocol/core/limits.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/protocol/fake_client.hpp"

namespace mcp::test {

TEST_CASE("Calls overlap, and each is answered once") {
  Rig rig;
  rig.speak("2025-11-25");
  const int first = rig.begin("hold");
  const int second = rig.begin("hold");
  CHECK(rig.request("ping").contains("result"));
  rig.held.at(1).fail("no");
  rig.held.at(1).reply("again", {});
  CHECK(rig.take()["id"] == second);
  CHECK_FALSE(rig.session.idle());
  rig.held.at(0).reply("yes", {});
  CHECK(rig.take()["id"] == first);
  CHECK(rig.sent.empty());
  CHECK(rig.session.idle());
}

TEST_CASE("An id that is in flight can't be used again") {
  Rig rig;
  rig.speak("2025-11-25");
  rig.write({{"jsonrpc", "2.0"}, {"id", rig.begin("hold")}, {"method", "ping"}});
  CHECK(rig.take()["error"]["code"] == -32600);
  CHECK_FALSE(rig.session.idle());
}

TEST_CASE("A cancelled call is stopped and says nothing more") {
  Rig rig;
  rig.speak("2025-11-25");
  const int id = rig.post("tools/call", {{"name", "hold"}, {"_meta", {{"progressToken", 0}}}});
  const ToolCall call = rig.held.at(0);
  const std::stop_callback last_words(call.cancellation(), [&] { call.fail("stopped"); });
  rig.notify("notifications/cancelled", {{"requestId", std::to_string(id)}});
  CHECK_FALSE(call.cancellation().stop_requested());
  rig.notify("notifications/cancelled", {{"requestId", id}});
  CHECK(call.cancellation().stop_requested());
  call.progress("late");
  CHECK(rig.sent.empty());
  CHECK(rig.session.idle());
}

TEST_CASE("Progress needs a token, rises, and has a message where the revision does") {
  const std::string revision = GENERATE("2024-11-05", "2026-07-28");
  Rig rig;
  rig.speak(revision);
  rig.begin("hold");
  rig.post("tools/call", {{"name", "hold"}, {"_meta", {{"progressToken", "p"}}}});
  for (const auto& call : {rig.held.at(0), rig.held.at(1), rig.held.at(1)}) call.progress("step");
  REQUIRE(rig.sent.size() == 2);
  CHECK(rig.take()["params"]["progress"] == 1);
  Json expected{{"progressToken", "p"}, {"progress", 2}};
  if (revision != "2024-11-05") expected["message"] = "step";
  CHECK(rig.take()["params"] == expected);
}

TEST_CASE("A tool that throws is an internal error, and the session goes on") {
  Rig rig;
  rig.speak("2025-11-25");
  rig.begin("throw");
  CHECK(rig.take()["error"] == Json{{"code", -32603}, {"message", "broken tool"}});
  CHECK(rig.call("echo", {{"text", "on"}})["content"][0]["text"] == "on");
}

TEST_CASE("Past the limit, calls wait their turn, and then input does") {
  Rig rig;
  rig.speak("2025-11-25");
  for (std::size_t i = 0; i < limits::running_calls; ++i) rig.begin("hold");
  rig.notify("notifications/cancelled", {{"requestId", rig.begin("hold")}});
  const int late = rig.begin("hold");
  std::size_t queued = 0;
  for (; rig.session.has_room(); ++queued) rig.begin("echo", {{"text", "x"}});
  CHECK(limits::running_calls + 1 + queued == limits::open_calls);
  CHECK(rig.held.size() == limits::running_calls);

  rig.advance(std::chrono::minutes(1));
  rig.held.at(0).fail("over");
  REQUIRE(rig.held.size() == limits::running_calls + 1);
  CHECK(rig.held.back().arrived() == rig.now());
  CHECK(rig.session.has_room());
  rig.sent.clear();
  rig.held.back().fail("over");
  REQUIRE(rig.sent.size() == 1 + queued);
  for (int id = late; !rig.sent.empty(); ++id) REQUIRE(rig.take()["id"] == id);
}

TEST_CASE("A call may outlive its session") {
  auto rig = std::make_unique<Rig>();
  rig->speak("2025-11-25");
  rig->begin("hold");
  const ToolCall call = rig->held.at(0);
  rig.reset();
  CHECK_NOTHROW(call.fail("nobody listens"));
}

}  // namespace mcp::test
