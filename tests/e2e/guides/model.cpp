#include "tests/e2e/guides/mock_provider.hpp"
#include "tests/e2e/guides/runner_fixture.hpp"
#include "tests/support/catch.hpp"

namespace {

using namespace harness;

constexpr const char* mock_key = "sk-mock-0123456789";

Json mock_scripts() {
  return Json::parse(read_file(FIXTURES_DIR "/model.json"));
}

MockProvider::Gateway gateway_for(const std::string& api) {
  using enum MockProvider::Gateway;
  if (api == "openai-responses") return reasoning_model;
  return api == "openai-plain" ? plain_model_without_chat : chat_only;
}

/// Runs fixtures/model.md against the mock. `api` is a provider, and may go on to name a kind of gateway.
struct ModelBench : RunnerFixture {
  explicit ModelBench(const std::string& api, Json scripts = mock_scripts())
      : provider(api.substr(0, api.find('-'))), mock(std::move(scripts), mock_key, gateway_for(api)) {
    environment["ANTHROPIC_API_KEY"] = environment["OPENAI_API_KEY"] = "sk-other-9876543210";
    environment[provider == "openai" ? "OPENAI_API_KEY" : "ANTHROPIC_API_KEY"] = mock_key;
  }

  GuideRun play(const std::string& ids, std::vector<std::string> more = {}, const std::string& url_end = "") {
    more.insert(more.end(), {"--provider", provider, "--model", "mock/1", "--base-url", mock.url() + url_end,
                             "--parallel", "4", "--scenarios", ids, std::string(FIXTURES_DIR) + "/model.md"});
    return run(std::move(more));
  }

  std::string provider;
  MockProvider mock;
};

std::string all_written(const GuideRun& run) {
  return run.console + run.markdown + run.junit + run.report.dump();
}

}  // namespace

TEST_CASE("a model works the scenarios from their prose and the server's tools") {
  ModelBench t(GENERATE("anthropic", "openai", "openai-responses"));
  const auto run = t.play("1,5");
  INFO(run.console);
  CHECK(run.status == 0);
  says(run.console, {"6 passed, 1 skipped", "model-judged"});
  has(run.report, {{"provider", t.provider}, {"model", "mock/1"}, {"verdicts", "model-judged"}});
  says(run.markdown,
       {t.provider, "mock/1", "model-judged", "echo product=", "saw product=42", "The person declined"});

  t.use_defaults();
  auto& server = t.start();
  const std::string sent = t.mock.requests("1.1").at(0).body.dump();
  const auto was_sent = [&](const Json& text) {
    return sent.find(text.dump().substr(1, text.dump().size() - 2)) != sent.npos;
  };
  CHECK(was_sent(server.initialized().at("instructions")));
  const Json listing = server.result("tools/list");
  for (const Json& tool : listing.at("tools"))
    CHECK((was_sent(tool["description"]) && was_sent(tool["inputSchema"])));
  says(sent, {"Multiply six by seven in a shell in /", "The shell does the sum", "2. The command completes"});
  CHECK_THAT(sent, !mentions("scripted-only"));

  says(run.scenario("1.2")["retries"], {"HTTP 429", "HTTP 529", "HTTP 409"});
  const auto limited = t.mock.requests("1.2");
  CHECK(limited.at(1).time - limited.at(0).time >= Seconds(1));
  CHECK(limited.at(4).time - limited.at(3).time >= Seconds(1.2));
}

TEST_CASE("anything short of a full verdict fails, and only transient faults are retried") {
  ModelBench t(GENERATE("anthropic", "openai", "openai-responses"));
  const auto run = t.play("2", {"--max-steps", "3"}, "/v1/");
  CHECK(run.status == 1);
  const std::map<std::string, std::string> reasons = {
      {"2.1", "never saw a poem"}, {"2.2", "criterion 2"},
      {"2.3", "no verdict"},       {"2.4", "no tool use"},
      {"2.5", "step limit of 3"},  {"2.6", "broken"},
      {"2.7", "HTTP 401"},         {"2.8", "insufficient_quota"},
      {"2.9", "HTTP 403"},         {"2.10", "would pass the time limit"}};
  for (const auto& [id, reason] : reasons)
    says(has(run.scenario(id), {{"status", "FAIL"}, {"retries", nullptr}})["reason"], {reason});
  CHECK(t.mock.requests("2.5").size() == 3);
  CHECK(t.mock.requests("2.9").size() == 1);
  CHECK_THAT(all_written(run), mentions("key: [redacted]") && !mentions(mock_key));
}

