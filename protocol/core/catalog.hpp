#pragma once

// The results that describe a service, each with only what its revision knows.

#include "protocol/core/revision.hpp"
#include "protocol/jsonrpc.hpp"
#include "protocol/service.hpp"

namespace mcp {

/// Newest first.
Json supported_versions();
Json server_info(const Service& service);
Json initialize_result(const Service& service, Revision revision);
Json discover_result(const Service& service);
/// The result of a method such as tools/list; null if `method` lists nothing.
Json list_result(const Service& service, std::string_view method, Revision revision);
Json with_cache_hints(Json&& result, Revision revision);

}  // namespace mcp
