#include "tests/support/catch.hpp"
#include "tests/support/protocol/fake_client.hpp"

namespace mcp::test {

TEST_CASE("The input schema follows from the bindings") {
  FakeClient client;
  client.speak("2025-11-25");
  Json schema = client.request("tools/list")["result"]["tools"][0]["inputSchema"];
  CHECK(schema["required"] == Json::array({"text"}));
  CHECK(schema["additionalProperties"] == false);
  Json& properties = schema["properties"];
  CHECK(properties["text"] == Json{{"type", "string"}, {"description", "Words."}});
  CHECK(properties["count"].dump() == R"({"maximum":9,"minimum":1,"type":"integer"})");
  CHECK(properties["mode"]["enum"] == Json::array({"fast", "slow"}));
  CHECK(properties["flag"]["type"] == "boolean");
  CHECK(properties["seconds"]["type"] == "number");
  CHECK(properties["list"]["items"]["type"] == "string");
}

TEST_CASE("Arguments are taken as models mean them") {
  const auto [name, given, meant] = GENERATE(table<std::string, std::string, std::string>({
      {"count", R"(" 5 ")", "5"},
      {"count", "5.0", "5"},
      {"count", R"("")", "null"},
      {"count", "null", "null"},
      {"seconds", R"("0.25")", "0.25"},
      {"seconds", "1e300", "31556952"},
      {"flag", R"("False")", "false"},
      {"flag", "0", "false"},
      {"flag", R"("")", "true"},
      {"text", "42", R"("42")"},
      {"text", "true", R"("true")"},
      {"text", R"("null")", R"("null")"},
      {"input", R"("")", R"("")"},
      {"mode", R"("SLOW")", R"("slow")"},
      {"list", R"("Up")", R"(["Up"])"},
      {"list", R"("1")", R"(["1"])"},
      {"list", R"("[\"a\", \"b\"]")", R"(["a", "b"])"},
  }));
  CAPTURE(name, given);
  FakeClient client;
  client.speak("2025-11-25");
  Json arguments{{"text", "x"}};
  arguments[name] = Json::parse(given);
  Json result = client.call("say", arguments);
  REQUIRE(result.contains("structuredContent"));
  CHECK(result["structuredContent"][name] == Json::parse(meant));
}

TEST_CASE("A bad argument is a tool error that names it and its rule") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"null", "text is required."},
      {R"({"text": ""})", "text is required, and can't be empty."},
      {R"({"text": ["a"]})", "text must be a string."},
      {R"({"text": "x", "count": 10})", "count must be an integer, at least 1, at most 9."},
      {R"({"text": "x", "count": 1.5})", "count must be an integer"},
      {R"({"text": "x", "count": true})", "count must be an integer"},
      {R"({"text": "x", "seconds": "NaN"})", "seconds must be a number, at least 0."},
      {R"({"text": "x", "flag": "maybe"})", "flag must be true or false."},
      {R"({"text": "x", "mode": "odd"})", "mode must be fast or slow."},
      {R"({"text": "x", "list": [["a"]]})", "list must be an array of strings."},
      {R"({"Text": "x", "y": null})", R"(Unknown argument "Text", "y". Valid arguments: text, input, mode)"},
  }));
  FakeClient client;
  client.speak("2025-11-25");
  Json result = client.call("echo", Json::parse(arguments));
  CHECK(result["isError"] == true);
  CHECK_FALSE(result.contains("structuredContent"));
  CHECK_THAT(result["content"][0]["text"], mentions(message));
}

TEST_CASE("A string of brackets where a number or list belongs is not parsed at length") {
  FakeClient client;
  client.speak("2025-11-25");
  const auto nested = std::string(500'000, '[') + std::string(500'000, ']');
  CHECK(client.call("echo", {{"text", "x"}, {"count", nested}})["isError"] == true);
  CHECK(client.call("echo", {{"text", "x"}, {"list", nested}})["structuredContent"]["list"].size() == 1);
}

}  // namespace mcp::test
