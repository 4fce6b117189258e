#include "base/strings.hpp"
#include "tests/e2e/setup/setup_fixture.hpp"
#include "tests/support/catch.hpp"

namespace harness {
namespace {

const std::string codex_file = ".codex/config.toml";
const std::string gemini_file = ".gemini/settings.json";
const std::string gemini_policy = ".gemini/policies/shell-registry.toml";
const std::string opencode_file = ".config/opencode/opencode.json";
const std::string claude_settings = ".claude/settings.json";

/// Keeps the lists and the copy that Claude Code 2.1 keeps. It fails to install while ~/refuse exists.
constexpr const char* claude_stand_in = R"(PATH=/usr/bin:/bin id=shell-registry@shell-registry
mkdir -p ~/.claude/plugins/cache/shell-registry && cd ~/.claude/plugins
case "$2 $3" in
  'marketplace add')
    printf '{"shell-registry": {"source": {"path": "%s"}}}' "$4" >known_marketplaces.json ;;
  'marketplace remove') echo '{}' >known_marketplaces.json ;;
  "install $id" | "update $id")
    [ ! -e ~/refuse ] || { echo refused; exit 1; }
    cp ~/.local/share/shell-registry/*/marketplace/claude-code/.claude-plugin/plugin.json cache/shell-registry
    version=$(grep '"version"' cache/shell-registry/plugin.json)
    echo "{\"plugins\": {\"$id\": [{$version \"scope\": \"user\"}]}}" >installed_plugins.json
    echo "{\"enabledPlugins\": {\"$id\": true}}" >../settings.json ;;
  "uninstall $id") echo '{}' >installed_plugins.json; echo '{"enabledPlugins": {}}' >../settings.json ;;
esac
)";

struct PluginFixture : SetupFixture {
  PluginFixture() {
    install_client("claude", claude_stand_in);
    const Json entry = {{"command", executable},
                        {"args", {"--brief", "--deny", "--brief", "--idle-timeout", "9"}},
                        {"env", {{"A", "b"}, {"SHELL_REGISTRY_BRIEF", "1"}}}};
    write_file(home / ".claude.json", Json({{"mcpServers", {{"shell-registry", entry}}}}).dump());
  }

  /// The server's entry in Claude Code's cached copy of the plugin.
  [[nodiscard]] Json shells() const {
    return json_in(".claude/plugins/cache/shell-registry/plugin.json")["mcpServers"]["shells"];
  }
  [[nodiscard]] bool has_plain_entry() const { return !json_in(".claude.json")["mcpServers"].empty(); }
};

}  // namespace

TEST_CASE("setup --replace switches the client's shell off, and --remove puts back what was there") {
  const auto [client, file, before,
              switched] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"codex", codex_file, "# Mine\n", "[features]\nshell_tool = false\n"},
      {"codex", codex_file, "\xEF\xBB\xBF[features]\r\nshell_tool = true # Mine\r\n", "= false # Mine\r\n"},
      {"codex", codex_file, "features = { a = true }\n", "{ a = true, shell_tool = false }"},
      {"codex", codex_file, "features.shell_tool = false\n", "features.shell_tool = false"},
      {"opencode", opencode_file, "{\n  \"mcp\": {\n  }\n}", R"("bash": "deny")"},
      {"opencode", opencode_file, "{\n  \"permission\": \"allow\",\n  \"mcp\": {\n  }\n}",
       R"("bash": "deny")"},
      {"opencode", opencode_file,
       "{\"permission\": {\"bash\": {\"ls\": /* Mine */ \"allow\"}},\n  \"mcp\": {\n  }\n}",
       R"("bash": "deny")"},
      {"gemini", gemini_file, "{\n  \"mcpServers\": {\n  }\n}", "shell-registry"},
  }));
  CAPTURE(before);
  SetupFixture t;
  write_file(t.home / file, before);
  const auto original = t.files();
  const auto output = t.setup({client, "--replace"}).output;
  CHECK(output.find("costs") < output.find("added to"));
  const auto replaced = t.files();
  says(replaced.at(file), {switched});
  if (client == "gemini") says(replaced.at(gemini_policy), {"run_shell_command", "deny"});
  says(t.setup({}).output, {"only shell"});
  says(t.doctor(), {"ok    client    " + client});

  REQUIRE(t.setup({client, "--replace"}).status == 0);
  REQUIRE(t.setup({client}).status == 0);
  CHECK(t.files() == replaced);
  const bool was_off = before.find("false") != std::string::npos;
  says(t.setup({client, "--remove"}).output, {was_off ? "stays off" : "on again"});
  CHECK(t.files() == original);
  CHECK_FALSE(exists(t.home / ".local/share/shell-registry"));
}

