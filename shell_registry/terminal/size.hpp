#pragma once

namespace shell_registry {

struct Size {
  int cols = 200;
  int rows = 50;
};

/// The largest terminal. A screen takes 48 bytes a cell.
inline constexpr Size max_terminal_size{.cols = 1000, .rows = 500};
/// The largest that an MCP client is offered: its screen must fit in one reply, twice, beside the output.
inline constexpr Size max_offered_size{.cols = 500, .rows = 200};

}  // namespace shell_registry
