// Claude Code keeps its Bash tool, and with it the user's rules. A plugin runs that tool's calls in our
// shells.

#include <algorithm>

#include "base/environment.hpp"
#include "base/private_files.hpp"
#include "base/programs.hpp"
#include "base/strings.hpp"
#include "server/setup/arguments.hpp"
#include "server/setup/program.hpp"
#include "server/setup/replace/guards.hpp"
#include "server/setup/replace/plugin_files.hpp"
#include "server/setup/replace/undo.hpp"

namespace server::setup {
namespace {

const std::string marketplace_name = "shell-registry";
const std::string plugin_id = "shell-registry@shell-registry";
const std::string plugin_tools = "mcp__plugin_shell-registry_shells";

std::filesystem::path claude_managed_folder() {
#ifdef __APPLE__
  return "/Library/Application Support/ClaudeCode";
#else
  return "/etc/claude-code";
#endif
}

void check_claude_settings(const std::filesystem::path& file) {
  const Value settings = read_settings(file);
  if (value_at(settings, {"sandbox", "enabled"}) == true)
    throw lost_guard(file, "its sandbox (sandbox.enabled)",
                     "The plugin would leave every command to Claude Code");
  for (const char* key : {"disableAllHooks", "allowManagedHooksOnly"}) {
    if (value_at(settings, {key}) == true)
      throw FileError(file, std::string(key) + " would keep the plugin from running");
  }
  const std::string plain_tools = "mcp__" + entry_name;
  for (const char* kind : {"deny", "ask"}) {
    const Words rules = strings_in(value_at(settings, {"permissions", kind}));
    for (const auto& rule : rules) {
      if (rule != plain_tools && !rule.starts_with(plain_tools + "__")) continue;
      const auto renamed = plugin_tools + rule.substr(plain_tools.size());
      if (!has_word(rules, renamed))
        throw lost_guard(file, "its rule " + rule,
                         "The plugin's tools have other names, so also add " + renamed);
    }
  }
  if (has_word(strings_in(value_at(settings, {"permissions", "deny"})), "Bash"))
    throw FileError(file, "permissions.deny has Bash, whose calls the plugin would run");
}

class ClaudeCodeReplacement final : public Replacement {
 public:
  explicit ClaudeCodeReplacement(const std::filesystem::path& folder)
      : undo_("claude-code", folder),
        settings_(folder / "settings.json"),
        plugins_(base::variable_or("CLAUDE_CODE_PLUGIN_CACHE_DIR", folder / "plugins")) {}

  [[nodiscard]] Words costs() const override {
    return {"A plugin runs Claude's Bash calls here. Your rules for Bash still hold.",
            "Shells keep their state, so an earlier command can change what an allowed one does.",
            "Typing into a running program needs your approval, unless all of Bash is allowed.",
            "Bash shows no output until its call returns, and Ctrl+B doesn't move it to the background.",
            "If you turn Claude Code's sandbox on, Bash runs in its own shell again."};
  }

  void check(const Server& server) const override {
    const auto project = std::filesystem::current_path() / ".claude";
    auto files = files_in(claude_managed_folder() / "managed-settings.d", ".json");
    files.insert(files.end(), {settings_, claude_managed_folder() / "managed-settings.json",
                               project / "settings.json", project / "settings.local.json"});
    std::ranges::for_each(files, check_claude_settings);

    const Value source = read_settings(known_marketplaces(), {marketplace_name, "source"});
    if (!source.is_null() && value_at(source, {"path"}) != marketplace().string()) {
      throw FileError(known_marketplaces(), "it has another marketplace named " + marketplace_name +
                                                ". Run: claude plugin marketplace remove " +
                                                marketplace_name);
    }
    if (option_in(server.entry.args, value_at(server.other_fields, {"env"}), "via")) {
      throw std::runtime_error(
          "with --via, Bash would run on another machine than the one whose files Claude reads and edits");
    }
    if (!base::find_program("claude"))
      throw std::runtime_error("the plugin needs claude, which is not on PATH");
  }

  [[nodiscard]] bool is_installed() const override { return undo_.exists(); }

  [[nodiscard]] bool is_in_force() const override { return enabling().holds() && !cached_versions().empty(); }

  [[nodiscard]] std::optional<std::string> why_stale(const Server& server) const override {
    if (PluginFiles(server).are_in(marketplace())) return std::nullopt;
    return "the plugin's files in " + marketplace().string() + " are not this version's";
  }

