#include <algorithm>

#include "base/environment.hpp"
#include "base/strings.hpp"
#include "server/setup/arguments.hpp"
#include "server/setup/replace/guards.hpp"
#include "server/setup/replace/switched_off.hpp"

namespace server::setup {
namespace {

const Words gemini_shell_names{"run_shell_command", "ShellTool"};

std::filesystem::path gemini_system_folder() {
#ifdef __APPLE__
  return "/Library/Application Support/GeminiCli";
#else
  return "/etc/gemini-cli";
#endif
}

/// Whether a list of tools has one such as "run_shell_command(git push)".
bool names_shell_commands(const Value& tools) {
  return std::ranges::any_of(strings_in(tools), [](const std::string& tool) {
    const auto bracket = tool.find('(');
    return bracket != std::string::npos && has_word(gemini_shell_names, tool.substr(0, bracket));
  });
}

bool names_shell_tool(const Value& tools) {
  return std::ranges::any_of(strings_in(tools),
                             [](const std::string& tool) { return has_word(gemini_shell_names, tool); });
}

/// A rule that denies the whole tool is no loss, since that is what --replace does. Together with one that
/// allows some commands, it is a list of all that may run.
void refuse_shell_policies(const std::vector<std::filesystem::path>& files) {
  std::optional<std::filesystem::path> denies_all;
  bool allows_some = false;
  for (const auto& file : files) {
    for (const Value& rule : read_settings(file, {"rule"})) {
      const bool by_command = rule.contains("commandPrefix") || rule.contains("commandRegex");
      if (!by_command && !names_shell_tool(value_at(rule, {"toolName"}))) continue;
      const Value& decision = value_at(rule, {"decision"});
      const bool always = !by_command && !rule.contains("argsPattern") && !rule.contains("modes") &&
                          !rule.contains("subagent") && !rule.contains("interactive");
      if (decision == "allow") {
        allows_some = true;
      } else if (decision == "deny" && always) {
        denies_all = file;
      } else {
        throw lost_guard(file, "its policy for shell commands");
      }
    }
  }
  if (denies_all && allows_some)
    throw lost_guard(*denies_all, "its policy that denies all but the allowed commands");
}

class GeminiReplacement final : public SwitchedOff {
 public:
  explicit GeminiReplacement(const std::filesystem::path& folder)
      : SwitchedOff(Undo("gemini", folder), folder / "settings.json"), folder_(folder) {}

  [[nodiscard]] Words costs() const override {
    return {
        "Gemini CLI's shell policies and its sandbox don't apply to these commands, if you add any later.",
        "It asks about each call, and commands that you have allowed for its own shell ask again.",
        "Shells keep their state, so an earlier command can change what a later one does.",
        "It starts no server in a folder that you don't trust, so the agent has no shell there.",
        "Tokens in your environment don't reach commands unless you add their names to env."};
  }

 private:
  void check_guards(const Server& server) const override {
    if (const auto chosen = base::variable_or("GEMINI_SANDBOX", "0"); !base::among(chosen, "0 false"))
      throw std::runtime_error("GEMINI_SANDBOX is set, and the server can't start in that sandbox");
    std::vector<std::filesystem::path> policy_paths{folder_ / "policies",
                                                    gemini_system_folder() / "policies"};
    for (const auto& file : {folder_ / "settings.json", gemini_system_folder() / "settings.json",
                             std::filesystem::current_path() / ".gemini/settings.json"}) {
      const Value settings = read_settings(file);
      check_sandbox(file, settings, server);
      check_tools(file, settings);
      for (const char* key : {"policyPaths", "adminPolicyPaths"}) {
        for (const auto& path : strings_in(value_at(settings, {key})))
          policy_paths.emplace_back(base::expand_home(path));
      }
      check_policy_is_read(file, strings_in(value_at(settings, {"policyPaths"})));
    }
    for (const auto& extension : files_in(folder_ / "extensions")) {
      const auto manifest = extension / "gemini-extension.json";
      if (names_shell_commands(read_settings(manifest, {"excludeTools"})))
        throw lost_guard(manifest, "its excludeTools");
      policy_paths.push_back(extension / "policies");
    }

    std::vector<std::filesystem::path> policies;
    for (const auto& path : policy_paths) {
      for (auto& file : path.extension() == ".toml" ? std::vector{path} : files_in(path, ".toml")) {
        if (file.lexically_normal() != own_policy().lexically_normal()) policies.push_back(std::move(file));
      }
    }
    refuse_shell_policies(policies);
    if (!read_settings(own_policy()).empty() && !is_in_force())
      throw FileError(own_policy(), "--replace needs this name for its own policy, so rename the file");
  }

