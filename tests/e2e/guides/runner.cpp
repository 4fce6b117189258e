#include <csignal>
#include <filesystem>

#include "tests/e2e/guides/runner_fixture.hpp"
#include "tests/support/catch.hpp"

using namespace harness;

TEST_CASE("a wrong expectation fails the run, and every report says where") {
  RunnerFixture t;
  write_file(t.work / "g.md", one_call("1", "echo right", "right") +
                                  one_call("2", "echo '```<b>&'", "\x1b[2Jwrong") +
                                  block(R"({"tool": "list_active_shells", "text": "never reached"})") +
                                  heading("3") + "**Task Description:** only a model can do this\n");
  const auto run = t.run({"--branch", "fix/<tide>", "--output", "out", "g.md"});
  CHECK(run.status == 1);
  says(run.console, {"PASS g:1", "FAIL g:2", "SKIP g:3", "g.md:6: step 1", "1 passed, 1 failed, 1 skipped"});
  has(run.report, Json::parse(R"({"status": "FAIL", "branch": "fix/<tide>", "scenarios": [{"status": "PASS"},
      {"status": "FAIL", "steps": [{"line": 6, "result": {"output": "```<b>&\n"}}]}, {"status": "SKIP"}]})"));
  says(run.markdown,
       {"## FAIL g:2", "FAILED", "**failed**: output is", "````text", R"(Branch: fix/\<tide\>)"});
  says(run.junit, {R"(tests="3" failures="1" errors="0" skipped="1")", "<failure", "```&lt;b&gt;&amp;"});
  CHECK_THAT(run.console + run.markdown + run.junit, !mentions("\x1b"));
  CHECK_THAT(run.stem, mentions("/out/guides-fix--tide--"));
  CHECK(std::filesystem::is_empty(t.tmp));
}

TEST_CASE("each kind of check fails when it should") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"tool": "list_active_shells", "error": true})", "expected an error"},
      {R"({"tool": "close_shell", "arguments": {"shellId": "x"}, "text": "x"})", "expected no error"},
      {R"({"tool": "close_shell", "arguments": {"shellId": "x"}, "error": "weather"})", "text mentions"},
      {R"({"tool": "no_such_tool", "expect": {"a": 1}})", "no_such_tool"},
      {R"({"tool": "list_active_shells", "approve": true, "expect": {"shells": []}})",
       "a question to the person"},
      {R"({"tool": "list_active_shells", "expect": {"maxShells": 0}, "retrySeconds": 0.1})",
       "maxShells is 0, found 8"},
      {R"({"tool": "execute_shell_command", "arguments": {"command": "kill -9 $PPID; sleep 60"}, "text": "x"})",
       "status 137"},
  };
  RunnerFixture t;
  std::string text;
  for (size_t i = 0; i < cases.size(); ++i) text += heading(std::to_string(i)) + block(cases[i].first);
  write_file(t.work / "g.md", text);
  const auto run = t.run({"--retries", "2", "--parallel", "3", "g.md"});
  for (size_t i = 0; i < cases.size(); ++i)
    says(has(run.scenario(std::to_string(i)), {{"status", "FAIL"}, {"retries", nullptr}})["reason"],
         {cases[i].second});
}

TEST_CASE("assets stay text, wherever the guide is") {
  RunnerFixture t;
  const auto folder = t.work / "it's a \"$place\"";
  const std::string note = "say \"hi\" \\ $(x) {{home}}\n\ttwo\n";
  write_file(folder / "g/my note", note);
  write_file(folder / "g/.env.test", "NOTE={{path:my note}}\n");
  write_file(folder / "g.md",
             one_call("1", "cat {{path:my note}} '{{path:my note}}' \"{{path:my note}}\" \"$NOTE\"",
                      "[[asset:my note]][[asset:my note]][[asset:my note]][[asset:my note]]") +
                 one_call("2", "cat <<'END'\n[[asset:my note]]END", "[[asset:my note]]") +
                 one_call("3", "echo '{{.Name}}' ~; mkdir -p a/b; chmod 0 a/b a", "{{.Name}} {{home}}"));
  const auto run = t.run({folder});
  INFO(run.console);
  CHECK(run.status == 0);
  has(run.scenario("2")["steps"][0]["result"], {{"output", note}});
  CHECK(std::filesystem::is_empty(t.tmp));
}

TEST_CASE("a known failure is excused until it passes") {
  RunnerFixture t;
  write_file(t.work / "g.md", one_call("1", "echo a", "b") + one_call("2", "echo a", "a"));
  write_file(t.work / "known-failures.txt", "# why\r\ng:1 not yet\r\nelsewhere:9\r\n");
  const auto excused = t.run({"g.md"});
  CHECK(excused.status == 0);
  says(has(excused.scenario("1"), {{"status", "KNOWN"}})["reason"], {"not yet"});

  write_file(t.work / "list", "g.md:1\ng:2 fixed since\n");
  const auto stale = t.run({"--known-failures", "list", "g.md"});
  CHECK(stale.status == 1);
  says(has(stale.scenario("2"), {{"status", "FAIL"}})["reason"], {"remove it", "list:2"});

  write_file(t.work / "list", "\ng:7\n");
  says(t.run({"--known-failures", "list", "g.md"}).console, {"list:2", "no such scenario"});
}

