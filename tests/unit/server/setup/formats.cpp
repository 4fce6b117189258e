#include <random>

#include "base/strings.hpp"
#include "server/setup/format.hpp"
#include "tests/support/catch.hpp"

namespace server::setup {
namespace {

const JsonFormat json_format("servers", JsonFormat::Type::implied);
const TomlFormat toml_format;
const Entry plain_entry{"/bin/s", {"--brief"}};
const Entry odd_entry{"/a b/\"c\"/it's/\\f/é\t\n\x7f/* // #", {"]}", "'''", ""}};

std::string from_windows(const std::string& text) {
  return "\xEF\xBB\xBF" + base::replace_all(text, "\n", "\r\n");
}

void check_round_trip(const Format& format, const std::string& text) {
  CAPTURE(text);
  CHECK_FALSE(format.find(text));
  const auto added = format.with(text, odd_entry);
  CHECK(format.find(added) == odd_entry);
  CHECK(format.with(added, odd_entry) == added);
  CHECK(format.with(added, plain_entry) == format.with(text, plain_entry));
  CHECK(format.without(added) == text);
}

}  // namespace

TEST_CASE("An entry is added to JSON in the file's own layout") {
  const std::string before = "{\n\t\"servers\": {\n\t\t\"a\": {} // mine\n\t}\n}\n";
  const std::string after =
      "{\n\t\"servers\": {\n\t\t\"a\": {}, // mine\n\t\t\"shell-registry\": {\n\t\t\t\"command\": "
      "\"/bin/s\",\n"
      "\t\t\t\"args\": [\"--brief\"]\n\t\t}\n\t}\n}\n";
  CHECK(json_format.with(before, plain_entry) == after);
  CHECK(json_format.with(from_windows(before), plain_entry) == from_windows(after));
  const auto commented = json_format.with("// Nothing yet", plain_entry);
  CHECK(commented.starts_with("// Nothing yet\n{"));
  CHECK(json_format.find(commented) == plain_entry);
}

TEST_CASE("Adding an entry and removing it leaves every byte as it was") {
  for (const std::string text :
       {"{\n  \"servers\": {\n  }\n}",
        "/* { */ {\n  \"servers\": { // \"\n    \"a\": {\"b\": [1, \"}\",],},\n  },\n}\n",
        "{\"a\": {\"servers\": 1}, \"serv\\u0065rs\": {\n \"u\": \"http://x/*\\\\\"\n}, \"n\": 1.50}"}) {
    check_round_trip(json_format, text);
    check_round_trip(json_format, from_windows(text));
  }
  for (const std::string text :
       {"# it's [mine\nmodel = 'x\\' # \"\n[mcp_servers.other]\nargs = [\n  [1], # ]\n]\n",
        "text = \"\"\"\n[mcp_servers.shell-registry]\n\\\"\"\"\"\"\n[[list]]\na = '''\n#'''\n"}) {
    check_round_trip(toml_format, text);
    check_round_trip(toml_format, from_windows(text));
  }
  check_round_trip(toml_format, "");
  // TOML 1.1.
  check_round_trip(toml_format, "env = {\n  a = 1, # }\n}\n");
}

TEST_CASE("An entry that is there keeps its other fields") {
  CHECK(json_format.with(R"({"servers": {"shell-registry": {"args": 1, /*c*/ "env": {}, "command": "x"}}})",
                         plain_entry) ==
        R"({"servers": {"shell-registry": {"args": ["--brief"], /*c*/ "env": {}, "command": "/bin/s"}}})");
  const std::string rest =
      "enabled = true\n[mcp_servers.shell-registry.env]\nargs = 'b'\n# Next\n[next]\ncommand = 1\n";
  const std::string text = "[ mcp_servers . 'shell-registry' ]\nargs = [\n'x',\n]\n" + rest;
  CHECK(toml_format.with(text, plain_entry) ==
        "[ mcp_servers . 'shell-registry' ]\ncommand = \"/bin/s\"\nargs = [\"--brief\"]\n" + rest);
  CHECK(toml_format.without(text) == "# Next\n[next]\ncommand = 1\n");
}

TEST_CASE("An entry is removed wherever it stands, and however often") {
  CHECK(
      json_format.without(
          R"({"servers":{"shell-registry":{},"a":1,"shell-registry":{}/*c*/,"b":2,"shell-registry":{}}})") ==
      R"({"servers":{"a":1,/*c*/"b":2}})");
  CHECK(toml_format.without("[mcp_servers]\nshell-registry = {command = 'x'}\nb.command = 'y'") ==
        "[mcp_servers]\nb.command = 'y'");
}

TEST_CASE("A configuration that can't be edited safely is refused with the cause") {
  CHECK_THROWS_WITH(json_format.with("{\n\"a\": secret\n}", plain_entry), "invalid JSON at line 2");
  CHECK_THROWS_WITH(json_format.with("{,}", plain_entry), mentions("invalid JSON"));
  CHECK_THROWS_WITH(json_format.with("{} /*", plain_entry), mentions("never closed"));
  CHECK_THROWS_WITH(json_format.with("[]", plain_entry), mentions("not a JSON object"));
  CHECK_THROWS_WITH(json_format.with(R"({"servers": []})", plain_entry), R"("servers" is not a JSON object)");
  CHECK_THROWS_WITH(toml_format.with("a = 1\nb =\n", plain_entry), "invalid TOML at line 2");
  CHECK_THROWS_WITH(toml_format.with("mcp_servers = {a = {}}\n", plain_entry),
                    mentions("not written as tables"));
  CHECK_THROWS_WITH(toml_format.without("mcp_servers = {a = {}, shell-registry = {}}\n"),
                    mentions("not written as tables"));
  CHECK_THROWS_WITH(
      toml_format.with("[mcp_servers]\nshell-registry = {command = 'x', cwd = '/'}\n", plain_entry),
      mentions("inline table"));
}

TEST_CASE("A damaged JSON configuration is either refused or edited correctly") {
  const std::string sample =
      "// c\n{\"a\": [1, \"\\\"\"], /* d */ \"servers\": {\"b\": {}, \"c\": null,\n}}\n";
  const std::string_view bytes = "{}[],:\"\\/*\n\r 1";
  std::mt19937 random(1);
  int edited = 0;
  for (int round = 0; round < 1000; ++round) {
    auto text = sample;
    const auto place = random() % text.size();
    const auto dropped = random() % 3;
    text.replace(place, dropped, 1, bytes[random() % bytes.size()]);
    CAPTURE(text);
    try {
      static_cast<void>(json_format.find(text));
    } catch (const std::runtime_error&) {
      continue;
    }
    const auto added = json_format.with(text, odd_entry);
    REQUIRE(json_format.find(added) == odd_entry);
    REQUIRE_FALSE(json_format.find(json_format.without(added)));
    ++edited;
  }
  CHECK(edited > 100);
}

}  // namespace server::setup
