#include "server/setup/clients.hpp"

#include "base/environment.hpp"
#include "base/programs.hpp"
#include "server/setup/user_folders.hpp"
#include "server/setup/variables.hpp"

namespace server::setup {
namespace {

using std::filesystem::path;

bool is_set(const char* variable) {
  return !base::variable_or(variable, "").empty();
}

bool is_there(const path& place) {
  std::error_code unknown;
  return exists(place, unknown);
}

bool is_in_wsl() {
  return is_set("WSL_DISTRO_NAME");
}

/// VS Code sets this only in the terminals of a remote window, which may be one for WSL.
bool is_in_remote_window() {
  return is_set("VSCODE_IPC_HOOK_CLI");
}

/// Whether a desktop program has run here. Its folder proves nothing, since `setup` may have made that.
bool has_run_here(const path& settings) {
  return is_there(settings / "Preferences") || is_there(settings / "Local Storage");
}

Place json_place(path file, Shape shape) {
  return {file.make_preferred(), std::make_shared<JsonFormat>(std::move(shape))};
}

Words followed_by_args(Words words, const Entry& entry) {
  words.insert(words.end(), entry.args.begin(), entry.args.end());
  return words;
}

KnownClient claude_code_client(const UserFolders& user) {
  const auto folder = user.named_by("CLAUDE_CONFIG_DIR", user.home / ".claude");
  const auto file = user.named_by("CLAUDE_CONFIG_DIR", user.home) / ".claude.json";
  // The entry keeps the default --max-wait. A call that may wait longer than that becomes a task, which wakes
  // the model when it ends.
  return {.name = "claude-code",
          .program = "claude",
          .places = {json_place(file, {"mcpServers", "stdio"})},
          .folder = folder,
          .variable_starts = {"${"},
          .add =
              [](const Entry& entry) {
                return followed_by_args({"mcp", "add", "--scope", "user", entry_name, "--", entry.command},
                                        entry);
              },
          .remove = {"mcp", "remove", "--scope", "user", entry_name},
          .replacement = replacement_in_claude_code(folder)};
}

KnownClient claude_desktop_client(const UserFolders& user) {
  const auto folder = user.claude_desktop();
  KnownClient client{.name = "claude-desktop",
                     .program = "claude-desktop",
                     .places = {json_place(folder / claude_desktop_file, {"mcpServers"})},
                     .folder = folder,
                     .passes_few_variables = true};
  if (has_run_here(folder) || base::find_program(client.program)) return client;
  if (is_in_wsl()) {
    client.why_absent =
        "this is WSL, and Claude Desktop on Windows reads %APPDATA%\\Claude\\claude_desktop_config.json. Add "
        "an entry there whose command is wsl.exe, and whose arguments are -e and the words that --print "
        "shows";
  } else if (is_in_remote_window() || is_set("SSH_CONNECTION")) {
    client.why_absent =
        "this is a remote terminal, and Claude Desktop has never run on this machine. Run setup on the "
        "machine that has it";
  }
  return client;
}

/// What the user keeps from Codex's own shell is kept from ours too.
Words withheld_by_codex(const Value& settings) {
  const Value& policy = value_at(settings, {"shell_environment_policy"});
  if (const Value& inherit = value_at(policy, {"inherit"}); !inherit.is_null() && inherit != "all") return {};
  Words excluded = strings_in(value_at(policy, {"exclude"}));
  Words only = strings_in(value_at(policy, {"include_only"}));
  for (const auto& pattern : keys_of(value_at(policy, {"filters"})))
    (value_at(policy, {"filters", pattern}) == "include" ? only : excluded).push_back(pattern);
  Words names = needed_variables();
  std::erase_if(names, [&](const std::string& name) {
    return matches_any(excluded, name) || (!only.empty() && !matches_any(only, name));
  });
  return names;
}

std::optional<std::string> obstacle_in_codex(const Value& settings, bool isolates) {
  if (value_at(settings, {"sandbox_mode"}) == "danger-full-access") return std::nullopt;
  constexpr bool on_linux = base::this_system == base::System::gnu_linux;
  if (on_linux && !isolates) return std::nullopt;
  const std::string cause = on_linux ? "with --isolate" : "on this system";
  return "the server can't enter Codex's sandbox " + cause +
         ", and so refuses commands unless sandbox_mode is \"danger-full-access\"";
}

KnownClient codex_client(const UserFolders& user) {
  const auto folder = user.named_by("CODEX_HOME", user.home / ".codex");
  const Place place{folder / "config.toml", std::make_shared<TomlFormat>(Shape{"mcp_servers"})};
  return {
      .name = "codex",
      .program = "codex",
      .places = {place},
      .folder = folder,
      .add =
          [](const Entry& entry) {
            return followed_by_args({"mcp", "add", entry_name, "--", entry.command}, entry);
          },
      .remove = {"mcp", "remove", entry_name},
      // With "deferred" alone, a model that calls tools from JavaScript can call ours only from JavaScript.
      .needs = {.hiding_places = {"deferred", "code_mode"},
                .forwarding_list = "env_vars",
                .withheld = withheld_by_codex,
                .timeout = {"tool_timeout_sec", 1, 60},
                .obstacle = obstacle_in_codex},
      .replacement = replacement_in_codex(place)};
}

KnownClient cursor_client(const UserFolders& user) {
  return {.name = "cursor",
          .program = "cursor",
          .places = {json_place(user.home / ".cursor/mcp.json", {"mcpServers", "stdio"})},
          .folder = user.home / ".cursor",
          .variable_starts = {"${"}};
}

/// With its redaction on, Gemini CLI keeps these variables from its own shell too, so none is forwarded.
Words withheld_by_gemini(const Value& settings) {
  const Value& redaction = value_at(settings, {"security", "environmentVariableRedaction"});
  if (value_at(redaction, {"enabled"}) == true) return {};
  Words names = needed_variables_like_secrets();
  const Words blocked = strings_in(value_at(redaction, {"blocked"}));
  std::erase_if(names, [&](const std::string& name) { return matches_any(blocked, name); });
  return names;
}

KnownClient gemini_client(const UserFolders& user) {
  const auto folder = user.named_by("GEMINI_CLI_HOME", user.home) / ".gemini";
  return {
      .name = "gemini",
      .program = "gemini",
      .places = {json_place(folder / "settings.json", {"mcpServers"})},
      .folder = folder,
      .variable_starts = {"$"},
      .add =
          [](const Entry& entry) {
            return followed_by_args({"mcp", "add", "--scope", "user", entry_name, entry.command, "--"},
                                    entry);
          },
      .remove = {"mcp", "remove", "--scope", "user", entry_name},
      // Gemini CLI 0.72 expands the variables in other servers' entries, where the values are often secrets.
      .writes_variables_out = true,
      .needs = {.withheld = withheld_by_gemini, .timeout = {"timeout", 1000, 600}},
      .replacement = replacement_in_gemini(folder)};
}

KnownClient opencode_client(const UserFolders& user) {
  const auto folder = user.xdg_config() / "opencode";
  // OpenCode merges these, and an earlier one here wins.
  std::vector<path> files{folder / "opencode.jsonc", folder / "opencode.json", folder / "config.json"};
  std::erase_if(files, [](const path& file) { return !is_there(file); });
  if (files.empty()) files = {folder / "opencode.json"};
  KnownClient client{.name = "opencode",
                     .program = "opencode",
                     .places = {},
                     .folder = folder,
                     .variable_starts = {"{env:", "{file:"},
                     .needs = {.environment = "environment", .timeout = {"timeout", 1000, 60}},
                     .replacement = replacement_in_opencode(files)};
  for (const auto& file : files) client.places.push_back(json_place(file, {"mcp", "local", true}));
  return client;
}

KnownClient vscode_client(const UserFolders& user) {
  const auto folder = user.desktop_settings() / "Code";
  const auto server = user.home / ".vscode-server";
  const auto copilot = user.named_by("COPILOT_HOME", user.home / ".copilot");
  Place portable = json_place(copilot / "mcp-config.json", {"mcpServers", "stdio"});
  Place profile = json_place(folder / "User/mcp.json", {"servers", "stdio"});
  Place remote = json_place(server / "data/User/mcp.json", {"servers", "stdio"});

  const bool has_desktop = has_run_here(folder);
  const bool is_remote = is_there(server) && (is_in_remote_window() || !has_desktop);
  portable.is_read = profile.is_read = !is_remote;
  remote.is_read = is_remote;
  KnownClient client{.name = "vscode",
                     .program = "code",
                     .places = {portable, profile, remote},
                     .folder = is_remote ? server : folder,
                     .variable_starts = {"${"}};
  if (!is_remote && (is_in_remote_window() || (!has_desktop && (is_in_wsl() || is_set("SSH_CONNECTION"))))) {
    client.why_absent =
        "VS Code runs on another system, and there is no " + server.string() +
        " here. Open a remote window to this one and run setup again, or add what --print shows with its "
        "command \"MCP: Open Remote User Configuration\"";
  }
  if (is_remote || !client.why_absent.empty()) client.places = {remote, portable, profile};
  return client;
}

}  // namespace

std::vector<KnownClient> known_clients() {
  const UserFolders user;
  return {claude_code_client(user), claude_desktop_client(user), codex_client(user), cursor_client(user),
          gemini_client(user),      opencode_client(user),       vscode_client(user)};
}

}  // namespace server::setup
