#include <algorithm>

#include "base/strings.hpp"
#include "server/setup/replace/guards.hpp"
#include "server/setup/replace/switched_off.hpp"

namespace server::setup {
namespace {

const std::string our_opencode_tool = entry_name + "_execute_shell_command";

/// What a `permission` setting says of a tool: an action, or actions by pattern. The last rule that matches
/// wins.
Value permission_for(const Value& permission, const std::string& tool) {
  if (permission.is_string()) return permission;
  Value last;
  for (const auto& pattern : keys_of(permission)) {
    if (matches_any({pattern}, tool)) last = permission[pattern];
  }
  return last;
}

bool allows_everything(const Value& rules) {
  return std::all_of(rules.begin(), rules.end(), [](const Value& action) { return action == "allow"; });
}

/// Whether the front matter of an agent's Markdown file says anything of `bash` but that it is allowed.
bool restricts_bash(std::string_view text) {
  text = base::without_bom(text);
  if (base::trim(base::take_until(text, '\n')) != "---") return false;
  while (!text.empty()) {
    const auto line = base::trim(base::take_until(text, '\n'));
    if (line == "---") break;
    const auto bare = base::replace_all(base::replace_all(line, "\"", ""), "'", "");
    if (bare.find("bash:") != std::string::npos && bare != "bash: allow" && bare != "bash: true") return true;
  }
  return false;
}

class OpenCodeReplacement final : public SwitchedOff {
 public:
  explicit OpenCodeReplacement(const std::vector<std::filesystem::path>& files)
      : SwitchedOff(Undo("opencode", files.front().parent_path()), files.front()), files_(files) {}

  [[nodiscard]] Words costs() const override {
    return {"OpenCode's rules for bash don't apply to these commands, if you add any later.",
            "It doesn't ask before a command, even one that leaves the project.",
            "Shells keep their state, so an earlier command can change what a later one does.",
            "Its explore agent gets no shell from us."};
  }

 private:
  void check_guards(const Server& /*server*/) const override {
    const auto project = std::filesystem::current_path();
    auto files = files_;
    for (const auto& folder : {project, project / ".opencode"})
      files.insert(files.end(), {folder / "opencode.json", folder / "opencode.jsonc"});
    for (const auto& file : files) check_settings(file, read_settings(file));

    for (const auto& folder : {files_.front().parent_path(), project / ".opencode"}) {
      for (const char* agents : {"agent", "agents"}) {
        for (const auto& file : files_in(folder / agents, ".md")) {
          if (restricts_bash(read_config(file))) throw lost_guard(file, "this agent's rule for bash");
        }
      }
    }
    const Setting first = switches().front();
    const Value switched = format_of(first.file).get(first.edited_text(), {"permission"});
    if (switched.contains("bash") && permission_for(switched, "bash") != "deny")
      throw FileError(first.file, "a later rule in permission would override \"bash\", so put \"bash\" last");
  }

  void check_settings(const std::filesystem::path& file, const Value& settings) const {
    const Value& permission = value_at(settings, {"permission"});
    const Value ours = permission_for(permission, our_opencode_tool);
    if (ours == "deny")
      throw FileError(file, "permission denies our tools, so the agent would have no shell");
    // In the user's own files, a denial of all commands is what --replace writes.
    const bool is_global = std::ranges::find(files_, file) != files_.end();
    if (!is_global || permission_for(permission, "bash") != "deny")
      check_permission(file, "permission", permission);

    for (const auto& name : keys_of(value_at(settings, {"agent"}))) {
      const Value& agent = settings["agent"][name];
      check_permission(file, "agent." + name + ".permission", value_at(agent, {"permission"}));
      if (value_at(agent, {"tools", "bash"}) == false)
        throw lost_guard(file, "agent." + name + ".tools.bash");
    }
  }

  static void check_permission(const std::filesystem::path& file, const std::string& name,
                               const Value& permission) {
    const Value ours = permission_for(permission, our_opencode_tool);
    for (const std::string kind : {"bash", "external_directory"}) {
      const Value rules = permission_for(permission, kind);
      if (allows_everything(rules) || rules == ours || ours == "deny") continue;
      const auto guard = base::join(Words{name, kind}, ".");
      if (rules == "ask")
        throw lost_guard(file, guard,
                         "To be asked about our calls too, add \"" + entry_name + "_*\": \"ask\" there");
      throw lost_guard(file, guard);
    }
  }

  /// The file whose `permission` wins over those of the others.
  [[nodiscard]] std::filesystem::path deciding_file() const {
    const auto found = std::ranges::find_if(
        files_, [](const auto& file) { return !read_settings(file, {"permission"}).is_null(); });
    return found == files_.end() ? files_.front() : *found;
  }

  [[nodiscard]] std::vector<Setting> switches() const override {
    const auto file = deciding_file();
    const Setting off{file, {"permission", "bash"}, literal("deny")};
    const Value permission = read_settings(file, {"permission"});
    if (!permission.is_string()) return {off};
    return {{file, {"permission"}, R"({"*": )" + permission.dump() + "}"}, off};
  }

  std::vector<std::filesystem::path> files_;
};

}  // namespace

std::shared_ptr<const Replacement> replacement_in_opencode(const std::vector<std::filesystem::path>& files) {
  return std::make_shared<OpenCodeReplacement>(files);
}

}  // namespace server::setup
