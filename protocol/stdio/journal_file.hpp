#pragma once

#include <memory>

#include "base/posix/descriptor.hpp"
#include "protocol/core/journal.hpp"

namespace mcp {

/// A file in memory that holds an empty journal. Both functions throw std::system_error.
base::Descriptor make_journal_file();
/// The descriptor stays the caller's, and may be closed.
std::shared_ptr<Journal> map_journal(int file);

}  // namespace mcp
