#include "server/setup/clients.hpp"

#include "base/posix/environment.hpp"

namespace server::setup {
namespace {

std::filesystem::path folder_from_variable(const char* variable, const std::filesystem::path& fallback) {
  return std::filesystem::absolute(base::variable_or(variable, fallback));
}

std::filesystem::path desktop_settings_folder() {
#ifdef __APPLE__
  return base::home_folder() / "Library/Application Support";
#else
  return folder_from_variable("XDG_CONFIG_HOME", base::home_folder() / ".config");
#endif
}

KnownClient::Words followed_by_args(KnownClient::Words words, const Entry& entry) {
  words.insert(words.end(), entry.args.begin(), entry.args.end());
  return words;
}

}  // namespace

std::vector<KnownClient> known_clients() {
  using Type = JsonFormat::Type;
  const auto home = std::filesystem::absolute(base::home_folder());
  const auto desktop = desktop_settings_folder();
  const auto codex = folder_from_variable("CODEX_HOME", home / ".codex");
  const auto gemini = folder_from_variable("GEMINI_CLI_HOME", home) / ".gemini";
  return {
      {.name = "claude-code",
       .program = "claude",
       .file = folder_from_variable("CLAUDE_CONFIG_DIR", home) / ".claude.json",
       .folder = folder_from_variable("CLAUDE_CONFIG_DIR", home / ".claude"),
       .format = std::make_shared<JsonFormat>("mcpServers", Type::stated),
       .variable_start = "${",
       .add =
           [](const Entry& entry) {
             return followed_by_args({"mcp", "add", "--scope", "user", entry_name, "--", entry.command},
                                     entry);
           },
       .remove = {"mcp", "remove", "--scope", "user", entry_name}},
      {.name = "claude-desktop",
       .program = "claude-desktop",
       .file = desktop / "Claude/claude_desktop_config.json",
       .folder = desktop / "Claude",
       .format = std::make_shared<JsonFormat>("mcpServers", Type::implied)},
      {.name = "codex",
       .program = "codex",
       .file = codex / "config.toml",
       .folder = codex,
       .format = std::make_shared<TomlFormat>(),
       .add =
           [](const Entry& entry) {
             return followed_by_args({"mcp", "add", entry_name, "--", entry.command}, entry);
           },
       .remove = {"mcp", "remove", entry_name}},
      {.name = "cursor",
       .program = "cursor",
       .file = home / ".cursor/mcp.json",
       .folder = home / ".cursor",
       .format = std::make_shared<JsonFormat>("mcpServers", Type::stated),
       .variable_start = "${"},
      {.name = "gemini",
       .program = "gemini",
       .file = gemini / "settings.json",
       .folder = gemini,
       .format = std::make_shared<JsonFormat>("mcpServers", Type::implied),
       .variable_start = "$",
       .add =
           [](const Entry& entry) {
             return followed_by_args({"mcp", "add", "--scope", "user", entry_name, entry.command, "--"},
                                     entry);
           },
       .remove = {"mcp", "remove", "--scope", "user", entry_name},
       // Gemini CLI 0.72 does so to the other servers' entries, where the values are often secrets.
       .writes_variables_out = true},
      {.name = "vscode",
       .program = "code",
       .file = desktop / "Code/User/mcp.json",
       .folder = desktop / "Code",
       .format = std::make_shared<JsonFormat>("servers", Type::stated),
       .variable_start = "${",
       .add = [](const Entry& entry) -> KnownClient::Words {
         return {"--add-mcp", R"({"name": )" + literal(entry_name) + R"(, "command": )" +
                                  literal(entry.command) + R"(, "args": )" + literal(entry.args) + "}"};
       }},
  };
}

}  // namespace server::setup
