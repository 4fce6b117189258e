#pragma once

#include <string>

namespace server::setup {

/// Whether an entry's command is this product: this executable, another version of it, or the place that one
/// has been moved from. Nothing is run to find out.
bool is_own_program(const std::string& command);

}  // namespace server::setup
