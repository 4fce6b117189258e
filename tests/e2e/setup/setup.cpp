#include <filesystem>

#include "base/strings.hpp"
#include "tests/e2e/setup/setup_fixture.hpp"
#include "tests/support/catch.hpp"

namespace harness {

TEST_CASE("setup adds an entry to each client's file, once, and removes it") {
  const auto [client, path, section] = GENERATE(table<std::string, std::string, std::string>({
      {"claude-code", ".claude.json", "mcpServers"},
      {"claude-desktop", ".config/Claude/claude_desktop_config.json", "mcpServers"},
      {"cursor", ".cursor/mcp.json", "mcpServers"},
      {"gemini", ".gemini/settings.json", "mcpServers"},
      {"vscode", ".copilot/mcp-config.json", "mcpServers"},
  }));
  SetupFixture t;
  const auto file = t.home / path;
  const auto printed = t.setup({client, "--print", "--", "--deny", "git push"});
  CHECK(std::filesystem::is_empty(t.home));
  REQUIRE(t.setup({client, "--", "--deny", "git push"}).status == 0);
  CHECK(read_file(file) == printed.output);
  says(t.setup({client, "--", "--deny", "git push"}).output, {"already in", path});
  says(t.setup({}).output, {client, "  set up"});

  const Json entry = Json::parse(read_file(file))[section]["shell-registry"];
  CHECK(entry["command"] == t.executable);
  CHECK(entry["args"] == (client == "gemini" ? Json({"--max-wait", "600", "--brief", "--deny", "git push"})
                                             : Json({"--brief", "--deny", "git push"})));

  REQUIRE(t.setup({client, "--remove"}).status == 0);
  CHECK(Json::parse(read_file(file))[section].empty());
  says(t.setup({}).output, {"not set up"});
}

TEST_CASE("setup without -- keeps all of an entry but the place of the executable") {
  const auto [client, program, path, before] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {"claude-code", "claude", ".claude.json",
           R"({"mcpServers": {"shell-registry": {"type": "stdio", "command": "@",
           "args": ["--brief", "--on-timeout", "continue", "--deny", "git push"], "env": {"A": "b"}}}})"},
          {"gemini", "gemini", ".gemini/settings.json",
           R"({"mcpServers": {"shell-registry": {"command": "@", "timeout": 9,
           "args": ["--isolate", /* Mine */ "--max-shells", 4]}}})"},
          {"codex", "codex", ".codex/config.toml",
           "[mcp_servers.shell-registry]\ncommand = \"@\"\ntool_timeout_sec = 9\n"
           "args = [\n  '--isolate', # Mine\n  '--max-shells', 4,\n]\n[mcp_servers.shell-registry.env]\nA = "
           "'b'\n"},
      }));
  const std::string moved_from = GENERATE("/gone/shell-registry", "/gone/shell-registry-0.1.0-linux-x86_64");
  SetupFixture t;
  t.install_client(program);
  write_file(t.home / path, base::replace_all(before, "@", moved_from));
  says(t.setup({client}).output, {"updated in", "keeps its options"});
  const auto updated = read_file(t.home / path);
  CHECK(is_spread_over(base::replace_all(before, "@", t.executable), updated));
  write_file(t.home / path, base::replace_all(updated, t.executable, moved_from));
  REQUIRE(t.setup({client}).status == 0);
  CHECK(read_file(t.home / path) == updated);
  CHECK_FALSE(exists(t.home / "called"));
}