TEST_CASE(
    "setup --replace changes nothing if a guard of the user's would be lost, or the agent would have no "
    "shell") {
  const auto [client, file, text,
              cause] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"codex", ".codex/rules/a.rules", "prefix_rule(pattern = ['rm'], decision = 'forbidden')", "its rule"},
      {"codex", ".codex/rules/a.rules", "[prefix_rule(\r\n[c], decision=\"prompt\") for c in all]",
       "its rule"},
      {"codex", codex_file, "approval_policy = 'untrusted'", "--confirm always"},
      {"codex", ".codex/work.config.toml", "approval_policy = 'untrusted'", "untrusted"},
      {"codex", ".codex/hooks.json", R"({"hooks": {"PreToolUse": [{"matcher": "^Bash$"}]}})", "hook"},
      {"codex", codex_file, "[mcp_servers.shell-registry]\ncommand = 'shell-registry'\nargs = ['--isolate']",
       "with --isolate"},
      {"codex", codex_file, "features = 1", "features.shell_tool"},
      {"codex", codex_file, "[mcp_servers.shell-registry]\ncommand = 'shell-registry'\nenabled = false",
       "no shell"},
      {"gemini", gemini_file, R"({"security": {"toolSandboxing": true}})", "--isolate"},
      {"gemini", gemini_file, R"({"tools": {"sandbox": "docker"}})", "tools.sandbox"},
      {"gemini", gemini_file, R"x({"tools": {"exclude": ["run_shell_command(rm)"]}})x", "tools.exclude"},
      {"gemini", gemini_file, R"({"policyPaths": ["/elsewhere"]})", "policyPaths"},
      {"gemini", gemini_file, R"({"mcp": {"allowed": ["other"]}})", "no shell"},
      {"gemini", ".gemini/policies/a.toml", "[[rule]]\ncommandPrefix = 'rm'\ndecision = 'ask_user'",
       "policy"},
      {"gemini", ".gemini/policies/a.toml",
       "rule = [{toolName = 'run_shell_command', decision = 'deny'}, {commandPrefix = 'ls', decision = "
       "'allow'}]",
       "all but the allowed"},
      {"gemini", ".gemini/policies/a.toml", "[[rule", "invalid TOML"},
      {"gemini", gemini_policy, "[[rule]]\ntoolName = 'glob'", "rename"},
      {"gemini", ".gemini/extensions/a/gemini-extension.json",
       R"x({"excludeTools": ["run_shell_command(rm)"]})x", "excludeTools"},
      {"opencode", opencode_file, R"({"permission": {"bash": {"rm *": "deny"}}})", "permission.bash"},
      {"opencode", opencode_file, R"({"permission": {"bash": "ask"}})", "shell-registry_*"},
      {"opencode", opencode_file, R"({"permission": {"bash": "allow", "*": "allow"}})", "last"},
      {"opencode", opencode_file, R"({"permission": {"*": "deny", "bash": "allow"}})", "no shell"},
      {"opencode", opencode_file, R"({"agent": {"plan": {"permission": {"bash": "deny"}}}})", "agent.plan"},
      {"opencode", ".config/opencode/agents/a.md", "---\r\npermission:\r\n  bash: deny\r\n---\r\n",
       "rule for bash"},
      {"claude-code", claude_settings, R"({"sandbox": {"enabled": true}})", "sandbox"},
      {"claude-code", claude_settings, R"({"disableAllHooks": true})", "disableAllHooks"},
      {"claude-code", claude_settings, R"({"permissions": {"deny": ["mcp__shell-registry__write_file"]}})",
       "mcp__plugin_shell-registry_shells__write_file"},
      {"claude-code", ".claude/plugins/known_marketplaces.json",
       R"({"shell-registry": {"source": {"repo": "a/b"}}})", "another marketplace"},
  }));
  CAPTURE(text);
  SetupFixture t;
  t.install_client("claude");
  write_file(t.home / file, text);
  const auto before = t.files();
  const auto done = t.setup({client, "--replace"});
  CHECK(done.status == 1);
  says(done.errors, {file, cause});
  CHECK(t.files() == before);
}

