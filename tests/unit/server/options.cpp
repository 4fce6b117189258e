#include "server/options/options.hpp"

#include <cstdlib>
#include <map>

#include "base/strings.hpp"
#include "server/options/joining.hpp"
#include "server/options/table.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace server::test {
namespace {

using namespace std::chrono_literals;

Invocation invoke(std::vector<const char*> words, const guide::Environment& variables = {}) {
  std::map<std::string, std::optional<std::string>> before;
  for (const auto& [name, value] : variables) {
    const char* old = std::getenv(name.c_str());
    before[name] = old ? std::optional<std::string>(old) : std::nullopt;
    setenv(name.c_str(), value.c_str(), 1);
  }
  words.insert(words.begin(), "shell-registry");
  auto invocation = parse_command_line(static_cast<int>(words.size()), words.data());
  for (const auto& [name, old] : before) old ? setenv(name.c_str(), old->c_str(), 1) : unsetenv(name.c_str());
  return invocation;
}

}  // namespace

TEST_CASE("With --brief the limit on output is lower, unless one is given") {
  const auto limit = [](const Invocation& parsed) {
    return std::get<Options>(parsed).registry.max_output_chars;
  };
  CHECK(limit(invoke({"--brief"})) == 10'000);
  CHECK(limit(invoke({"--max-output-chars=20000", "--brief"})) == 20'000);
  CHECK(limit(invoke({"--brief"}, {{"SHELL_REGISTRY_MAX_OUTPUT_CHARS", "7"}})) == 7);
}

TEST_CASE("Options fill the configuration") {
  const auto options = std::get<Options>(invoke({"--shell",
                                                 "zsh",
                                                 "--no-rc",
                                                 "--max-shells=010",
                                                 "--timeout",
                                                 "0.25",
                                                 "--interactive-timeout",
                                                 "2",
                                                 "--on-timeout",
                                                 "Continue",
                                                 "--idle-timeout",
                                                 "0",
                                                 "--max-wait",
                                                 "3",
                                                 "--startup-timeout",
                                                 "4",
                                                 "--max-output-chars",
                                                 "50",
                                                 "--max-spool-mb",
                                                 "2",
                                                 "--max-total-spool-mb=3",
                                                 "--confirm",
                                                 "always",
                                                 "--log-level",
                                                 "off"}));
  const auto& config = options.registry;
  CHECK(config.shell == "zsh");
  CHECK(config.no_rc);
  CHECK(config.max_total_spool_bytes == 3 << 20);
  CHECK(config.max_shells == 10);
  CHECK(config.timeout == 250ms);
  CHECK(config.interactive_timeout == 2s);
  CHECK(config.on_timeout == shell_registry::OnTimeout::keep_running);
  CHECK(config.idle_timeout == 0s);
  CHECK(config.max_wait == 3s);
  CHECK(config.startup_timeout == 4s);
  CHECK(config.max_output_chars == 50);
  CHECK(config.max_spool_bytes == 2 << 20);
  CHECK_FALSE(config.sandbox.has_value());
  CHECK(options.confirm == Confirm::always);
  CHECK(options.log_level == LogLevel::off);
}

TEST_CASE("Variables stand in for options, and flags override them") {
  const guide::Scratch scratch;
  const auto options =
      std::get<Options>(invoke({"--timeout", "1", "--workspace", "~", "--workspace", "/usr/."},
                               {{"HOME", scratch.home},
                                {"SHELL_REGISTRY_TIMEOUT", "9"},
                                {"SHELL_REGISTRY_MAX_SHELLS", "3"},
                                {"SHELL_REGISTRY_CONFIRM", ""},
                                {"SHELL_REGISTRY_NO_RC", "false"},
                                {"SHELL_REGISTRY_SANDBOX", "1"},
                                {"SHELL_REGISTRY_WORKSPACE", "/absent"},
                                {"SHELL_REGISTRY_ALLOW_WRITE", "/usr::/etc"}}));
  using Paths = std::vector<std::filesystem::path>;
  CHECK(options.registry.timeout == 1s);
  CHECK(options.registry.max_shells == 3);
  CHECK_FALSE(options.registry.no_rc);
  CHECK(options.workspace == Paths{scratch.home, "/usr"});
  CHECK(options.registry.sandbox.value().writable == Paths{"/usr", "/etc", scratch.home, "/usr/."});
  CHECK(options.registry.sandbox.value().guarded == Paths{scratch.home / ".local/state/shell-registry"});
}

TEST_CASE("A bad option is refused by name") {
  for (const char* word : {"--timeout=0",
                           "--timeout=nan",
                           "--timeout=5x",
                           "--idle-timeout=-1",
                           "--max-shells=0",
                           "--max-shells=1.5",
                           "--max-spool-mb=-1",
                           "--max-output-chars=1000001",
                           "--confirm=yes",
                           "--workspace=/absent",
                           "--workspace=/dev/null",
                           "--allow-write=/usr",
                           "--allow=a; b",
                           "--deny= ",
                           "--deny=a >b",
                           "--allow=A=1 a",
                           "--nonsense",
                           "--allow-host=https://example.com/",
                           "--allow-host=a b",
                           "--publish=80",
                           "--host-port=0",
                           "--publish=65536",
                           "--allow-socket=/x"}) {
    const std::string text = word;
    const auto exit = std::get<Exit>(invoke({word}));
    CHECK(exit.status == 2);
    CHECK_THAT(exit.message, mentions(text.substr(0, text.find('='))));
  }
  CHECK_THAT(std::get<Exit>(invoke({}, {{"SHELL_REGISTRY_CONFIRM", "alway"}})).message,
             mentions("SHELL_REGISTRY_CONFIRM"));
  CHECK(std::get<Exit>(invoke({}, {{"SHELL_REGISTRY_SANDBOX", "please"}})).status == 2);
}

TEST_CASE("A time may have units") {
  using shell_registry::Duration;
  for (const auto& [text, meant] : std::map<std::string, Duration>{{"15s", 15s},
                                                                   {"15 Seconds ", 15s},
                                                                   {"500ms", 500ms},
                                                                   {"1.5min", 90s},
                                                                   {"5m", 5min},
                                                                   {"1h30m", 90min},
                                                                   {"2m 5s", 125s},
                                                                   {"1d", 24h},
                                                                   {"1e2", 100s}}) {
    CAPTURE(text);
    CHECK(std::get<Options>(invoke({"--timeout", text.c_str()})).registry.timeout == meant);
  }
  CHECK(std::get<Options>(invoke({}, {{"SHELL_REGISTRY_LINGER", "2h"}})).linger == 2h);
  // A session compares its clients' options in this spelling.
  CHECK(std::get<Options>(invoke({"--grace=1m"})).settings == Settings{{"grace", "60"}});
  for (const char* text : {"s", "0s", "1m30", "1m-5s", "5 months", "1,5s", " "}) {
    CAPTURE(text);
    CHECK_THAT(std::get<Exit>(invoke({"--timeout", text})).message, mentions("such as 15, 500ms or 5m"));
  }
}

TEST_CASE("A mistyped word is refused, with the name that was probably meant") {
  const std::vector<std::pair<std::vector<const char*>, std::string>> cases{
      {{"--sanbox"}, "--sandbox"},
      {{"--brief", "--Sandbox"}, "--sandbox"},
      {{"-sandbox"}, "--sandbox"},
      {{"sandbox"}, "--sandbox"},
      {{"\u2014isolate"}, "--isolate"},
      {{"--max_wiat=5"}, "--max-wait"},
      {{"--max-memory", "5"}, "--max-memory-mb"},
      {{"--log"}, "--log-file or --log-level"},
      {{"doctr"}, "doctor"},
      {{"--setup"}, "setup"},
      {{"version"}, "--version"},
      {{"doctor", "--shel", "zsh"}, "--shell"},
      {{"attach", "--readonly", "dev"}, "--read-only"},
      {{"setup", "codex", "--replac"}, "--replace"},
      {{"setup", "cursor", "--sanbox"}, "--sandbox"},
      {{"setup", "cursor", "--", "--sanbox"}, "--sandbox"},
      {{"setup", "cursor", "--", "--workspace", "${workspaceFolder}", "--sanbox"}, "--sandbox"},
  };
  for (const auto& [words, meant] : cases) {
    const auto exit = std::get<Exit>(invoke(words));
    CHECK(exit.status == 2);
    CHECK_THAT(exit.message, mentions("Did you mean " + meant + "?"));
  }
  const std::string long_word(100'000, 'x');
  for (const auto& words : std::vector<std::vector<const char*>>{
           {"--nonsense"}, {"-x"}, {""}, {long_word.c_str()}, {"list", "--sandbox"}, {"--", "x"}}) {
    const auto exit = std::get<Exit>(invoke(words));
    CHECK(exit.status == 2);
    CHECK_THAT(exit.message, !mentions("Did you mean"));
  }
}

TEST_CASE("The server's options need no -- after setup") {
  const auto setup = std::get<Setup>(
      invoke({"setup", "--sandbox", "cursor", "--deny", "git push", "--print", "codex", "--", "--grace=2"}));
  CHECK(setup.clients == std::vector<std::string>{"cursor", "codex"});
  CHECK(setup.options.words == std::vector<std::string>{"--sandbox", "--deny", "git push", "--grace=2"});
  CHECK(setup.print);
  CHECK_FALSE(std::get<Setup>(invoke({"setup", "cursor", "--sandbox"})).options.replace_old);
  CHECK(std::get<Setup>(invoke({"setup", "cursor", "--"})).options.replace_old);
  CHECK_THAT(std::get<Exit>(invoke({"setup", "cursor", "--max-shells", "0"})).message,
             mentions("whole number"));
  CHECK_THAT(std::get<Exit>(invoke({"setup", "codex", "--", "--sandbox", "--replace"})).message,
             mentions("before the --"));
}

TEST_CASE("Help lists every option under its subject, and fits a terminal") {
  const auto help = [](std::vector<const char*> words) {
    const auto exit = std::get<Exit>(invoke(std::move(words)));
    CHECK(exit.status == 0);
    for (std::string_view rest = exit.message; !rest.empty();)
      CHECK(base::take_until(rest, '\n').size() < 80);
    return exit.message;
  };
  const std::string page = help({"--help"});
  Options unused;
  for (const Option& option : option_table(unused)) {
    const auto heading = page.find("\n" + std::string(option.subject) + ":\n");
    REQUIRE(heading != std::string::npos);
    CHECK_THAT(page.substr(heading, page.find("\n\n", heading) - heading), mentions("\n  --" + option.name));
  }
  CHECK(help({"help"}) == page);
  for (const char* command : {"setup", "doctor", "list", "attach", "stop"})
    CHECK(help({"help", command}).starts_with(std::string("Usage: shell-registry ") + command));
  CHECK_THAT(help({"doctor", "--help"}),
             mentions("--shell NAME") && mentions("--no-rc") && mentions("--isolate"));
  CHECK_THAT(help({"setup", "cursor", "-h"}), mentions("--replace"));
}

TEST_CASE("An allowed host implies --isolate, and options that contradict each other are refused") {
  const auto implied = std::get<Options>(invoke({"--allow-host= NPM ", "--deny-read=*.pem"}));
  CHECK(implied.registry.sandbox.value().isolation.value().hosts == std::vector<std::string>{"npm"});
  CHECK(implied.settings ==
        std::get<Options>(invoke({"--isolate", "--allow-host=npm", "--deny-read=*.pem"})).settings);
  CHECK_THAT(std::get<Exit>(invoke({"--allow-host=npm", "--allow-network"})).message,
             mentions("--allow-network"));
  CHECK_THAT(std::get<Exit>(invoke({"--isolate", "--publish=80", "--host-port=80"})).message,
             mentions("same port"));
}

TEST_CASE("A variable that stands for no option is refused by name") {
  const auto exit = std::get<Exit>(invoke({}, {{"SHELL_REGISTRY_SANBOX", "1"}}));
  CHECK(exit.status == 2);
  CHECK_THAT(exit.message,
             mentions("SHELL_REGISTRY_SANBOX") && mentions("Did you mean SHELL_REGISTRY_SANDBOX?"));
  // Our own shells export this one, and a server may be started in them.
  CHECK(std::holds_alternative<Options>(invoke({}, {{"SHELL_REGISTRY", "1"}})));
}

TEST_CASE("A server that joins a session keeps the options that are a client's, and no others") {
  const auto settings = [](std::vector<const char*> words) {
    return std::get<Options>(invoke(std::move(words))).settings;
  };
  const Options session =
      make_options(settings({"--timeout=7", "--brief", "--max-shells=2", "--sandbox", "--allow-write=/usr"}));
  const Joining joining(session,
                        settings({"--max-wait=0.0015", "--max-shells=3", "--idle-timeout=300", "--sandbox",
                                  "--allow-write=/usr/share/..", "--workspace=/etc", "--confirm=never"}));
  const auto& config = joining.options.registry;
  CHECK(config.timeout == 15s);
  CHECK(config.max_wait == 1500us);
  CHECK_FALSE(joining.options.brief);
  CHECK(config.max_shells == 2);
  CHECK(config.sandbox.value().writable == std::vector<std::filesystem::path>{"/usr", "/etc"});
  CHECK(joining.overruled == "--max-shells 3");
  CHECK(joining.only_session.empty());
  CHECK(joining.only_server.empty());
  CHECK_THROWS_WITH(Joining(session, {{"newer-guard", ""}}), mentions("--newer-guard"));
}

TEST_CASE("Every guard must match for a server to join a session") {
  Options unused;
  std::string guards;
  for (const Option& option : option_table(unused)) {
    if (option.scope != Scope::must_match) continue;
    guards += option.name + " ";
    CHECK_THAT(Joining({}, {{option.name, option.type.empty() ? "" : "/x"}}).only_server,
               mentions("--" + option.name));
  }
  CHECK(guards ==
        "via max-memory-mb confirm allow deny no-redact sandbox isolate allow-write allow-socket deny-read "
        "allow-host publish host-port allow-network record ");
}

TEST_CASE("Help and the version go to stdout, and mistakes to stderr") {
  const harness::Fixture t;
  const auto help = guide::run_program(t.server({"--help"}));
  CHECK(help.status == 0);
  CHECK_THAT(help.output, mentions("--max-spool-mb"));
  CHECK(guide::run_program(t.server({"--version"})).output.starts_with("shell-registry "));

  const auto refused = guide::run_program(t.server({"--log-file", "/absent/log"}));
  CHECK(refused.status == 1);
  CHECK(refused.output.empty());
  CHECK_THAT(refused.errors, mentions("/absent/log"));
}

}  // namespace server::test