  static void check_sandbox(const std::filesystem::path& file, const Value& settings, const Server& server) {
    const Value& whole = value_at(settings, {"tools", "sandbox"});
    if (!whole.is_null() && whole != false && value_at(whole, {"enabled"}) != false)
      throw FileError(file, "tools.sandbox is on, and the server can't start in that sandbox");
    if (value_at(settings, {"security", "toolSandboxing"}) != true) return;
    const auto given = [&](const char* option) {
      return option_in(server.entry.args, value_at(server.other_fields, {"env"}), option).has_value();
    };
    const bool may_connect = value_at(settings, {"tools", "sandboxNetworkAccess"}) == true;
    if (!given("isolate") || ((given("allow-network") || given("allow-host")) && !may_connect))
      throw lost_guard(file, "security.toolSandboxing",
                       "To have the server's own sandbox, add: -- --isolate");
  }

  static void check_tools(const std::filesystem::path& file, const Value& settings) {
    for (const Keys& list :
         {Keys{"tools", "exclude"}, Keys{"tools", "core"}, Keys{"tools", "confirmationRequired"},
          Keys{"excludeTools"}, Keys{"coreTools"}}) {
      const Value& tools = value_at(settings, list);
      if (names_shell_commands(tools) || (list.back() == "confirmationRequired" && names_shell_tool(tools)))
        throw lost_guard(file, base::join(list, "."));
    }
    refuse_hooks_on("shell_command", value_at(settings, {"hooks", "BeforeTool"}), file);
    const Value& allowed = value_at(settings, {"mcp", "allowed"});
    if ((!allowed.is_null() && !has_word(strings_in(allowed), entry_name)) ||
        has_word(strings_in(value_at(settings, {"mcp", "excluded"})), entry_name))
      throw FileError(file,
                      "mcp.allowed or mcp.excluded keeps this server out, so the agent would have no shell");
  }

  /// If the settings list policy paths, Gemini CLI reads those in place of the user's folder of policies.
  void check_policy_is_read(const std::filesystem::path& file, const Words& paths) const {
    const auto leads_to_ours = [&](const std::string& path) {
      return (std::filesystem::path(base::expand_home(path)) / own_policy().filename()).lexically_normal() ==
             own_policy().lexically_normal();
    };
    if (!paths.empty() && std::ranges::none_of(paths, leads_to_ours))
      throw FileError(file, "add " + own_policy().parent_path().string() +
                                " to policyPaths, since --replace writes there");
  }

  /// The setting `tools.exclude` does the same, but Gemini CLI 0.72 warns at each start that it is
  /// deprecated.
  [[nodiscard]] std::vector<Setting> switches() const override {
    return {{own_policy(),
             {"rule"},
             R"([{ toolName = "run_shell_command", decision = "deny", priority = 999 }])"}};
  }

  [[nodiscard]] std::filesystem::path own_policy() const { return folder_ / "policies/shell-registry.toml"; }

  std::filesystem::path folder_;
};

}  // namespace

std::shared_ptr<const Replacement> replacement_in_gemini(const std::filesystem::path& folder) {
  return std::make_shared<GeminiReplacement>(folder);
}

}  // namespace server::setup