TEST_CASE("setup --replace goes ahead if no guard is lost") {
  using Words = std::vector<std::string>;
  const auto [file, text, words] = GENERATE(table<std::string, std::string, Words>({
      {".codex/rules/a.rules",
       "# decision = 'forbidden'\nprefix_rule(pattern=['x', 'prompt'], decision='allow')", Words{"codex"}},
      {codex_file, "approval_policy = 'untrusted'", Words{"codex", "--", "--confirm", "always"}},
      {codex_file, "sandbox_mode = 'danger-full-access'", Words{"codex", "--", "--isolate"}},
      {gemini_file, R"({"security": {"toolSandboxing": true}})", Words{"gemini", "--", "--isolate"}},
      {".gemini/policies/a.toml", "[[rule]]\ncommandPrefix = 'ls'\ndecision = 'allow'", Words{"gemini"}},
      {opencode_file, R"({"permission": {"bash": "ask", "shell-registry_*": "ask"}})", Words{"opencode"}},
      {opencode_file, R"({"permission": "ask"})", Words{"opencode"}},
  }));
  SetupFixture t;
  write_file(t.home / file, text);
  Words all = words;
  all.insert(all.begin(), "--replace");
  const auto done = t.setup(all);
  CAPTURE(text, done.errors);
  CHECK(done.status == 0);
}

TEST_CASE("OpenCode's shell stays replaced when a file that wins over the first appears") {
  SetupFixture t;
  REQUIRE(t.setup({"opencode", "--replace"}).status == 0);
  write_file(t.home / (opencode_file + "c"), "{}");
  says(t.doctor(), {"ok    client    opencode"});
  REQUIRE(t.setup({"opencode", "--remove"}).status == 0);
  CHECK_THAT(read_file(t.home / opencode_file), !mentions("bash"));
}

TEST_CASE("Codex's calls are approved in advance only while its sandbox confines them") {
  SetupFixture t;
  const auto file = t.home / codex_file;
  const std::string approval = "default_tools_approval_mode = \"approve\"";
  const std::string unconfined =
      GENERATE("sandbox_mode = 'danger-full-access'\n", "default_permissions = ':danger-full-access'\n");
  REQUIRE(t.setup({"codex", "--replace"}).status == 0);
  says(read_file(file), {approval});

  write_file(file, unconfined + read_file(file));
  says(t.doctor(), {"no longer confines", "Run: shell-registry setup codex\n"});
  says(t.setup({"codex"}).output, {"asks about each call again"});
  REQUIRE(t.setup({"codex", "--replace"}).status == 0);
  CHECK_THAT(read_file(file), !mentions(approval));

  write_file(file, read_file(file).substr(unconfined.size()));
  REQUIRE(t.setup({"codex"}).status == 0);
  CHECK_THAT(read_file(file), !mentions(approval));
  write_file(file, base::replace_all(read_file(file), "tool_timeout",
                                     "default_tools_approval_mode = 'prompt'\ntool_timeout"));
  REQUIRE(t.setup({"codex", "--replace"}).status == 0);
  says(read_file(file), {"'prompt'"});
}

