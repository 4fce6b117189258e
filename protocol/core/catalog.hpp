#pragma once

// The results that describe a service, each with only what its revision knows.

#include "protocol/core/request.hpp"
#include "protocol/jsonrpc.hpp"
#include "protocol/service.hpp"

namespace mcp {

/// Newest first.
Json supported_versions();
Json server_info(const Service& service);
Json initialize_result(const Service& service, const ClientProfile& client);
Json discover_result(const Service& service);
Json tools_list(const Service& service, const ClientProfile& client);
Json resource_templates_list(const Service& service, const ClientProfile& client);
Json resources_list(const Service& service, const ClientProfile& client);
/// Some clients list prompts although we offer none, and take an error for a failed start.
Json prompts_list(const Service& service, const ClientProfile& client);
Json with_cache_hints(Json&& result, Revision revision);

}  // namespace mcp
