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
  SECTION("the revision is stateless") {
    client.speak("2026-07-28", {{"roots", Json::object()}});
  }
  client.begin("hold");
  CHECK(client.held.size() == 1);
  CHECK(client.sent.empty());
}

TEST_CASE("File URIs become local paths") {
  CHECK(local_path("file:///a/%C3%a9%25") == "/a/é%");
  CHECK(local_path("FILE://LocalHost/a") == "/a");
  CHECK(local_path("file:/a b/100%/%+1/%2") == "/a b/100%/%+1/%2");
  for (const char* foreign : {"file://host/a", "file:a", "file://", "file:///a%00", "/a", ""}) {
    CHECK_FALSE(local_path(foreign).has_value());
  }
}

}  // namespace mcp::test