TEST_CASE("setup adds the options that come without --, and the entry loses no guard") {
  const SetupFixture t;
  const auto args = [&] {
    return t.json_in(".cursor/mcp.json").at("mcpServers").at("shell-registry").at("args");
  };
  REQUIRE(t.setup({"cursor", "--allow-host", "npm", "--deny", "git push", "--timeout=5"}).status == 0);
  for (const char* outcome : {"updated in", "already in"}) {
    says(t.setup({"cursor", "--timeout", "2m", "--allow-host", "pypi"}).output, {outcome});
    CHECK(args() == Json{"--brief", "--allow-host", "npm", "--deny", "git push", "--timeout", "2m",
                         "--allow-host", "pypi"});
  }
  const auto before = t.files();
  says(t.setup({"cursor", "--isolate", "--allow-network"}).errors, {"does not go with", "put -- before"});
  CHECK(t.files() == before);
}

TEST_CASE("setup says what an entry loses, and prints what it would write") {
  SetupFixture t;
  const auto file = t.home / ".cursor/mcp.json";
  const Json entry = {
      {"command", t.executable}, {"args", {"--deny", "git push"}}, {"env", {{"KEY", "hush"}}}};
  write_file(file, Json({{"mcpServers", {{"shell-registry", entry}}}}).dump());
  const auto in = [](const std::string& text) { return Json::parse(text)["mcpServers"]["shell-registry"]; };

  const auto printed = t.setup({"cursor", "--print"});
  CHECK(in(printed.output)["args"] == entry["args"]);
  says(printed.errors, {"not shown: env"});

  says(t.setup({"cursor", "--", "--sandbox"}).output, {"options were: --deny 'git push'"});
  CHECK(in(read_file(file))["args"] == Json({"--brief", "--sandbox"}));
  says(t.setup({"cursor", "--"}).output, {"options were: --brief --sandbox"});
  CHECK(in(read_file(file))["args"] == Json({"--brief"}));
  CHECK(in(read_file(file))["env"] == entry["env"]);
  says(t.setup({"cursor", "--remove"}).output, {"removed from", "other fields were: env"});
}

