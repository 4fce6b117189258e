#pragma once

// The extension MCP Apps: who is offered the service's page, and how it and its tools are described.

#include "protocol/core/request.hpp"
#include "protocol/service.hpp"

namespace mcp {

/// Whether a client's capabilities say that it shows pages.
bool declares_apps(const Json& capabilities);
/// Adds the extension to the server's capabilities.
void declare_apps(Json& capabilities);

/// The service's App. Null if it has none, or the client does not show Apps.
const App* app_for(const Service& service, const ClientProfile& client);
/// Whether the client gets this tool. One that does not know the extension would show the page's own tools to
/// the model, so it gets none of them.
bool is_offered(const Tool& tool, const ClientProfile& client);

/// A tool's `_meta.ui`.
Json app_meta(const App& app, AppRole role);
/// The page's entry in resources/list.
Json app_entry(const App& app);
/// The result of resources/read.
Json app_contents(const App& app);

}  // namespace mcp
