#include "tests/support/catch.hpp"
#include "tests/support/protocol/fake_client.hpp"

namespace mcp::test {

TEST_CASE("The handshake echoes a version that has one, and otherwise offers the newest that does") {
  const auto [asked, offered] = GENERATE(table<std::string, std::string>({{"2024-11-05", "2024-11-05"},
                                                                          {"2025-06-18", "2025-06-18"},
                                                                          {"2026-07-28", "2025-11-25"},
                                                                          {"1999", "2025-11-25"}}));
  FakeClient client;
  Json result = client.request("initialize", {{"protocolVersion", asked}})["result"];
  CHECK(result["protocolVersion"] == offered);
  CHECK(result["serverInfo"]["name"] == "client");
  CHECK(result["instructions"] == "Test.");
}

TEST_CASE("Before any handshake only ping is answered") {
  FakeClient client;
  CHECK(client.request("ping")["result"] == Json::object());
  for (const char* method : {"tools/list", "server/discover", "initialize"}) {
    CHECK(client.request(method, {{"_meta", {{"progressToken", 1}}}})["error"]["code"] == -32602);
  }
}

TEST_CASE("Each revision gets only the fields that it knows") {
  const std::string revision(GENERATE(from_range(revision_names)));
  FakeClient client;
  client.speak(revision);
  const Json list = client.request("tools/list")["result"];
  const Json& tool = list["tools"][0];
  const Json result = client.call("echo", {{"text", "hi"}});
  CHECK(result["content"] == Json::parse(R"([{"type": "text", "text": "hi"}])"));
  CHECK(tool.contains("annotations") == (revision >= "2025-03-26"));
  CHECK(tool.contains("title") == (revision >= "2025-06-18"));
  CHECK(tool.contains("outputSchema") == (revision >= "2025-06-18"));
  CHECK(result.contains("structuredContent") == (revision >= "2025-06-18"));
  const bool modern = revision == "2026-07-28";
  CHECK(result.contains("resultType") == modern);
  CHECK(result.contains("_meta") == modern);
  CHECK((list.contains("ttlMs") && list.contains("cacheScope")) == modern);
}

TEST_CASE("Stateless requests stand alone, beside a handshake") {
  FakeClient client;
  client.speak("2024-11-05");
  client.speak("2026-07-28");
  Json found = client.request("server/discover")["result"];
  CHECK(found["supportedVersions"].size() == 5);
  CHECK(found["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "client");
  for (const char* removed : {"ping", "initialize", "logging/setLevel"}) {
    CHECK(client.request(removed)["error"]["code"] == -32601);
  }

  Json refusal = client.request("tools/list",
                                {{"_meta", {{"io.modelcontextprotocol/protocolVersion", "2099"}}}})["error"];
  CHECK(refusal["code"] == -32022);
  CHECK(refusal["data"] == Json{{"requested", "2099"}, {"supported", found["supportedVersions"]}});
  refusal = client.request("tools/list",
                           {{"_meta", {{"io.modelcontextprotocol/clientCapabilities", nullptr}}}})["error"];
  CHECK(refusal["code"] == -32602);

  client.write({{"jsonrpc", "2.0"}, {"id", "old"}, {"method", "prompts/list"}});
  CHECK(client.take()["result"] == Json{{"prompts", Json::array()}});
}

TEST_CASE("Malformed parameters are protocol errors") {
  FakeClient client;
  client.speak("2025-11-25");
  CHECK(client.request("tools/list", {{"cursor", "next"}})["error"]["code"] == -32602);
  CHECK(client.request("tools/list", Json::array())["error"]["code"] == -32602);
  CHECK(client.request("tools/call")["error"]["code"] == -32602);
  CHECK(client.request("tools/call", {{"name", "echo"}, {"arguments", 5}})["error"]["code"] == -32602);
  CHECK_THAT(client.request("tools/call", {{"name", "ech"}})["error"]["message"], mentions("echo, hold"));
  CHECK(client.request("resources/read")["error"]["code"] == -32602);
}

TEST_CASE("Resources are read through templates") {
  const auto [revision, missing] =
      GENERATE(table<std::string, int>({{"2025-11-25", -32002}, {"2026-07-28", -32602}}));
  FakeClient client;
  client.speak(revision);
  CHECK(client.request("resources/list")["result"]["resources"] == Json::array());
  CHECK(client.request("resources/templates/list")["result"]["resourceTemplates"][0]["uriTemplate"] ==
        "note://{name}/text");
  Json part = client.request("resources/read", {{"uri", "note://a%20b%2Fc/text"}})["result"]["contents"][0];
  CHECK(part == Json{{"uri", "note://a%20b%2Fc/text"}, {"mimeType", "text/plain"}, {"text", "a b/c"}});
  for (const char* uri : {"note:///text", "note://a/text/", "note://a", "note://a/b/text", ""}) {
    Json error = client.request("resources/read", {{"uri", uri}})["error"];
    CHECK(error["code"] == missing);
    CHECK(error["data"]["uri"] == uri);
  }
}

}  // namespace mcp::test