TEST_CASE("a gateway without Chat Completions serves a model that doesn't reason") {
  has(ModelBench("openai-plain").play("1.1").scenario("1.1"), {{"status", "PASS"}});
}

TEST_CASE("an unknown model is reported in the words of the first refusal") {
  ModelBench t("openai", Json::parse(R"({"1.1": [{"status": 404, "body": "model_not_found"}]})"));
  says(t.play("1.1").scenario("1.1")["reason"], {"HTTP 404", "model_not_found"});
}

TEST_CASE("a server's errors and dropped connections are retried") {
  Json scripts = mock_scripts();
  const Json work = scripts["1.1"];
  scripts["1.1"] = {{{"status", 500}}, {{"drop", 0}}, work[0], {{"status", 502}}, {{"drop", 100}}, work[1]};
  const Json outcome = ModelBench("anthropic", scripts).play("1.1").scenario("1.1");
  says(has(outcome, {{"status", "PASS"}})["retries"], {"HTTP 500", "HTTP 502", "no reply"});
  CHECK(outcome["retries"].size() == 4);
}

TEST_CASE("no call of a reply that was cut off is run") {
  ModelBench t(GENERATE("anthropic", "openai", "openai-responses"), Json::parse(R"x({"1.1": [
    {"cutOff": true, "calls": [{"name": "execute_shell_command", "arguments": {"command": "touch half"}}]},
    {"cutOff": true, "seen": ["a poem"]},
    {"calls": [{"name": "execute_shell_command", "arguments": {"command": "echo files=$(ls | wc -l)"}}]},
    {"seen": ["files=0", "Error: Not run: your reply was cut off"]}]})x"));
  has(t.play("1.1").scenario("1.1"), {{"status", "PASS"}});
}

TEST_CASE("a slow reply is asked for again, within the retries and the time limit") {
  ModelBench t("anthropic");
  const auto run = t.play("3", {"--request-timeout", "1", "--retries", "1"});
  says(has(run.scenario("3.1"), {{"status", "PASS"}})["retries"], {"timed out"});
  says(has(run.scenario("3.2"), {{"status", "FAIL"}})["reason"], {"waiting for the provider"});
  CHECK(t.mock.requests("3.2").size() == 2);
  says(t.play("3.2", {"--timeout", "0.5"}).scenario("3.2")["reason"], {"time limit"});
}

TEST_CASE("the model's shells are confined unless the user says otherwise") {
  has(ModelBench("openai").play("4.1").scenario("4.1"), {{"status", "PASS"}});
  says(ModelBench("openai").play("4.1", {"--no-sandbox"}).markdown, {"status=0"});
}

TEST_CASE("keys reach no shell, log or report") {
  ModelBench t(GENERATE("anthropic", "openai"));
  const auto run = t.play("4.2", {"--no-sandbox", "--debug"});
  INFO(run.console);
  CHECK(run.status == 0);
  says(run.console, {"readable=1", "]detcader["});
  CHECK_THAT(all_written(run), !mentions("sk-mock") && !mentions("sk-other"));
}

TEST_CASE("a missing key is named before anything runs") {
  ModelBench t("openai");
  t.environment.erase("OPENAI_API_KEY");
  const auto run = t.play("1.1");
  CHECK(run.status == 2);
  says(run.console, {"OPENAI_API_KEY"});
  CHECK(t.mock.requests("1.1").empty());
}

TEST_CASE("the model judges differences from an earlier report") {
  const std::string provider = GENERATE("anthropic", "openai");
  ModelBench first(provider);
  const std::string earlier = first.play("1.1,1.4").stem.string() + ".json";

  Json scripts = mock_scripts();
  scripts["1.1"][0]["calls"][0]["arguments"]["command"] = "echo product=41";
  ModelBench second(provider, scripts);
  const auto run = second.play("1.1,1.4", {"--compare-with", earlier});
  has(run.scenario("1.1"), {{"differencesMatter", true}, {"judgement", "The product is gone."}});
  has(run.scenario("1.4"), {{"differences", nullptr}});
  says(run.markdown, {"Matters (model-judged)"});
  const auto asked = second.mock.requests("compare");
  REQUIRE(asked.size() == 1);
  says(asked[0].body.dump(), {"product=42", "product=41"});
}
