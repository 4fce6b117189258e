#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/render/shells.hpp"
#include "server/tools/service.hpp"
#include "server/tools/tool_support.hpp"
#include "server/workspace/git.hpp"
#include "server/workspace/manifests.hpp"

namespace server {
namespace {

std::string context_schema() {
  return R"({"type": "object", "required": ["cwd", "workspaceFolders", "projects", "shells"], "properties": {
    "cwd": {"type": "string"},
    "workspaceFolders": {"type": "array", "items": {"type": "string"}},
    "projects": {"type": "array", "items": {"type": "object", "properties": {
      "manifest": {"type": "string"}, "folder": {"type": "string"}, "name": {"type": "string"},
      "version": {"type": "string"}, "error": {"type": "string"}}}},
    "git": {"type": "object", "properties": {"branch": {"type": "string"}, "detachedAt": {"type": "string"}}},
    "shellTypes": {"type": "array", "items": {"type": "string"}},)" +
         shells_properties() + "}}";
}

/// Adds a value from a project's file to the result's text and fields. It is clipped, since a file can hold
/// anything.
void add_detail(const char* key, const std::optional<std::string>& value, std::string& text,
                mcp::Json& fields) {
  if (!value) return;
  const auto shortened = base::clip(*value, 500);
  text += std::string(" | ") + key + " " + base::visible(shortened);
  fields[key] = shortened;
}

void add_folder(const std::filesystem::path& folder, std::string& text, mcp::Json& fields) {
  text += "\nWorkspace folder: " + base::visible(folder.string());
  fields["workspaceFolders"].push_back(folder.string());
  for (const auto& project : find_projects(folder)) {
    const auto manifest = project.manifest.filename().string();
    text += "\n- " + manifest;
    mcp::Json entry{{"manifest", manifest}, {"folder", folder.string()}};
    add_detail("name", project.name, text, entry);
    add_detail("version", project.version, text, entry);
    add_detail("error", project.error, text, entry);
    fields["projects"].push_back(std::move(entry));
  }
}

void describe_workspace(const Context& context, NoArguments /*none*/, const mcp::ToolCall& call) {
  const auto& first = context.workspace.folders().front();
  std::string text = "New shells start in " + base::visible(first.string());
  mcp::Json fields{{"cwd", first.string()}, {"projects", mcp::Json::array()}};
  for (const auto& folder : context.workspace.folders()) add_folder(folder, text, fields);
  if (const auto head = find_git_head(first)) {
    text += "\nGit repository";
    mcp::Json& git = fields["git"] = mcp::Json::object();
    add_detail("branch", head->branch, text, git);
    add_detail("detachedAt", head->detached_at, text, git);
  }
  const auto types = context.registry.available_shells();
  text += "\nShell types: " + base::join(types);
  fields["shellTypes"] = types;
  Reply reply{std::move(text), std::move(fields)};
  add_shells(reply, context.registry.list(), context.registry.config().max_shells);
  context.reply(call, std::move(reply));
}

}  // namespace

mcp::Tool get_workspace_context(const Context& context) {
  return mcp::bind_tool<NoArguments>(
      {.name = "get_workspace_context",
       .title = "Describe the workspace",
       .description = "Get the workspace folders, projects, git branch and shells.",
       .annotations = {.read_only = true, .destructive = false, .idempotent = true, .open_world = false},
       .output_schema = context_schema()},
      {}, in_conversation(context, describe_workspace));
}

}  // namespace server
