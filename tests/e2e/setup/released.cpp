// Clients' files as an earlier release's `setup` wrote them. tests/e2e/released/README.md says how.

#include <filesystem>

#include "base/strings.hpp"
#include "tests/e2e/setup/setup_fixture.hpp"
#include "tests/support/catch.hpp"

namespace harness {
namespace {

/// The command line in a client's file. In Codex's, our entry is the last, and its values are also JSON.
std::vector<std::string> command_line_in(const std::filesystem::path& file) {
  const std::string text = read_file(file);
  Json entry;
  if (file.extension() == ".toml") {
    for (const std::string key : {"command", "args"}) {
      const size_t start = text.find('=', text.rfind("\n" + key + " = ")) + 1;
      entry[key] = Json::parse(text.substr(start, text.find('\n', start) - start));
    }
  } else {
    const Json all = Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    entry = all.at(all.contains("servers") ? "servers" : "mcpServers").at("shell-registry");
  }
  std::vector<std::string> words = entry.at("args");
  words.insert(words.begin(), entry.at("command"));
  return words;
}

/// Starts the server as the client would, and checks that the entry's options have their effect.
void check_entry_works(SetupFixture& t, const std::filesystem::path& file, bool has_options) {
  auto launch = t.launch(command_line_in(file));
  launch.environment["PATH"] = "/usr/bin:/bin";
  auto& server = t.connect(launch);
  const auto run = [&](const std::string& command) {
    return server.invoke("execute_shell_command", {{"command", command}, {"timeoutSeconds", 0.5}});
  };
  const auto answer = server.invoke("execute_shell_command", {{"command", "echo $((6 * 7))"}});
  says(answer.text, {"42\n[exit 0"});
  if (has_options) {
    says(answer.text, {t.home / "app"});
    CHECK(run("git push").is_error);
    CHECK_FALSE(std::filesystem::is_empty(t.home / "casts"));
  }
  // That release put `--on-timeout continue` first, and a later `--on-timeout interrupt` overrode it.
  says(run("sleep 600").text, {has_options ? "[timed out" : "[running"});
}

}  // namespace

TEST_CASE("An entry of release 0.2.0 still starts the server, and setup loses nothing of its file") {
  const auto [client, path] = GENERATE(table<std::string, std::filesystem::path>({
      {"claude-code", ".claude.json"},
      {"claude-desktop", ".config/Claude/claude_desktop_config.json"},
      {"codex", ".codex/config.toml"},
      {"cursor", ".cursor/mcp.json"},
      {"gemini", ".gemini/settings.json"},
      {"vscode", ".config/Code/User/mcp.json"},
  }));
  const bool has_options = GENERATE(false, true);
  CAPTURE(client, has_options);
  SetupFixture t;
  t.use_defaults();
  const auto folder =
      std::filesystem::path(RELEASED_DIR) / "0.2.0" / (has_options ? "with-options" : "plain");
  const auto before = base::replace_all(read_file(folder / (client + path.extension().string())), "/home/me",
                                        t.home.string());
  const auto file = t.home / path;
  write_file(file, before);
  create_directories(t.home / "app");
  // An upgrade puts the new executable where the old one was.
  const auto installed = t.home / ".local/bin/shell-registry";
  create_directories(installed.parent_path());
  create_symlink(t.executable, installed);

  check_entry_works(t, file, has_options);
  const auto findings = t.doctor();
  says(findings, {"client    " + client});
  CHECK_THAT(findings, !mentions("FAIL"));

  REQUIRE(t.setup({client}).status == 0);
  const auto with_one_path = [&](const std::string& text) {
    return base::replace_all(text, installed.string(), t.executable);
  };
  CHECK(is_spread_over(with_one_path(before), with_one_path(read_file(file))));
  check_entry_works(t, file, has_options);
  says(t.doctor(), {"ok    client    " + client});

  REQUIRE(t.setup({client, "--remove"}).status == 0);
  CHECK_THAT(read_file(file), !mentions("--brief"));
  if (has_options) CHECK_THAT(read_file(file), mentions("notes-server"));
}

}  // namespace harness
