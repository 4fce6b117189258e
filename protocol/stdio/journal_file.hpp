#pragma once

#include <memory>

#include "protocol/core/journal.hpp"

namespace mcp {

/// The descriptor stays the caller's, and may be closed. Throws std::system_error, as it always does on
/// Windows.
std::shared_ptr<Journal> map_journal(int file);

}  // namespace mcp