TEST_CASE("setup leaves an entry that runs another program alone") {
  SetupFixture t;
  t.install_client("claude");
  t.install_client("shell-registry", "exec ssh box shell-registry");
  const std::string entry =
      GENERATE(R"({"command": "ssh", "args": ["box", "shell-registry"]})", R"({"command": "shell-registry"})",
               R"({"url": "http://box/mcp"})", R"({"command": "${TOOLS}/shell-registry"})");
  const std::string before = R"({"mcpServers": {"shell-registry": )" + entry + "}}";
  write_file(t.home / ".claude.json", before);
  using Words = std::vector<std::string>;
  for (const Words& words :
       {Words{"claude-code"}, Words{"claude-code", "--", "--sandbox"}, Words{"claude-code", "--remove"}}) {
    const auto done = t.setup(words);
    CHECK(done.status == 1);
    says(done.errors, {".claude.json", "leaves it alone"});
  }
  says(t.setup({"claude-code", "--print"}).errors, {"leaves it alone"});
  says(t.setup({}).output, {"custom"});
  CHECK(read_file(t.home / ".claude.json") == before);
  CHECK_FALSE(exists(t.home / "called"));
}

TEST_CASE("setup keeps a file's mode and the link to it, and follows the client's variable") {
  using std::filesystem::perms;
  SetupFixture t;
  const auto real = t.root / "dotfiles/codex.toml";
  write_file(real, "# Mine\n");
  const auto mode = perms::owner_read | perms::owner_write | perms::group_read;
  permissions(real, mode);
  t.install_client("codex", "exit 1");
  t.environment["CODEX_HOME"] = t.work;
  create_symlink(std::filesystem::path("../dotfiles/codex.toml"), t.work / "config.toml");

  REQUIRE(t.setup({"codex"}).status == 0);
  CHECK(read_file(real).starts_with("# Mine\n\n[mcp_servers.shell-registry]\n"));
  CHECK(is_symlink(t.work / "config.toml"));
  CHECK(status(real).permissions() == mode);
  CHECK(std::distance(std::filesystem::directory_iterator(real.parent_path()), {}) == 1);
}

TEST_CASE("setup names a file that it can't parse, leaves it alone, and goes on") {
  SetupFixture t;
  t.install_client("gemini");
  write_file(t.home / ".gemini/settings.json", "{\n\"a\": {");
  const auto done = t.setup({"gemini", "cursor"});
  CHECK(done.status == 1);
  says(done.errors, {".gemini/settings.json", "line 2"});
  CHECK(read_file(t.home / ".gemini/settings.json") == "{\n\"a\": {");
  CHECK_FALSE(exists(t.home / "called"));
  CHECK(exists(t.home / ".cursor/mcp.json"));
}

TEST_CASE("setup goes through the client's own command") {
  SetupFixture t;
  SECTION("and keeps what that wrote") {
    const Json entry = {{"type", "stdio"}, {"command", t.executable}, {"args", {"--brief"}}};
    const auto written = Json({{"mcpServers", {{"shell-registry", entry}}}}).dump();
    t.install_client("claude", "echo '" + written + "' >\"$HOME/.claude.json\"");
    REQUIRE(t.setup({"claude-code"}).status == 0);
    REQUIRE(t.setup({"claude-code"}).status == 0);
    CHECK(read_file(t.home / "called") ==
          "mcp|add|--scope|user|shell-registry|--|" + t.executable + "|--brief|");
    CHECK(read_file(t.home / ".claude.json") == written + "\n");
  }
  SECTION("and puts the file's mode back") {
    const auto file = t.home / ".gemini/settings.json";
    write_file(file, "{}");
    const auto mode = status(file).permissions();
    t.install_client("gemini", "/bin/chmod 777 \"$HOME/.gemini/settings.json\"");
    REQUIRE(t.setup({"gemini"}).status == 0);
    CHECK(exists(t.home / "called"));
    CHECK(status(file).permissions() == mode);
  }
  SECTION("and reports its refusal") {
    t.install_client("codex", "echo 'not allowed here' >&2; exit 1");
    const auto done = t.setup({"codex"});
    CHECK(done.status == 1);
    says(done.errors, {"codex failed: not allowed here"});
    CHECK_FALSE(exists(t.home / ".codex/config.toml"));
  }
  SECTION("unless that would damage the file") {
    const std::string start = GENERATE("{\"key\": \"$SECRET\"", "{/* Mine */ \"a\": 1", "{\r\n\"a\": 1");
    t.install_client("gemini");
    write_file(t.home / ".gemini/settings.json", start + "}");
    REQUIRE(t.setup({"gemini"}).status == 0);
    CHECK_FALSE(exists(t.home / "called"));
    CHECK(read_file(t.home / ".gemini/settings.json").starts_with(start + ","));
  }
}

TEST_CASE("setup changes nothing after a mistake in its arguments") {
  SetupFixture t;
  says(t.setup({"cursor", "emacs"}).errors, {"emacs", "claude-code"});
  says(t.setup({"claude"}).errors, {"Did you mean claude-code or claude-desktop?"});
  says(t.setup({"cursor", "--", "--max-shells", "0"}).errors, {"--max-shells", "whole number"});
  says(t.setup({"cursor", "--", "list"}).errors, {"only the server's options"});
  says(t.setup({"cursor", "--", "--deny", "a\xff"}).errors, {"not UTF-8"});
  CHECK(t.setup({"--remove"}).status == 2);
  CHECK(t.setup({"cursor", "--print", "--remove"}).status == 2);
  CHECK(t.setup({"codex", "--replace", "--remove"}).status == 2);
  for (const char* client : {"claude-desktop", "cursor", "vscode"})
    says(t.setup({client, "--replace"}).errors, {client, "no shell that setup can switch off"});
  CHECK(guide::run_program(t.server({"--sandbox", "setup", "cursor"})).status == 2);
  CHECK(t.setup({"cursor", "--remove"}).status == 0);
  says(t.setup({}).output, {"no client was found"});
  CHECK(std::filesystem::is_empty(t.home));
}

}  // namespace harness
