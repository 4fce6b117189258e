#include "protocol/core/limits.hpp"
#include "protocol/core/uri.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/protocol/fake_client.hpp"

namespace mcp::test {

namespace {

using Folders = std::vector<std::filesystem::path>;

Json roots_answer(const std::string& uri) {
  return {{"roots", {{{"uri", uri}}, {{"uri", "https://example.org/a"}}, 5}}};
}

Json ask_for_roots(FakeClient& client) {
  client.speak("2025-11-25", {{"roots", Json::object()}});
  Json request = client.take();
  REQUIRE(request["method"] == "roots/list");
  return request;
}

/// Repeats a stateless call with the answer to the one question in `interim`.
Json repeat_with(FakeClient& client, const std::string& tool, const Json& interim, const Json& answer) {
  Json params{{"name", tool}, {"arguments", {{"text", "a"}}}, {"requestState", interim.at("requestState")}};
  params["inputResponses"][interim.at("inputRequests").begin().key()] = answer;
  return client.request("tools/call", params).at("result");
}

}  // namespace

TEST_CASE("Calls wait for the roots, and keep their order") {
  FakeClient client;
  const Json request = ask_for_roots(client);
  const int first = client.begin("echo", {{"text", "a"}});
  const int second = client.begin("echo", {{"text", "b"}});
  CHECK(client.request("tools/list")["result"].contains("tools"));
  client.respond(request, roots_answer("file:///my%20work"));
  CHECK(client.roots == std::vector<Folders>{{"/my work"}});
  CHECK(client.take()["id"] == first);
  CHECK(client.take()["id"] == second);
}

TEST_CASE("Roots are not asked for before the client is ready") {
  FakeClient client;
  client.request("initialize",
                 {{"protocolVersion", "2025-11-25"}, {"capabilities", {{"roots", Json::object()}}}});
  client.notify("notifications/roots/list_changed");
  client.begin("hold");
  CHECK(client.sent.empty());
  CHECK(client.held.empty());
  client.advance(limits::roots_wait);
  CHECK(client.held.size() == 1);
}

TEST_CASE("A client that gives no roots delays calls only so long") {
  FakeClient client;
  const Json request = ask_for_roots(client);
  const Time arrival = client.now();
  client.begin("hold");
  SECTION("it is slow, and its answer still counts") {
    client.advance(limits::roots_wait / 2);
    client.notify("notifications/roots/list_changed");
    CHECK(client.held.empty());
    client.advance(limits::roots_wait / 2);
    CHECK(client.held.size() == 1);
    client.respond(request, roots_answer("file:///late"));
    CHECK(client.roots.size() == 1);
  }
  SECTION("it answers with an error") {
    client.write({{"jsonrpc", "2.0"}, {"id", request["id"]}, {"error", {{"code", -32601}}}});
    CHECK(client.roots.empty());
  }
  SECTION("its input ends") {
    client.end_input();
  }
  CHECK(client.held.at(0).arrived() == arrival);
}

TEST_CASE("A change of roots is asked about, one request at a time") {
  FakeClient client;
  const Json request = ask_for_roots(client);
  client.notify("notifications/roots/list_changed");
  client.notify("notifications/roots/list_changed");
  client.begin("hold");
  CHECK(client.sent.empty());
  client.respond(request, roots_answer("file:///old"));
  CHECK(client.held.empty());
  client.respond(client.take(), roots_answer("file:///new"));
  CHECK(client.roots.back() == Folders{"/new"});
  CHECK(client.held.size() == 1);
  CHECK(client.sent.empty());
}

TEST_CASE("Roots are not asked for unless both sides use them") {
  FakeClient client;
  SECTION("the client has none") {
    client.speak("2025-11-25");
  }
  SECTION("the service wants none") {
    client.service.on_roots = nullptr;
    client.speak("2025-11-25", {{"roots", Json::object()}});
  }
  SECTION("a stateless client has none") {
    client.speak("2026-07-28");
  }
  SECTION("a stateless client calls a tool that needs none") {
    client.service.tools.at(1).needs_roots = false;
    client.speak("2026-07-28", {{"roots", Json::object()}});
  }
  client.begin("hold");
  CHECK(client.held.size() == 1);
  CHECK(client.sent.empty());
}

TEST_CASE("A stateless client is asked for its roots by its first calls, and then seldom") {
  FakeClient client;
  client.speak("2026-07-28", {{"roots", Json::object()}});
  const auto echo = [&] { return client.call("echo", {{"text", "a"}}); };
  const Json first = echo();
  const Json parallel = echo();
  CHECK(first["resultType"] == "input_required");
  CHECK(first["inputRequests"].front()["method"] == "roots/list");
  for (const Json& interim : {first, parallel}) {
    CHECK(repeat_with(client, "echo", interim, roots_answer("file:///old"))["resultType"] == "complete");
  }
  CHECK(echo()["resultType"] == "complete");
  client.advance(limits::roots_lifetime);
  repeat_with(client, "echo", echo(), roots_answer("file:///new"));
  CHECK(client.roots == std::vector<Folders>{{"/old"}, {"/new"}});
}

TEST_CASE("A stateless client that gives no roots is not asked for ever") {
  FakeClient client;
  client.speak("2026-07-28", {{"roots", Json::object()}});
  const Json interim = client.call("echo", {{"text", "a"}});
  SECTION("it repeats the call without them") {
    CHECK(repeat_with(client, "echo", interim, nullptr)["resultType"] == "complete");
  }
  SECTION("it never repeats the call") {
    client.advance(limits::roots_wait);
  }
  for (int i = 0; i < 2; ++i) {
    CHECK(client.call("echo", {{"text", "a"}})["resultType"] == "complete");
    client.advance(limits::roots_lifetime);
  }
  CHECK(client.roots.empty());
}

TEST_CASE("A stateless call is asked for roots and then for approval, once each") {
  FakeClient client;
  client.speak("2026-07-28", {{"roots", Json::object()}, {"elicitation", Json::object()}});
  const auto ask = [&] { return client.call("ask", {{"text", "a"}}); };
  Json question = repeat_with(client, "ask", ask(), roots_answer("file:///work"));
  if (GENERATE(false, true)) {
    // The roots fall due again while the person thinks.
    client.advance(limits::roots_lifetime - std::chrono::seconds(1));
    question = ask();
    client.advance(std::chrono::seconds(1));
  }
  CHECK(question["inputRequests"].front()["method"] == "elicitation/create");
  repeat_with(client, "ask", question, {{"action", "accept"}, {"content", {{"approve", true}}}});
  CHECK(client.verdicts == std::vector{Verdict::approved});
}

TEST_CASE("File URIs become local paths") {
  CHECK(local_path("file:///a/%C3%a9%25") == "/a/é%");
  CHECK(local_path("FILE://LocalHost/a") == "/a");
  CHECK(local_path("file:/a b/100%/%+1/%2") == "/a b/100%/%+1/%2");
  for (const char* foreign : {"file://host/a", "file:a", "file://", "file:///a%00", "/a", ""}) {
    CHECK_FALSE(local_path(foreign).has_value());
  }
}

TEST_CASE("On Windows a file URI names a drive or a share") {
  const auto path_of = [](const char* uri) {
    return local_path(uri, base::System::windows).value_or("none").string();
  };
  CHECK(path_of("file:///C:/a%20b/%C3%a9") == R"(C:\a b\é)");
  for (const char* uri :
       {"file:///c%3A/a", "file://localhost/C:/a", "file:/C:/a", "file://C:/a", R"(file://C:\a)"})
    CHECK(path_of(uri) == R"(C:\a)");
  CHECK(path_of("file:///d:") == R"(D:\)");
  for (const char* uri : {"file://server/share/a", "file:////server/share/a"})
    CHECK(path_of(uri) == R"(\\server\share\a)");
  for (const char* uri :
       {"file:///home/a", "file:///C:a", "file://server", "file://./pipe/a", "file://%3F/C:/a",
        "file:///C:/a%00", "file:///C:/%ff", "file://", "https://server/share"})
    CHECK(path_of(uri) == "none");
}

}  // namespace mcp::test
