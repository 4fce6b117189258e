#include <algorithm>

#include "base/strings.hpp"
#include "server/setup/arguments.hpp"
#include "server/setup/replace/guards.hpp"
#include "server/setup/replace/switched_off.hpp"

namespace server::setup {
namespace {

/// Whether a rules file, which is Starlark, has the string "forbidden" or "prompt" other than as a word of a
/// pattern. So a decision counts however it reaches its rule.
bool restricts_commands(std::string_view rules) {
  std::string open_brackets;
  for (std::size_t at = 0; at < rules.size(); ++at) {
    const char byte = rules[at];
    if (byte == '#') {
      at = std::min(rules.find('\n', at), rules.size());
    } else if (byte == '"' || byte == '\'') {
      const std::string triple(3, byte);
      const auto quote = rules.substr(at, rules.substr(at).starts_with(triple) ? 3 : 1);
      const auto start = at += quote.size();
      while (at < rules.size() && !rules.substr(at).starts_with(quote)) at += rules[at] == '\\' ? 2 : 1;
      const auto text = rules.substr(start, at - start);
      if ((text == "forbidden" || text == "prompt") && !open_brackets.ends_with('[')) return true;
      at += quote.size() - 1;
    } else if (byte == '[' || byte == '(') {
      open_brackets += byte;
    } else if ((byte == ']' || byte == ')') && !open_brackets.empty()) {
      open_brackets.pop_back();
    }
  }
  return false;
}

/// A file's settings, and those of each profile in it.
std::vector<Value> with_profiles(const Value& settings) {
  std::vector<Value> all{settings};
  for (const Value& profile : value_at(settings, {"profiles"})) all.push_back(profile);
  return all;
}

class CodexReplacement final : public SwitchedOff {
 public:
  explicit CodexReplacement(Place config)
      : SwitchedOff(Undo("codex", config.file.parent_path()), config.file), config_(std::move(config)) {}

  [[nodiscard]] Words costs() const override {
    return {
        "Codex's sandbox still holds, but command rules and hooks that you add later won't see these "
        "commands.",
        "Shells keep their state, so an earlier command can change what a later one does.",
        "Tokens in your environment don't reach commands unless you add their names to env_vars."};
  }

 private:
  /// The folders whose settings Codex layers over one another.
  [[nodiscard]] std::vector<std::filesystem::path> folders() const {
    std::vector<std::filesystem::path> all{config_.file.parent_path(), "/etc/codex",
                                           std::filesystem::current_path() / ".codex"};
    const Value projects = read_settings(config_.file, {"projects"});
    for (const auto& project : keys_of(projects)) {
      if (value_at(projects, {project, "trust_level"}) == "trusted")
        all.push_back(std::filesystem::path(project) / ".codex");
    }
    return all;
  }

  void check_guards(const Server& server) const override {
    for (const auto& folder : folders()) {
      for (const auto& file : files_in(folder / "rules", ".rules")) {
        if (restricts_commands(read_config(file)))
          throw lost_guard(file, "its rule that forbids a command or prompts for it");
      }
      const auto requirements = folder / "requirements.toml";
      if (!read_settings(requirements, {"rules"}).empty())
        throw lost_guard(requirements, "its command rules", "Ask your administrator");
      const auto hooks = folder / "hooks.json";
      refuse_hooks_on("bash", read_settings(hooks, {"hooks", "PreToolUse"}), hooks);
      // A profile is NAME.config.toml.
      for (const auto& file : files_in(folder, "config.toml")) {
        for (const Value& settings : with_profiles(read_settings(file))) {
          refuse_hooks_on("bash", value_at(settings, {"hooks", "PreToolUse"}), file);
          if (value_at(settings, {"approval_policy"}) == "untrusted" &&
              option_in(server.entry.args, value_at(server.other_fields, {"env"}), "confirm") != "always") {
            throw lost_guard(file, "approval_policy = \"untrusted\"",
                             "To have the server ask instead, add: -- --confirm always");
          }
        }
      }
    }
  }

  [[nodiscard]] std::vector<Setting> switches() const override {
    return {{config_.file, {"features", "shell_tool"}, "false"}};
  }

  /// The approval holds under every profile and in every project, so each of them must confine us.
  [[nodiscard]] std::optional<Approval> approval() const override {
    bool confined = true;
    const auto require = [&](const Value& chosen, std::string_view confining) {
      confined &=
          chosen.is_null() || (chosen.is_string() && base::among(chosen.get<std::string>(), confining));
    };
    for (const auto& folder : folders()) {
      for (const auto& file : files_in(folder, "config.toml")) {
        for (const Value& settings : with_profiles(read_settings(file))) {
          require(value_at(settings, {"sandbox_mode"}), "read-only workspace-write");
          require(value_at(settings, {"default_permissions"}), ":read-only :workspace");
        }
      }
    }
    return Approval{
        {config_.file, config_.format->in_entry({"default_tools_approval_mode"}), literal("approve")},
        confined};
  }

  Place config_;
};

}  // namespace

std::shared_ptr<const Replacement> replacement_in_codex(const Place& config) {
  return std::make_shared<CodexReplacement>(config);
}

}  // namespace server::setup
