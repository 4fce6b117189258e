#include "protocol/core/catalog.hpp"

#include <nlohmann/json.hpp>

namespace mcp {
namespace {

Json introduction(const Service& service) {
  return {{"capabilities", {{"tools", Json::object()}, {"resources", Json::object()}}},
          {"instructions", service.instructions}};
}

Json tool_entry(const Tool& tool, Revision revision) {
  Json entry{{"name", tool.name}, {"description", tool.description}};
  entry["inputSchema"] = input_schema(tool.parameters);
  if (revision >= Revision::v2025_03_26) {
    entry["annotations"] = {{"readOnlyHint", tool.annotations.read_only},
                            {"destructiveHint", tool.annotations.destructive},
                            {"idempotentHint", tool.annotations.idempotent},
                            {"openWorldHint", tool.annotations.open_world}};
  }
  if (revision >= Revision::v2025_06_18) {
    entry["title"] = tool.title;
    entry["outputSchema"] = parse_json(tool.output_schema);
  }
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
  return with_cache_hints(std::move(result), Revision::v2026_07_28);
}

Json list_result(const Service& service, std::string_view method, Revision revision) {
  Json result;
  if (method == "tools/list") {
    Json& tools = result["tools"] = Json::array();
    for (const auto& tool : service.tools) tools.push_back(tool_entry(tool, revision));
  } else if (method == "resources/templates/list") {
    Json& templates = result["resourceTemplates"] = Json::array();
    for (const auto& resource : service.resources) {
      templates.push_back({{"uriTemplate", resource.uri},
                           {"name", resource.name},
                           {"description", resource.description},
                           {"mimeType", "text/plain"}});
    }
  } else if (method == "resources/list" || method == "prompts/list") {
    // Some clients list prompts although we offer none, and take an error for a failed start.
    result[method.substr(0, method.find('/'))] = Json::array();
  } else {
    return nullptr;
  }
  return with_cache_hints(std::move(result), revision);
}

Json with_cache_hints(Json&& result, Revision revision) {
  if (is_modern(revision)) {
    result["ttlMs"] = 0;
    result["cacheScope"] = "private";
  }
  return std::move(result);
}

}  // namespace mcp