TEST_CASE("transient failures are retried, and reported") {
  RunnerFixture t;
  write_file(t.work / "g.md", one_call("1", "echo a", "a") + one_call("2", "sleep 600", ""));
  write_file(t.work / "flaky",
             "mkdir \"$0.ran\" 2>/dev/null && { echo 'not yet' >&2; exit 3; }\nexec \"$@\"\n");
  const auto flaky = t.run({"--server", "sh '" + (t.work / "flaky").string() + "' '" + built() + "'",
                            "--retries", "3", "--scenarios", "1", "g.md"});
  CHECK(flaky.status == 0);
  CHECK(flaky.scenario("1")["retries"].size() == 1);
  for (const auto& text : {flaky.console, flaky.markdown, flaky.junit})
    says(text, {"retried after", "not yet"});

  const auto slow = t.run({"--timeout", "0.3", "--retries", "1", "--scenarios", "2", "g.md"});
  CHECK(slow.status == 1);
  CHECK(slow.scenario("2")["retries"].size() == 1);
  says(slow.scenario("2")["reason"], {"time limit"});
  CHECK(std::filesystem::is_empty(t.tmp));
}

TEST_CASE("a comparison shows what changed, and not times or scratch paths") {
  RunnerFixture t;
  const std::string steady =
      one_call("1", "pwd", "{{workspace}}") + block(R"({"tool": "list_active_shells", "text": "shell-1"})") +
      block(R"({"tool": "close_shell", "arguments": {"shellId": "x"}, "error": "shell-1"})");
  write_file(t.work / "g.md",
             steady + one_call("2", "cat {{path:tide}}", "tide\nlow") + one_call("3", "true", ""));
  write_file(t.work / "g/tide", "tide\nlow");
  const auto before = t.run({"g.md"});

  write_file(t.work / "g.md",
             steady + one_call("2", "cat {{path:tide}}", "tide\nlow") + one_call("4", "true", ""));
  write_file(t.work / "g/tide", "tide\nhigh");
  const auto after = t.run({"--compare-with", before.stem.string() + ".md", "g.md"});
  CHECK(after.stem != before.stem);
  has(after.scenario("1"), {{"differences", nullptr}});
  says(after.scenario("2")["differences"],
       {"was PASS, and is FAIL", R"(result.output was "...\nlow", and is "...\nhigh")"});
  says(after.markdown, {"g:3 is not in this run", "not in the earlier report"});
}

TEST_CASE("with --verbose the console shows the calls, and --debug the checks too") {
  RunnerFixture t;
  write_file(t.work / "g.md", one_call("1", "echo $((6 * 7))", "42"));
  CHECK_THAT(t.run({"g.md"}).console, !mentions("execute_shell_command"));
  says(t.run({"--verbose", "g.md"}).console, {"> execute_shell_command", "| 42"});
  says(t.run({"--debug", "g.md"}).console, {R"("exitCode":0)", R"(ok: output is "42")"});
}

TEST_CASE("bad input ends the run before it starts") {
  RunnerFixture t;
  write_file(t.work / "g.md", one_call("1", "true", ""));
  write_file(t.work / "bad.md", heading("1") + block("{"));
  write_file(t.work / "other.json", "[]");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"g.md", "bad.md"}, "bad.md:4"},
      {{"gone.md"}, "gone.md"},
      {{t.home}, "no scenario"},
      {{"--tag", "none", "g.md"}, "the tag 'none'"},
      {{"--parallel", "0", "g.md"}, "--parallel"},
      {{"--timeout", "nan", "g.md"}, "--timeout"},
      {{"--server", "./gone", "g.md"}, "./gone"},
      {{"--output", "g.md/out", "g.md"}, "cannot write reports"},
      {{"--compare-with", "other.json", "g.md"}, "not a JSON report"},
      {{"--model", "m", "g.md"}, "--provider"},
  };
  for (const auto& [arguments, message] : cases) {
    const auto run = t.run(arguments);
    says(run.console, {message});
    CHECK(run.status == 2);
    CHECK(run.stem.empty());
  }
}

TEST_CASE("an interrupted run leaves nothing behind") {
  RunnerFixture t;
  const auto pid_file = t.work / "pid";
  write_file(t.work / "g/.env.test", "PID_FILE=" + pid_file.string());
  write_file(t.work / "g.md",
             one_call("1", "echo $$ >\"$PID_FILE\"; sleep 600", "") + one_call("2", "true", ""));
  guide::Process runner(t.runner({"--parallel", "1", "g.md"}));
  eventually("the command runs", [&] { return exists(pid_file) && read_file(pid_file).ends_with('\n'); });
  runner.signal(SIGINT);
  CHECK(runner.wait() == 1);
  says(runner.read_to_end(), {"interrupted", "2 failed"});
  CHECK(std::filesystem::is_empty(t.tmp));
  eventually("the shell ends", [&] { return !alive(std::stoi(read_file(pid_file))); });
}
