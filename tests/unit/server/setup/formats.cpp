#include <random>

#include "base/strings.hpp"
#include "server/setup/format.hpp"
#include "tests/support/catch.hpp"

namespace server::setup {
namespace {

const JsonFormat json_format(Shape{"servers"});
const TomlFormat toml_format(Shape{"mcp_servers"});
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
  for (const std::string text : {"", "a = 1", "mcp_servers = {a = {}} # Mine\n", "mcp_servers = { }\n",
                                 "mcp_servers.a.command = 'x'\nb = nan\nc = 1979-05-27\n"})
    check_round_trip(toml_format, text);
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
        "[ mcp_servers . 'shell-registry' ]\nargs = [\"--brief\"]\n" +
            base::replace_all(rest, "true\n", "true\ncommand = \"/bin/s\"\n"));
  CHECK(toml_format.with("[mcp_servers]\nshell-registry = { command = 'x', cwd = '/' }\n", plain_entry) ==
        "[mcp_servers]\nshell-registry = { command = \"/bin/s\", cwd = '/', args = [\"--brief\"] }\n");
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

TEST_CASE("A setting goes into its TOML table however that is written, and comes out again") {
  const auto [before, after] = GENERATE(table<std::string, std::string>({
      {"a = 1\n", "a = 1\n\n[f]\nk = false\n"},
      {"[f] # Mine\n\n# Next\n[g]\n", "[f] # Mine\nk = false\n\n# Next\n[g]\n"},
      {"f.a = 1 # Mine\nb = 2\n[g]\n", "f.a = 1 # Mine\nf.k = false\nb = 2\n[g]\n"},
      {"'f' = { a = [1, '}'], b.c = {} } # Mine\n", "'f' = { a = [1, '}'], b.c = {}, k = false } # Mine\n"},
      {"f = {}", "f = {k = false}"},
      {"[f.sub]\nk = 1\n", "[f.sub]\nk = 1\n\n[f]\nk = false\n"},
  }));
  CHECK(toml_format.set(before, {"f", "k"}, "false") == after);
  CHECK(toml_format.set(from_windows(before), {"f", "k"}, "false") == from_windows(after));
  CHECK(toml_format.spelling(after, {"f", "k"}) == "false");
  const auto erased = toml_format.erase(after, {"f", "k"});
  CHECK((erased == before || erased == before + "\n[f]\n"));
}

TEST_CASE("A list that gets more words keeps its comments") {
  CHECK(toml_format.prepend("l = [\n  'a', # Mine\n]\n", {"l"}, {"b", "c"}) ==
        "l = [\"b\", \"c\",\n  'a', # Mine\n]\n");
  CHECK(json_format.prepend(R"({"l": [/* Mine */]})", {"l"}, {"b"}) == R"({"l": ["b"/* Mine */]})");
}

TEST_CASE("A configuration that can't be edited safely is refused with the cause") {
  CHECK_THROWS_WITH(json_format.with("{\n\"a\": secret\n}", plain_entry), "invalid JSON at line 2");
  CHECK_THROWS_WITH(json_format.with("{,}", plain_entry), mentions("invalid JSON"));
  CHECK_THROWS_WITH(json_format.with("{} /*", plain_entry), mentions("never closed"));
  CHECK_THROWS_WITH(json_format.with("[]", plain_entry), mentions("not a JSON object"));
  CHECK_THROWS_WITH(json_format.with(R"({"servers": []})", plain_entry), R"("servers" is not a JSON object)");
  CHECK_THROWS_WITH(toml_format.with("a = 1\nb =\n", plain_entry), "invalid TOML at line 2");
  CHECK_THROWS_WITH(toml_format.with("mcp_servers = 1\n", plain_entry),
                    mentions("not a plain value in a table"));
  CHECK_THROWS_WITH(toml_format.prepend("l = 'a'\n", {"l"}, {"b"}), "l is not a list");
  CHECK_THROWS_WITH(toml_format.prepend("[[l]]\n", {"l"}, {"b"}), mentions("written as a table"));
  CHECK_THROWS_WITH(json_format.get("{\"a\": " + std::string(9999, '[') + std::string(9999, ']') + "}", {}),
                    mentions("nests over"));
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
