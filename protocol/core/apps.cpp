#include "protocol/core/apps.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace mcp {
namespace {

constexpr const char* apps_extension = "io.modelcontextprotocol/ui";
constexpr const char* app_mime_type = "text/html;profile=mcp-app";

/// It has no `csp`, so the host lets the page reach no network.
Json app_resource(const App& app) {
  Json resource{{"uri", app.uri}, {"mimeType", app_mime_type}};
  resource["_meta"]["ui"]["prefersBorder"] = true;
  return resource;
}

}  // namespace

bool declares_apps(const Json& capabilities) {
  const Json& types = member(member(member(capabilities, "extensions"), apps_extension), "mimeTypes");
  return types.is_array() &&
         std::ranges::any_of(types, [](const Json& type) { return type == app_mime_type; });
}

void declare_apps(Json& capabilities) {
  capabilities["extensions"][apps_extension] = Json::object();
}

const App* app_for(const Service& service, const ClientProfile& client) {
  return service.app && client.shows_apps ? &*service.app : nullptr;
}

bool is_offered(const Tool& tool, const ClientProfile& client) {
  return tool.app_role == AppRole::none || client.shows_apps;
}

Json app_meta(const App& app, AppRole role) {
  Json meta;
  if (role == AppRole::opens) {
    meta["resourceUri"] = app.uri;
    meta["entrypoints"].push_back({{"type", "thread"}});
  } else {
    meta["visibility"].push_back(role == AppRole::serves ? "app" : "model");
  }
  return meta;
}

Json app_entry(const App& app) {
  Json entry = app_resource(app);
  entry["name"] = app.name;
  entry["description"] = app.description;
  return entry;
}

Json app_contents(const App& app) {
  Json result;
  result["contents"].emplace_back(app_resource(app))["text"] = app.html;
  return result;
}

}  // namespace mcp