TEST_CASE("What the user changes after --replace is reported and kept") {
  SetupFixture t;
  const auto file = t.home / codex_file;
  REQUIRE(t.setup({"codex", "--replace"}).status == 0);
  SECTION("a new rule") {
    write_file(t.home / ".codex/rules/a.rules", "prefix_rule(['rm'], 'forbidden')");
    says(t.doctor(), {"a.rules", "Run: shell-registry setup codex --remove"});
    says(t.setup({"codex"}).output, {"Warning", "a.rules"});
  }
  SECTION("the shell switched on again") {
    write_file(file, base::replace_all(read_file(file), "= false", "= true"));
    says(t.doctor(), {"half installed", "Run: shell-registry setup codex --replace"});
    says(t.setup({"codex"}).output, {"not in force"});
    REQUIRE(t.setup({"codex", "--remove"}).status == 0);
    says(read_file(file), {"shell_tool = true"});
  }
  SECTION("the entry deleted") {
    write_file(file, "[features]\nshell_tool = false\n");
    says(t.doctor(), {"FAIL  client    codex", "entry is gone"});
    REQUIRE(t.setup({"codex", "--remove"}).status == 0);
    CHECK(read_file(file).empty());
  }
  SECTION("a record of a later version") {
    for (const auto& [name, text] : t.files())
      write_file(t.home / name, base::replace_all(text, "\"version\": 1", "\"version\": 2"));
    const auto before = t.files();
    says(t.setup({"codex", "--remove"}).errors, {"undo.json", "newer version"});
    CHECK(t.files() == before);
  }
}

TEST_CASE(
    "setup --replace gives Claude Code the plugin with the entry's options, and --remove leaves none of it") {
  PluginFixture t;
  says(t.setup({"claude-code", "--replace"}).output, {"costs", "is installed", "leaves out: --idle-timeout"});
  has(t.shells(), {{"command", t.executable}, {"env", {{"A", "b"}, {"SHELL_REGISTRY_BRIEF", nullptr}}}});
  // Here "--brief" is the rule's text.
  says(t.shells()["args"].dump(), {R"("--idle-timeout","0")", R"("--deny","--brief"])"});
  CHECK_FALSE(t.has_plain_entry());
  says(t.doctor(), {"ok    client    claude-code"});

  const auto installed = t.files();
  REQUIRE(t.setup({"claude-code"}).status == 0);
  REQUIRE(t.setup({"claude-code", "--replace"}).status == 0);
  CHECK(t.files() == installed);

  for (const auto& [name, text] : installed) {
    if (name.ends_with("hooks/register.js")) rename(t.home / name, t.home / (name + ".old"));
  }
  says(t.doctor(), {"not this version's", "Run: shell-registry setup claude-code\n"});
  REQUIRE(t.setup({"claude-code"}).status == 0);
  CHECK(t.files() == installed);

  says(t.setup({"claude-code", "--", "--sandbox"}).output, {"plugin is updated"});
  CHECK(t.shells()["args"].back() == "--sandbox");
  std::string guards;
  for (const auto& [name, text] : t.files()) guards += name.ends_with("server-guards.js") ? text : "";
  says(guards, {R"(serverGuards = ["--sandbox"];)"});
  CHECK_FALSE(t.has_plain_entry());

  if (GENERATE(false, true)) remove(t.root / "bin/claude");
  says(t.setup({"claude-code", "--remove"}).output, {"plugin is removed", "--sandbox"});
  remove(t.home / "called");
  for (const auto& [name, text] : t.files()) CHECK_THAT(name + text, !mentions("shell-registry"));
  CHECK_FALSE(exists(t.home / claude_settings));
}

TEST_CASE("If the plugin can't be installed, Claude Code keeps its plain entry") {
  PluginFixture t;
  const auto before = read_file(t.home / ".claude.json");
  SECTION("because claude refuses") {
    write_file(t.home / "refuse", "");
    says(t.setup({"claude-code", "--replace"}).errors, {"claude failed: refused"});
    CHECK(t.json_in(".claude/plugins/known_marketplaces.json").empty());
  }
  SECTION("because claude is missing") {
    remove(t.root / "bin/claude");
    says(t.setup({"claude-code", "--replace"}).errors, {"not on PATH"});
  }
  SECTION("because its shells would be on another machine") {
    says(t.setup({"claude-code", "--replace", "--", "--via", "ssh box"}).errors, {"--via"});
  }
  CHECK(read_file(t.home / ".claude.json") == before);
  CHECK_FALSE(exists(t.home / ".local/share/shell-registry"));
}

}  // namespace harness
