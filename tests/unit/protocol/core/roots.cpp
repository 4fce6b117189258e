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

Json ask_for_roots(Rig& rig) {
  rig.speak("2025-11-25", {{"roots", Json::object()}});
  Json request = rig.take();
  REQUIRE(request["method"] == "roots/list");
  return request;
}

}  // namespace

TEST_CASE("Calls wait for the roots, and keep their order") {
  Rig rig;
  const Json request = ask_for_roots(rig);
  const int first = rig.begin("echo", {{"text", "a"}});
  const int second = rig.begin("echo", {{"text", "b"}});
  CHECK(rig.request("tools/list")["result"].contains("tools"));
  rig.respond(request, roots_answer("file:///my%20work"));
  CHECK(rig.roots == std::vector<Folders>{{"/my work"}});
  CHECK(rig.take()["id"] == first);
  CHECK(rig.take()["id"] == second);
}

TEST_CASE("Roots are not asked for before the client is ready") {
  Rig rig;
  rig.request("initialize",
              {{"protocolVersion", "2025-11-25"}, {"capabilities", {{"roots", Json::object()}}}});
  rig.notify("notifications/roots/list_changed");
  rig.begin("hold");
  CHECK(rig.sent.empty());
  CHECK(rig.held.empty());
  rig.advance(limits::roots_wait);
  CHECK(rig.held.size() == 1);
}

TEST_CASE("A client that gives no roots delays calls only so long") {
  Rig rig;
  const Json request = ask_for_roots(rig);
  const Time arrival = rig.now();
  rig.begin("hold");
  SECTION("it is slow, and its answer still counts") {
    rig.advance(limits::roots_wait / 2);
    rig.notify("notifications/roots/list_changed");
    CHECK(rig.held.empty());
    rig.advance(limits::roots_wait / 2);
    CHECK(rig.held.size() == 1);
    rig.respond(request, roots_answer("file:///late"));
    CHECK(rig.roots.size() == 1);
  }
  SECTION("it answers with an error") {
    rig.write({{"jsonrpc", "2.0"}, {"id", request["id"]}, {"error", {{"code", -32601}}}});
    CHECK(rig.roots.empty());
  }
  SECTION("its input ends") {
    rig.end_input();
  }
  CHECK(rig.held.at(0).arrived() == arrival);
}

TEST_CASE("A change of roots is asked about, one request at a time") {
  Rig rig;
  const Json request = ask_for_roots(rig);
  rig.notify("notifications/roots/list_changed");
  rig.notify("notifications/roots/list_changed");
  rig.begin("hold");
  CHECK(rig.sent.empty());
  rig.respond(request, roots_answer("file:///old"));
  CHECK(rig.held.empty());
  rig.respond(rig.take(), roots_answer("file:///new"));
  CHECK(rig.roots.back() == Folders{"/new"});
  CHECK(rig.held.size() == 1);
  CHECK(rig.sent.empty());
}

TEST_CASE("Roots are not asked for unless both sides use them") {
  Rig rig;
  SECTION("the client has none") {
    rig.speak("2025-11-25");
  }
  SECTION("the service wants none") {
    rig.service.on_roots = nullptr;
    rig.speak("2025-11-25", {{"roots", Json::object()}});
  }
  SECTION("the revision is stateless") {
    rig.speak("2026-07-28", {{"roots", Json::object()}});
  }
  rig.begin("hold");
  CHECK(rig.held.size() == 1);
  CHECK(rig.sent.empty());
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
