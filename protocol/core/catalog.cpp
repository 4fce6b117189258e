#include "protocol/core/catalog.hpp"

#include <nlohmann/json.hpp>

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

Json initialize_result(const Service& service, Revision revision) {
  Json result = introduction(service);
  result["protocolVersion"] = name_of(revision);
  result["serverInfo"] = server_info(service);
  return result;
}

Json discover_result(const Service& service) {
  Json result = introduction(service);
  result["supportedVersions"] = supported_versions();
  if (service.offers_tasks) result["capabilities"]["extensions"][tasks_extension] = Json::object();
  return with_cache_hints(std::move(result), Revision::v2026_07_28);
}

Json tools_list(const Service& service, Revision revision) {
  Json tools = Json::array();
  for (const auto& tool : service.tools) tools.push_back(tool_entry(tool, revision));
  return with_cache_hints({{"tools", std::move(tools)}}, revision);
}

Json resource_templates_list(const Service& service, Revision revision) {
  Json templates = Json::array();
  for (const auto& resource : service.resources) {
    templates.push_back({{"uriTemplate", resource.uri},
                         {"name", resource.name},
                         {"description", resource.description},
                         {"mimeType", "text/plain"}});
  }
  return with_cache_hints({{"resourceTemplates", std::move(templates)}}, revision);
}

Json resources_list(const Service& /*service*/, Revision revision) {
  return with_cache_hints({{"resources", Json::array()}}, revision);
}

Json prompts_list(const Service& /*service*/, Revision revision) {
  return with_cache_hints({{"prompts", Json::array()}}, revision);
}

Json with_cache_hints(Json&& result, Revision revision) {
  if (is_modern(revision)) {
    result["ttlMs"] = 0;
    result["cacheScope"] = "private";
  }
  return std::move(result);
}

}  // namespace mcp
