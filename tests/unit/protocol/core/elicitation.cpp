#include "protocol/core/limits.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/protocol/fake_client.hpp"

namespace mcp::test {

namespace {

Json with_forms() {
  return {{"elicitation", Json::object()}};
}

Json form_answer(const std::string& action = "accept", bool ticked = true) {
  return {{"action", action}, {"content", {{"approve", ticked}}}};
}

/// The `ask` call again, with an answer to `interim`.
Json retry(FakeClient& client, const Json& interim, const Json& answer,
           const Json& arguments = Json::object()) {
  return client.request("tools/call", {{"name", "ask"},
                                       {"arguments", arguments},
                                       {"requestState", interim.at("requestState")},
                                       {"inputResponses", {{"approve", answer}}}})["result"];
}

}  // namespace

TEST_CASE("Only an accepted form approves, unless its box was unticked") {
  const auto [answer, verdict] = GENERATE(table<Json, Verdict>(
      {{form_answer(), Verdict::approved},
       {form_answer("accept", false), Verdict::declined},
       {form_answer("decline"), Verdict::declined},
       {form_answer("cancel"), Verdict::dismissed},
       {Json{{"action", "accept"}}, Verdict::approved},
       {Json{{"action", "accept"}, {"content", {{"approve", "false"}}}}, Verdict::declined},
       {Json("yes"), Verdict::dismissed}}));
  FakeClient client;
  SECTION("after a handshake") {
    client.speak("2025-06-18", with_forms());
    client.begin("ask");
    Json request = client.take();
    CHECK(request["method"] == "elicitation/create");
    CHECK(request["params"]["message"] == "Go on?");
    CHECK_FALSE(request["params"]["requestedSchema"].contains("required"));
    client.respond(request, answer);
    client.respond(request, answer);
  }
  SECTION("stateless") {
    client.speak("2026-07-28", with_forms());
    Json interim = client.call("ask");
    CHECK(interim["resultType"] == "input_required");
    CHECK(interim["inputRequests"]["approve"]["params"]["message"] == "Go on?");
    CHECK(retry(client, interim, answer)["resultType"] == "complete");
  }
  CHECK(client.verdicts == std::vector{verdict});
}

TEST_CASE("A question is withdrawn when its time is up or its call is cancelled") {
  FakeClient client;
  client.speak("2025-11-25", with_forms());
  const int id = client.begin("ask");
  const Json request = client.take();
  std::vector<Verdict> expected;
  SECTION("time") {
    client.advance(ask_timeout);
    expected = {Verdict::unanswered};
  }
  SECTION("cancelled") {
    client.notify("notifications/cancelled", {{"requestId", id}});
    client.advance(ask_timeout);
  }
  CHECK(client.take()["params"]["requestId"] == request["id"]);
  client.respond(request, form_answer());
  CHECK(client.verdicts == expected);
  CHECK(client.sent.size() == expected.size());
}

TEST_CASE("The end of input answers no question") {
  FakeClient client;
  client.speak("2025-11-25", with_forms());
  client.begin("ask");
  client.end_input();
  CHECK(client.verdicts == std::vector{Verdict::unanswered});
  CHECK(client.connection.idle());
}

TEST_CASE("A client is asked only if it shows forms") {
  const auto [revision, capabilities] =
      GENERATE(table<std::string, Json>({{"2025-11-25", Json::object()},
                                         {"2025-11-25", Json{{"elicitation", {{"url", Json::object()}}}}},
                                         {"2025-03-26", with_forms()}}));
  FakeClient client;
  client.speak(revision, capabilities);
  client.call("ask");
  CHECK(client.verdicts == std::vector{Verdict::cannot_ask});

  client.speak("2026-07-28");
  Json error = client.request("tools/call", {{"name", "ask"}})["error"];
  CHECK(error["code"] == -32021);
  CHECK(error["data"]["requiredCapabilities"] == with_forms());
}

TEST_CASE("A question that is too long to show is not put") {
  FakeClient client;
  client.speak("2025-11-25", with_forms());
  client.question.assign(limits::question_bytes + 1, 'x');
  client.call("ask");
  CHECK(client.verdicts == std::vector{Verdict::too_long});
}

TEST_CASE("A stateless approval is good for one call, once, for a while") {
  FakeClient client;
  client.speak("2026-07-28", with_forms());
  Json interim = client.call("ask");
  SECTION("used already") {
    retry(client, interim, form_answer());
    CHECK(std::exchange(client.verdicts, {}) == std::vector{Verdict::approved});
  }
  SECTION("made up") {
    interim["requestState"] = std::string(32, '0');
  }
  SECTION("expired, which asks again") {
    client.advance(ask_timeout);
    client.call("ask");
    const Json again = retry(client, interim, form_answer());
    CHECK(again["resultType"] == "input_required");
    retry(client, again, form_answer());
    CHECK(std::exchange(client.verdicts, {}) == std::vector{Verdict::approved});
  }
  SECTION("pushed out by newer ones") {
    for (std::size_t i = 0; i < limits::open_questions; ++i) client.call("ask");
  }
  SECTION("shown for other arguments") {
    CHECK(retry(client, interim, form_answer(), {{"text", "other"}})["resultType"] == "input_required");
  }
  SECTION("shown when the question has changed") {
    client.question = "Go on elsewhere?";
    CHECK(retry(client, interim, form_answer())["resultType"] == "input_required");
  }
  SECTION("shown without an answer") {
    CHECK(retry(client, interim, nullptr)["resultType"] == "input_required");
  }
  retry(client, interim, form_answer());
  CHECK(client.verdicts == std::vector{Verdict::unanswered});
}

}  // namespace mcp::test
