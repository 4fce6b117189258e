#include "base/strings.hpp"
#include "tests/e2e/setup/setup_fixture.hpp"
#include "tests/support/catch.hpp"

namespace harness {

TEST_CASE(
    "doctor names what an entry of an earlier release lacks, and setup adds it without approving anything") {
  SetupFixture t;
  t.environment["SSH_AUTH_SOCK"] = "/todays/socket";
  const Json old = {{"command", t.executable}, {"args", {"--brief", "--on-timeout", "continue"}}};
  write_file(t.home / ".codex/config.toml",
             "[mcp_servers.shell-registry]\ncommand = " + old["command"].dump() +
                 "\nargs = " + old["args"].dump() + "\n");
  write_file(t.home / ".gemini/settings.json", Json({{"mcpServers", {{"shell-registry", old}}}}).dump(2));
  says(t.doctor(), {"codex: its tools are deferred", "codex: the client withholds SSH_AUTH_SOCK",
                    "gemini: the client withholds SSH_AUTH_SOCK", "Run: shell-registry setup gemini"});

  says(t.setup({"codex", "gemini"}).output, {"codex: updated in", "gemini: updated in"});
  const auto upgraded = t.files();
  says(
      upgraded.at(".codex/config.toml"),
      {R"(omit_tools_from = ["deferred", "code_mode"])", R"(env_vars = ["SSH_AUTH_SOCK")", R"("https_proxy")",
       "tool_timeout_sec = 660", R"(["--max-wait", "600", "--brief","--on-timeout","continue"])"});
  has(t.json_in(".gemini/settings.json")["mcpServers"]["shell-registry"],
      {{"timeout", 660'000},
       {"env", {{"SSH_AUTH_SOCK", "$SSH_AUTH_SOCK"}, {"https_proxy", "$https_proxy"}}}});
  for (const auto& [file, text] : upgraded) {
    for (const char* word : {"todays", "trust", "approv", "shell_tool"}) CHECK_THAT(text, !mentions(word));
  }
  says(t.doctor(), {"ok    client    codex", "ok    client    gemini"});
  says(t.setup({"codex", "gemini"}).output, {"codex: already in", "gemini: already in"});
  CHECK(t.files() == upgraded);
}

TEST_CASE("setup keeps the user's own variables, and forwards none that they keep from the client's shell") {
  SetupFixture t;
  write_file(t.home / ".codex/config.toml",
             "shell_environment_policy.exclude = ['aws_*']\n[mcp_servers.shell-registry]\ncommand = "
             "'shell-registry'\n"
             "omit_tools_from = ['deferred']\nenv_vars = ['MINE', { name = 'DISPLAY' }] # Mine\n"
             "env = { JAVA_HOME = '/java' }\n");
  write_file(t.home / ".gemini/settings.json",
             R"({"security": {"environmentVariableRedaction": {"blocked": ["XAUTHORITY"]}},
             "mcpServers": {"shell-registry": {"command": "shell-registry", "env": {"SSH_AUTH_SOCK": "/mine"}}}})");
  REQUIRE(t.setup({"codex", "gemini"}).status == 0);
  const auto codex = read_file(t.home / ".codex/config.toml");
  says(codex, {R"(["code_mode", 'deferred'])", "'MINE', { name = 'DISPLAY' }] # Mine\n", "\"KUBECONFIG\""});
  for (const char* name : {"\"DISPLAY\"", "\"JAVA_HOME\"", "AWS_PROFILE"}) CHECK_THAT(codex, !mentions(name));
  has(t.json_in(".gemini/settings.json")["mcpServers"]["shell-registry"]["env"],
      {{"SSH_AUTH_SOCK", "/mine"}, {"SSL_CERT_FILE", "$SSL_CERT_FILE"}, {"XAUTHORITY", nullptr}});
}

TEST_CASE("A variable that Gemini CLI forwards though it is unset does not reach commands") {
  Fixture t;
  t.environment["GEMINI_CLI"] = "1";
  t.environment["SSL_CERT_FILE"] = t.environment["OWN"] = "";
  t.environment["SSH_AUTH_SOCK"] = "/agent";
  has(t.start().run("echo ${SSL_CERT_FILE-unset} ${OWN-unset} $SSH_AUTH_SOCK"),
      {{"output", "unset /agent\n"}});
}

TEST_CASE("The client's timeout stays above --max-wait, and the user's choice of either is kept") {
  SetupFixture t;
  const std::string file = ".config/opencode/opencode.json";
  const auto entry = [&] { return t.json_in(file)["mcp"]["shell-registry"]; };
  const auto choose = [&](const std::string& field, const Json& value) {
    Json settings = t.json_in(file);
    settings["mcp"]["shell-registry"][field] = value;
    write_file(t.home / file, settings.dump());
  };
  REQUIRE(t.setup({"opencode"}).status == 0);
  has(entry(),
      {{"type", "local"}, {"command", {t.executable, "--max-wait", "600", "--brief"}}, {"timeout", 660'000}});
  REQUIRE(t.setup({"opencode", "--max-wait", "1h"}).status == 0);
  has(entry(), {{"command", {t.executable, "--brief", "--max-wait", "1h"}}, {"timeout", 3'660'000}});
  REQUIRE(t.setup({"opencode", "--", "--max-wait=1200"}).status == 0);
  has(entry(), {{"command", {t.executable, "--brief", "--max-wait=1200"}}, {"timeout", 1'260'000}});

  choose("timeout", 120'000);
  says(t.setup({"opencode"}).output, {"already in", "gives up on a call after 120 seconds"});
  says(t.doctor(),
       {"warn  client    opencode", "--max-wait is 1200", "Run: shell-registry setup opencode --\n"});
  REQUIRE(t.setup({"opencode", "--"}).status == 0);
  has(entry(), {{"command", {t.executable, "--max-wait", "110", "--brief"}}, {"timeout", 120'000}});

  choose("environment", {{"SHELL_REGISTRY_MAX_WAIT", "30"}});
  REQUIRE(t.setup({"opencode", "--"}).status == 0);
  CHECK(entry()["command"] == Json({t.executable, "--brief"}));
}

TEST_CASE("setup and doctor say so if Codex's calls would be refused") {
  SetupFixture t;
  const std::string warning = "can't enter Codex's sandbox with --isolate";
  says(t.setup({"codex", "--", "--isolate"}).output, {"added to", warning});
  says(t.doctor(), {"warn  client    codex", warning});

  const auto file = t.home / ".codex/config.toml";
  write_file(file, "sandbox_mode = 'danger-full-access'\n" + read_file(file));
  CHECK_THAT(t.setup({"codex"}).output, !mentions(warning));
  says(t.doctor(), {"ok    client    codex"});
}

TEST_CASE("setup finds OpenCode's entry in whichever of its files has it") {
  SetupFixture t;
  const auto folder = t.home / ".config/opencode";
  const std::string commented = "{\n  // Mine\n  \"theme\": \"x\",\n}\n";
  write_file(folder / "opencode.jsonc", commented);
  says(t.setup({"opencode"}).output, {"added to", "opencode.jsonc"});
  rename(folder / "opencode.jsonc", folder / "opencode.json");
  write_file(folder / "opencode.jsonc", commented);
  says(t.setup({"opencode"}).output, {"already in", "opencode.json\n"});
  says(t.setup({"opencode", "--remove"}).output, {"removed from", "opencode.json\n"});
  CHECK(read_file(folder / "opencode.jsonc") == commented);
}

TEST_CASE("doctor fails for an executable that has gone, and names what Claude Desktop will lack") {
  SetupFixture t;
  CHECK(t.doctor().empty());
  t.environment["SSH_AUTH_SOCK"] = t.environment["JAVA_HOME"] = "/x";
  write_file(
      t.home / ".config/Claude/claude_desktop_config.json",
      R"({"mcpServers": {"shell-registry": {"command": "/gone/shell-registry", "env": {"JAVA_HOME": "/"}}}})");
  says(t.doctor(),
       {"FAIL  client    claude-desktop: its executable /gone/shell-registry is gone",
        "Run: shell-registry setup claude-desktop", "lack this terminal's SSH_AUTH_SOCK, unless"});
}

TEST_CASE("setup writes nothing that no desktop would read") {
  SetupFixture t;
  t.environment[GENERATE("WSL_DISTRO_NAME", "VSCODE_IPC_HOOK_CLI", "SSH_CONNECTION")] = "x";
  for (const char* client : {"claude-desktop", "vscode"}) {
    CHECK(t.setup({client}).status == 1);
    CHECK(t.setup({client, "--print"}).status == 0);
  }
  CHECK(t.files().empty());

  write_file(t.home / ".config/Claude/Preferences", "");
  create_directories(t.home / ".vscode-server");
  says(t.setup({"claude-desktop", "vscode"}).output,
       {"desktop: added to", ".vscode-server/data/User/mcp.json"});
}

TEST_CASE("An entry in VS Code's older file is updated there, and goes along to a remote window") {
  SetupFixture t;
  const std::string older = ".config/Code/User/mcp.json";
  const std::string remote = ".vscode-server/data/User/mcp.json";
  write_file(t.home / older,
             R"({"servers": {"shell-registry": {"type": "stdio", "command": "/gone/shell-registry",
                                 "args": ["--isolate"], "env": {"A": "b"}}}})");
  says(t.setup({"vscode"}).output, {"updated in", older});
  CHECK(t.files().size() == 1);

  create_directories(t.home / ".vscode-server");
  says(t.doctor(), {"does not read", older, "Run: shell-registry setup vscode"});
  says(t.setup({"vscode"}).output, {"added to", remote});
  has(t.json_in(remote)["servers"]["shell-registry"],
      {{"command", t.executable}, {"args", {"--isolate"}}, {"env", {{"A", "b"}}}});
  REQUIRE(t.setup({"vscode", "--remove"}).status == 0);
  for (const auto& file : {older, remote}) CHECK(t.json_in(file)["servers"].empty());
}

TEST_CASE("The bundle's server starts with its default settings, and is brief") {
  const Json manifest = Json::parse(read_file(BUNDLE_MANIFEST));
  const std::string workspace = manifest["user_config"]["workspace"]["default"];
  std::vector<std::string> args = manifest["server"]["mcp_config"]["args"];
  args.erase(args.begin());
  for (auto& arg : args) arg = base::replace_all(arg, "${user_config.workspace}", workspace);
  Fixture t;
  const Json result = t.start(args).result(
      "tools/call", {{"name", "execute_shell_command"}, {"arguments", {{"command", "echo in $PWD."}}}});
  says(result["content"][0]["text"], {"in " + t.home.string() + "."});
  CHECK_FALSE(result.contains("structuredContent"));
}

}  // namespace harness
