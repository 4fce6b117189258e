#include "server/setup/replace/plugin_files.hpp"

#include <algorithm>
#include <string_view>

#include "base/strings.hpp"
#include "server/options/table.hpp"
#include "server/setup/arguments.hpp"
#include "server/setup/replace/guards.hpp"
#include "server/setup/replace/undo.hpp"

namespace server::setup {
namespace {

struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};

// A constant, so that a server which only serves never reads or copies these texts.
constexpr EmbeddedFile embedded_plugin[] = {
#include "plugin_files.inc"
};

constexpr const char* plugin_manifest = "claude-code/.claude-plugin/plugin.json";
constexpr const char* plugin_hooks = "claude-code/hooks";
constexpr const char* plugin_guards = "claude-code/hooks/server-guards.js";

/// The guards among these options. A command would escape them if it fell back to Claude Code's own shell.
Words guards_among(const Words& args, const Value& variables) {
  Options unused;
  Words guards;
  for (const Option& option : option_table(unused)) {
    if (option.scope != Scope::must_match || base::among(option.name, "redact no-redact allow")) continue;
    if (option_in(args, variables, option.name).value_or("never") != "never")
      guards.push_back("--" + option.name);
  }
  return guards;
}

}  // namespace

PluginFiles::PluginFiles(const Server& server) {
  for (const auto& [path, text] : embedded_plugin) files_.emplace(path, text);
  Value manifest = Value::parse(files_.at(plugin_manifest));
  Value& shells = manifest.at("mcpServers").at("shells");
  const Words own_args = strings_in(shells.at("args"));

  // The plugin reads full results, and waits for a long command in several short calls.
  Words unfit = option_names(own_args);
  unfit.insert(unfit.end(), {"brief", "on-timeout"});
  Words args = server.entry.args;
  Value fields = server.other_fields;
  for (const auto& name : unfit) {
    if (option_in(args, value_at(fields, {"env"}), name)) left_out_.push_back("--" + name);
    args = without_option(args, name);
    if (value_at(fields, {"env"}).is_object()) fields["env"].erase(variable_of_option(name));
  }
  args.insert(args.begin(), own_args.begin(), own_args.end());
  shells.update(fields, true);
  shells["command"] = server.entry.command;
  shells["args"] = args;
  const Words guards = guards_among(args, value_at(fields, {"env"}));
  files_.at(plugin_guards) =
      base::replace_all(files_.at(plugin_guards), "= [];", "= " + literal(guards) + ";");

  std::string all = manifest.dump();
  for (const auto& [path, text] : files_) all.append(path).append(text);
  version_ = SHELL_REGISTRY_VERSION "+" + fingerprint(all);
  manifest["version"] = version_;
  files_[plugin_manifest] = manifest.dump(2) + "\n";
}

bool PluginFiles::are_in(const std::filesystem::path& folder) const {
  return std::ranges::all_of(
      files_, [&](const auto& file) { return read_config(folder / file.first) == file.second; });
}

void PluginFiles::write_to(const std::filesystem::path& folder) const {
  for (const auto& [path, text] : files_) {
    if (read_config(folder / path) != text) write_config(folder / path, text);
  }
  for (const auto& file : files_in(folder / plugin_hooks)) {
    if (!files_.contains(plugin_hooks / file.filename())) about_file(file, [&] { remove_all(file); });
  }
}

}  // namespace server::setup
