#include <boost/algorithm/string/replace.hpp>

#include "base/strings.hpp"
#include "guides/runner/format/collection.hpp"
#include "guides/runner/format/guide.hpp"
#include "guides/runner/format/input_files.hpp"
#include "guides/runner/format/operators.hpp"
#include "guides/runner/format/step.hpp"
#include "tests/e2e/guides/runner_fixture.hpp"
#include "tests/support/catch.hpp"

namespace {

using namespace harness;
using Texts = std::vector<std::string>;

std::vector<guide::Scenario> parsed(const guide::Scratch& t, const std::string& text) {
  write_file(t.work / "g.md", text);
  return guide::read_guide(t.work / "g.md");
}

std::string any_call() {
  return block(R"({"tool": "t", "expect": {"a": 1}})");
}

}  // namespace

TEST_CASE("a guide means the same however it was saved") {
  const std::string clean =
      "# Feature Behavior: F\n## Test Scenarios\n### Scenario 1.2: Tides (Happy Path)\n"
      "**Tags:** a, b\n**Server:** --shell 'my *sh*'\n**Task Description:** Do it.\n"
      "**Expected Behavior:**\n- calm\n**Success Criteria:**\n- one\n  more\n- two\n" +
      any_call();
  const auto with = [&](const char* from, const char* to) {
    return boost::replace_all_copy(clean, from, to);
  };
  const guide::Scratch t;
  for (const auto& text : {clean,
                           "\xEF\xBB\xBF" + clean,
                           with("\n", "\r\n"),
                           with("\n", "\r"),
                           with("\n", "  \n"),
                           with("\n**", "\n\n\n**"),
                           with(":**", "**:"),
                           with("**", "__"),
                           with("**", ""),
                           with("Success Criteria", "SUCCESS CRITERIA"),
                           with("Scenario 1.2:", "scenario 1.2 -"),
                           with("Behavior", "behaviour"),
                           with("json call", "JSON  Call"),
                           with("json call", "json\u00A0call"),
                           with("json call", "\u200Bjson call\u3000"),
                           with("```json", "\u00A0```json"),
                           with("# Scenario ", "#\u00A0Scenario\u202F"),
                           with("- one", "1. one"),
                           with("**Success Criteria:**", "#### Success criteria"),
                           with("a, b", "`A`,B,"),
                           with("**Tags:**", "#### Tags:"),
                           with("- two\n", "- two\n\nA remark.\n\n```sh\nls\n```\n"),
                           with("- two\n", "- two\n\n---\n"),
                           with("**Tags", "<!--\n**Tags:** old\n-->\n**Note:** hello\n**Tags")}) {
    INFO(text);
    const auto scenarios = parsed(t, text);
    REQUIRE(scenarios.size() == 1);
    const auto& it = scenarios[0];
    has({{"name", it.name()},
         {"title", it.title},
         {"tags", it.tags},
         {"options", it.server_options},
         {"task", it.task},
         {"expected", it.expected_behavior},
         {"criteria", it.criteria},
         {"calls", it.calls.size()}},
        Json::parse(R"x({"name": "g:1.2", "title": "Tides (Happy Path)", "tags": ["a", "b"], "task": "Do it.",
                        "options": ["--shell", "my *sh*"], "expected": "- calm", "criteria": ["one more", "two"],
                        "calls": 1})x"));
  }
}

TEST_CASE("a task keeps its notes and code, up to the first call") {
  const guide::Scratch t;
  const std::string task = "Run this.\n**Note:** twice.\nExamples: none.\n```\nls\n```";
  CHECK(parsed(t, heading("1") + "**Task:** " + task + "\n" + any_call() + "A remark.\n").at(0).task == task);
}

