#pragma once

#include <string>

#include "server/attach/listing.hpp"

namespace server::attach {

/// Follows one shell on the person's terminal. Returns why it stopped, with the terminal restored. Throws
/// std::runtime_error.
std::string view(ListedShell shell, bool read_only);

}  // namespace server::attach