  [[nodiscard]] std::optional<Place> own_place() const override {
    return Place{undo_.folder() / "entry.json", std::make_shared<JsonFormat>(Shape{"mcpServers"})};
  }

  [[nodiscard]] Words install(const Server& server) const override {
    const bool is_first = !is_installed();
    try {
      undo_.note(declaring());
      undo_.note(enabling());
      PluginFiles(server).write_to(marketplace());
      if (!is_marketplace_known()) run_claude({"plugin", "marketplace", "add", marketplace()});
      if (!is_in_force()) run_claude({"plugin", "install", plugin_id});
      if (!is_in_force()) throw FileError(settings_, "claude did not enable the plugin");
    } catch (const std::exception&) {
      if (is_first) clear_away();
      throw;
    }
    Words done = refresh(server);
    done.insert(done.begin(),
                "The plugin " + plugin_id + " is installed from " + marketplace().string() + ".");
    return done;
  }

  [[nodiscard]] Words refresh(const Server& server) const override {
    const PluginFiles files(server);
    files.write_to(marketplace());
    Words done;
    if (is_in_force() && !has_word(cached_versions(), files.version())) {
      run_claude({"plugin", "update", plugin_id});
      done.emplace_back("The plugin is updated.");
    }
    // `setup` itself added --brief, so the user need not be told that the plugin drops it.
    Words left_out = files.left_out();
    std::erase(left_out, "--brief");
    if (!left_out.empty())
      done.push_back("The plugin can't work with, and leaves out: " + base::join(left_out) + ".");
    return done;
  }

  [[nodiscard]] Words remove() const override {
    if (!is_installed()) return {};
    if (base::find_program("claude")) {
      if (!cached_versions().empty()) run_claude({"plugin", "uninstall", plugin_id});
      if (is_marketplace_known()) run_claude({"plugin", "marketplace", "remove", marketplace_name});
    }
    clear_away();
    return {"the plugin is removed"};
  }

 private:
  [[nodiscard]] std::filesystem::path marketplace() const { return undo_.folder() / "marketplace"; }
  [[nodiscard]] std::filesystem::path known_marketplaces() const {
    return plugins_ / "known_marketplaces.json";
  }
  [[nodiscard]] std::filesystem::path installed_plugins() const {
    return plugins_ / "installed_plugins.json";
  }

  // Claude Code's commands make these two settings.

  [[nodiscard]] Setting enabling() const { return {settings_, {"enabledPlugins", plugin_id}, "true"}; }
  [[nodiscard]] Setting declaring() const {
    return {settings_,
            {"extraKnownMarketplaces", marketplace_name},
            R"({"source": {"source": "directory", "path": )" + literal(marketplace().string()) + "}}"};
  }

  [[nodiscard]] bool is_marketplace_known() const {
    return !read_settings(known_marketplaces(), {marketplace_name}).is_null();
  }

  /// The versions of our plugin that Claude Code has installed for all of the user's projects.
  [[nodiscard]] Words cached_versions() const {
    Words versions;
    for (const Value& install : read_settings(installed_plugins(), {"plugins", plugin_id})) {
      if (value_at(install, {"scope"}) == "user") versions.push_back(install.value("version", ""));
    }
    return versions;
  }

  void run_claude(const Words& words) const {
    const auto program = base::find_program("claude");
    if (!program) throw std::runtime_error("the plugin needs claude, which is not on PATH");
    run_client_program(*program, words, settings_);
  }

  /// Claude Code 2.1 leaves its copies of a plugin behind. If Claude Code has been uninstalled, its lists of
  /// plugins still name ours too.
  void clear_away() const {
    using Listed = std::pair<std::filesystem::path, Keys>;
    for (const Listed& listed : {Listed{settings_, enabling().keys}, Listed{settings_, declaring().keys},
                                 Listed{installed_plugins(), {"plugins", plugin_id}},
                                 Listed{known_marketplaces(), {marketplace_name}}}) {
      const auto& [file, keys] = listed;
      if (!read_settings(file, keys).is_null())
        write_config(file, format_of(file).erase(read_config(file), keys));
    }
    base::remove_own(plugins_ / "cache" / marketplace_name);
    undo_.restore_all();
  }

  Undo undo_;
  std::filesystem::path settings_;
  std::filesystem::path plugins_;
};

}  // namespace

std::shared_ptr<const Replacement> replacement_in_claude_code(const std::filesystem::path& folder) {
  return std::make_shared<ClaudeCodeReplacement>(folder);
}

}  // namespace server::setup