TEST_CASE("a malformed guide is refused with its file, line and cause") {
  const std::string one = heading("1");
  const auto call = [&](const std::string& rest) { return one + block(R"({"tool": "t")" + rest + "}"); };
  const std::vector<std::pair<std::string, std::string>> cases = {
      {one + block("{\n\"tool\": \"t\",\n}"), "5: the call is not valid JSON"},
      {call(""), "2: the call checks nothing"},
      {call(R"(, "expect": {})"), "2: an empty {} checks nothing"},
      {call(R"(, "text": "")"), R"(2: in "text")"},
      {call(R"(, "error": false)"), R"(2: in "error")"},
      {call(R"(, "expects": {"a": 1})"), R"(2: unknown key "expects")"},
      {call(R"(, "expect": {"a": {"$contain": "x"}})"), "2: unknown operator $contain"},
      {call(R"(, "expect": {"a": {"$matches": "("}})"), "2: bad pattern"},
      {call(R"(, "expect": {"a": 1, "a": 2})"), R"(3: the key "a" is given twice)"},
      {call(R"(, "expect": {"a": 1}, "error": true)"), "2: an error has only its text"},
      {call(R"(, "expect": )" + std::string(100000, '[')), "3: the call is nested too deeply"},
      {call(R"(, "text": "[[asset:gone]]")"), "2: there is no asset"},
      {call(R"(, "text": "{{path:../g.md}}")"), "2: the asset '../g.md' must be inside"},
      {call(R"(, "text": "{{row:x}}")"), "2: no table"},
      {one + block(R"({"expect": {"a": 1}})"), "2: the call names no"},
      {one + block(R"({"restart": true})"), "2: the scenario only restarts"},
      {any_call(), "1: this call is under no"},
      {one + any_call() + "### Scenaro 2: Typo\n" + any_call(), "6: this call is under no"},
      {"### Scenario one: Words\n", "1: a scenario's heading needs a dotted number"},
      {one + any_call() + one, "5: there is already a scenario 1"},
      {"\n" + one, "2: the scenario has no call block"},
      {one + "```json\n{\"tool\": \"t\"}\n```\n", "2: to run this block"},
      {one + any_call() + "```json cal\n{\"tool\": \"t\"}\n```\n", "5: write 'json call'"},
      {one + any_call() + "```json,call\n{\"tool\": \"t\"}\n```\n", "5: write 'json call'"},
      {one + any_call() + "```json call twice\n{\"tool\": \"t\"}\n```\n", "5: write 'json call'"},
      {one + any_call() + "```json \u0441all\n{\"tool\": \"t\"}\n```\n", "5: write 'json call'"},
      {one + any_call() + "``json call\n{\"tool\": \"t\"}\n``\n", "5: to run this block"},
      {one + "```sh\nls\n" + any_call(), "2: this block swallows a call"},
      {one + "**Sever:** --timeout 2\n", "2: unknown label 'Sever'"},
      {one + "\n**Server:** --shell 'sh\n" + any_call(), "3: a quote is not closed"},
      {one + "**Task:** read {{path:gone}}\n", "2: there is no asset"},
      {one + "caf\xE9\n", "2: this is not UTF-8"},
      {"# Feature Behavior: Nothing\n", "1: the guide has no"},
  };
  const guide::Scratch t;
  for (const auto& [text, message] : cases) CHECK_THROWS_WITH(parsed(t, text), mentions("g.md:" + message));
}

TEST_CASE("a table makes a scenario of each row, and other tables are prose") {
  const guide::Scratch t;
  const auto scenarios =
      parsed(t, heading("4") +
                    "| not | these |\n|-|-|\n| 1 | 2 |\n\n**Examples:**\n"
                    "| Command | code |\n|---|---|\n| `a \\| *b*` | 0 |\n| {{home}} | 7 |\n" +
                    block(R"({"tool": "t", "arguments": {"command": "{{row:command}}"},
                                                 "expect": {"exitCode": "{{row-json:code}}"}})"));
  Json steps;
  for (const auto& scenario : scenarios) {
    const auto step = make_step(scenario.calls.at(0).json, guide::Placeholders(scenario, "/w", "/h"));
    steps[scenario.name()] = {step.arguments["command"], step.expect["exitCode"]};
  }
  CHECK(steps == Json::parse(R"({"g:4#1": ["a | *b*", 0], "g:4#2": ["{{home}}", 7]})"));
}

TEST_CASE("a guide ignores the newlines that end the output, and a plain match does not") {
  const Json blank_lines = {{"output", "\n\n\n"}};
  const Json nothing = {{"output", ""}};
  CHECK_FALSE(guide::describe_failures(guide::match(blank_lines, nothing)).empty());
  const guide::Step step{.expect = nothing};
  CHECK(guide::describe_failures(step.check({.data = blank_lines}, {})).empty());
  CHECK_FALSE(guide::describe_failures(step.check({.data = {{"output", "\nx\n"}}}, {})).empty());
}

TEST_CASE("each operator can pass and can fail") {
  const Json actual = {{"text", "One\ntwo"}, {"notes", {"a b", "c"}}, {"n", 5}};
  const auto holds = [&](const Json& wanted) {
    return guide::describe_failures(guide::match(actual, wanted, guide::apply_operator)).empty();
  };
  for (const Json& pair : Json::parse(R"([
      [{"text": {"$contains": ["One", "two"]}}, {"text": {"$contains": ["One", "TWO"]}}],
      [{"text": {"$mentions": "ONE"}}, {"gone": {"$mentions": "null"}}],
      [{"notes": {"$lacks": "d"}}, {"notes": {"$lacks": ["d", "c"]}}],
      [{"text": {"$matches": "^two$"}}, {"gone": {"$matches": ".*"}}],
      [{"n": {"$atLeast": 5, "$atMost": 5}}, {"n": {"$atLeast": 6}}],
      [{"n": 5.0}, {"gone": {"$atMost": 6}}],
      [{"notes": {"$length": 2}}, {"notes": {"$length": 1}}],
      [{"notes": ["a b", "c"]}, {"notes": ["a b"]}],
      [{"gone": null}, {"n": null}],
      [{"n": 5}, {"n": "5"}]])")) {
    INFO(pair);
    CHECK(holds(pair[0]));
    CHECK(!holds(pair[1]));
  }
}

TEST_CASE(".env.test is read as people write it") {
  const guide::Scratch t;
  write_file(t.work / "g/.env.test",
             "\xEF\xBB\xBF# note\r\n\r\nexport A = a b # note\r\nB=\"x # y\"\nC='\"'\nD=\nE=a=b#c");
  CHECK(parsed(t, heading("1") + any_call()).at(0).environment ==
        guide::Environment{{"A", "a b"}, {"B", "x # y"}, {"C", "\""}, {"D", ""}, {"E", "a=b#c"}});
  write_file(t.work / "g/.env.test", "A=1\nB\n");
  CHECK_THROWS_WITH(parsed(t, heading("1") + any_call()), mentions(".env.test:2"));
}

TEST_CASE("folders are searched, and scenarios selected") {
  const guide::Scratch t;
  write_file(t.work / "a.md", heading("1") + any_call() + heading("1.2") + "**Tags:** x\n" + any_call() +
                                  heading("10") + any_call());
  write_file(t.work / "a/asset.md", any_call());
  write_file(t.work / "README.md", "# About\n");
  write_file(t.work / "more/b.MD", "**Tags:** x\n" + heading("3") + any_call());
  const auto names = [&](const guide::Selection& selection) {
    Texts found;
    for (const auto& it : select(guide::load_guides({t.work, t.work / "a.md"}), selection))
      found.push_back(it.name());
    return base::join(found, " ");
  };
  CHECK(names({}) == "a:1 a:1.2 a:10 b:3");
  CHECK(names({.ids = {"1", "3"}}) == "a:1 a:1.2 b:3");
  CHECK(names({.tags = {"X"}}) == "a:1.2 b:3");
  CHECK(names({.ids = {"1"}, .tags = {"x"}}) == "a:1.2");
  CHECK_THROWS_WITH(names({.ids = {"1", "2"}}), mentions("no scenario has the id '2'"));
  CHECK_THROWS_WITH(names({.ids = {"10"}, .tags = {"x"}}), mentions("no scenario has both"));
}
