#pragma once

#include "base/posix/descriptor.hpp"

namespace mcp {

/// A file in memory that holds an empty journal. Throws std::system_error.
base::Descriptor make_journal_file();

}  // namespace mcp
