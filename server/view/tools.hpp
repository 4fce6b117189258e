#pragma once

#include "protocol/service.hpp"
#include "server/view/live_view.hpp"

namespace server::view {

/// Adds show_terminal, its page and the tools that the page calls.
void offer(LiveView& view, mcp::Service& service);

}  // namespace server::view
