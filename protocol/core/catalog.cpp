#include "protocol/core/catalog.hpp"

#include <nlohmann/json.hpp>

#include "protocol/core/apps.hpp"
#include "protocol/core/tasks.hpp"

namespace mcp {
namespace {

Json introduction(const Service& service) {
  Json capabilities{{"tools", Json::object()}, {"resources", Json::object()}};
  for (const std::string& name : service.experimental) capabilities["experimental"][name] = Json::object();
  return {{"capabilities", std::move(capabilities)}, {"instructions", service.instructions}};
}

Json tool_entry(const Tool& tool, Revision revision) {
  Json entry{{"name", tool.name}, {"description", tool.description}};
  entry["inputSchema"] = input_schema(tool.parameters);
  if (revision >= Revision::v2025_03_26) {
    entry["annotations"] = {{"readOnlyHint", tool.annotations.read_only},
                            {"openWorldHint", tool.annotations.open_world}};
    // These two mean nothing for a tool that only reads, and the second is false by default.
    if (!tool.annotations.read_only) entry["annotations"]["destructiveHint"] = tool.annotations.destructive;
    if (tool.annotations.idempotent && !tool.annotations.read_only)
      entry["annotations"]["idempotentHint"] = true;
  }
  if (revision >= Revision::v2025_06_18) {
    entry["title"] = tool.title;
    if (!tool.output_schema.empty()) entry["outputSchema"] = parse_json(tool.output_schema);
  }
  if (!tool.meta.empty()) entry["_meta"] = parse_json(tool.meta);
  return entry;
}

}  // namespace

Json supported_versions() {
  return std::vector(revision_names.rbegin(), revision_names.rend());
}

Json server_info(const Service& service) {
  return {{"name", service.name}, {"version", service.version}};
}

Json initialize_result(const Service& service, const ClientProfile& client) {
  Json result = introduction(service);
  if (app_for(service, client)) declare_apps(result["capabilities"]);
  result["protocolVersion"] = name_of(client.revision);
  result["serverInfo"] = server_info(service);
  return result;
}

Json discover_result(const Service& service) {
  Json result = introduction(service);
  result["supportedVersions"] = supported_versions();
  if (service.offers_tasks) result["capabilities"]["extensions"][tasks_extension] = Json::object();
  if (service.app) declare_apps(result["capabilities"]);
  return with_cache_hints(std::move(result), Revision::v2026_07_28);
}

Json tools_list(const Service& service, const ClientProfile& client) {
  Json tools = Json::array();
  for (const auto& tool : service.tools) {
    if (!is_offered(tool, client)) continue;
    Json& entry = tools.emplace_back(tool_entry(tool, client.revision));
    if (const App* app = app_for(service, client)) entry["_meta"]["ui"] = app_meta(*app, tool.app_role);
  }
  return with_cache_hints({{"tools", std::move(tools)}}, client.revision);
}

Json resource_templates_list(const Service& service, const ClientProfile& client) {
  Json templates = Json::array();
  for (const auto& resource : service.resources) {
    templates.push_back({{"uriTemplate", resource.uri},
                         {"name", resource.name},
                         {"description", resource.description},
                         {"mimeType", "text/plain"}});
  }
  return with_cache_hints({{"resourceTemplates", std::move(templates)}}, client.revision);
}

Json resources_list(const Service& service, const ClientProfile& client) {
  Json resources = Json::array();
  if (const App* app = app_for(service, client)) resources.push_back(app_entry(*app));
  return with_cache_hints({{"resources", std::move(resources)}}, client.revision);
}

Json prompts_list(const Service& /*service*/, const ClientProfile& client) {
  return with_cache_hints({{"prompts", Json::array()}}, client.revision);
}

Json with_cache_hints(Json&& result, Revision revision) {
  if (is_modern(revision)) {
    result["ttlMs"] = 0;
    result["cacheScope"] = "private";
  }
  return std::move(result);
}

}  // namespace mcp
