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
Json retry(Rig& rig, const Json& interim, const Json& answer, const Json& arguments = Json::object()) {
  return rig.request("tools/call", {{"name", "ask"},
                                    {"arguments", arguments},
                                    {"requestState", interim.at("requestState")},
                                    {"inputResponses", {{"approve", answer}}}})["result"];
}

}  // namespace

TEST_CASE("Only an accepted form with its box ticked approves") {
  const auto [answer, verdict] =
      GENERATE(table<Json, Verdict>({{form_answer(), Verdict::approved},
                                     {form_answer("accept", false), Verdict::declined},
                                     {form_answer("decline"), Verdict::declined},
                                     {form_answer("cancel"), Verdict::declined},
                                     {Json{{"action", "accept"}}, Verdict::declined},
                                     {Json("yes"), Verdict::declined}}));
  Rig rig;
  SECTION("after a handshake") {
    rig.speak("2025-06-18", with_forms());
    rig.begin("ask");
    Json request = rig.take();
    CHECK(request["method"] == "elicitation/create");
    CHECK(request["params"]["message"] == "Go on?");
    rig.respond(request, answer);
    rig.respond(request, answer);
  }
  SECTION("stateless") {
    rig.speak("2026-07-28", with_forms());
    Json interim = rig.call("ask");
    CHECK(interim["resultType"] == "input_required");
    CHECK(interim["inputRequests"]["approve"]["params"]["message"] == "Go on?");
    CHECK(retry(rig, interim, answer)["resultType"] == "complete");
  }
  CHECK(rig.verdicts == std::vector{verdict});
}

TEST_CASE("A question is withdrawn when its time is up or its call is cancelled") {
  Rig rig;
  rig.speak("2025-11-25", with_forms());
  const int id = rig.begin("ask");
  const Json request = rig.take();
  std::vector<Verdict> expected;
  SECTION("time") {
    rig.advance(ask_patience);
    expected = {Verdict::unanswered};
  }
  SECTION("cancelled") {
    rig.notify("notifications/cancelled", {{"requestId", id}});
    rig.advance(ask_patience);
  }
  CHECK(rig.take()["params"]["requestId"] == request["id"]);
  rig.respond(request, form_answer());
  CHECK(rig.verdicts == expected);
  CHECK(rig.sent.size() == expected.size());
}

TEST_CASE("The end of input answers no question") {
  Rig rig;
  rig.speak("2025-11-25", with_forms());
  rig.begin("ask");
  rig.end_input();
  CHECK(rig.verdicts == std::vector{Verdict::unanswered});
  CHECK(rig.session.idle());
}

TEST_CASE("A client is asked only if it shows forms") {
  const auto [revision, capabilities] =
      GENERATE(table<std::string, Json>({{"2025-11-25", Json::object()},
                                         {"2025-11-25", Json{{"elicitation", {{"url", Json::object()}}}}},
                                         {"2025-03-26", with_forms()}}));
  Rig rig;
  rig.speak(revision, capabilities);
  rig.call("ask");
  CHECK(rig.verdicts == std::vector{Verdict::cannot_ask});

  rig.speak("2026-07-28");
  Json error = rig.request("tools/call", {{"name", "ask"}})["error"];
  CHECK(error["code"] == -32021);
  CHECK(error["data"]["requiredCapabilities"] == with_forms());
}

TEST_CASE("A question that is too long to show is not put") {
  Rig rig;
  rig.speak("2025-11-25", with_forms());
  rig.question.assign(limits::question_bytes + 1, 'x');
  rig.call("ask");
  CHECK(rig.verdicts == std::vector{Verdict::too_long});
}

TEST_CASE("A stateless approval is good for one call, once, for a while") {
  Rig rig;
  rig.speak("2026-07-28", with_forms());
  Json interim = rig.call("ask");
  SECTION("used already") {
    retry(rig, interim, form_answer());
    CHECK(std::exchange(rig.verdicts, {}) == std::vector{Verdict::approved});
  }
  SECTION("made up") {
    interim["requestState"] = std::string(32, '0');
  }
  SECTION("expired") {
    rig.advance(ask_patience);
  }
  SECTION("pushed out by newer ones") {
    for (std::size_t i = 0; i < limits::open_questions; ++i) rig.call("ask");
  }
  SECTION("shown for other arguments") {
    CHECK(retry(rig, interim, form_answer(), {{"text", "other"}})["resultType"] == "input_required");
  }
  SECTION("shown when the question has changed") {
    rig.question = "Go on elsewhere?";
    CHECK(retry(rig, interim, form_answer())["resultType"] == "input_required");
  }
  SECTION("shown without an answer") {
    CHECK(retry(rig, interim, nullptr)["resultType"] == "input_required");
  }
  retry(rig, interim, form_answer());
  CHECK(rig.verdicts == std::vector{Verdict::unanswered});
}

}  // namespace mcp::test
