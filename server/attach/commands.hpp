#pragma once

// The commands for the person at the keyboard. Each returns its exit status, or throws std::runtime_error.

#include "server/options/options.hpp"

namespace server::attach {

int list_shells();
int attach_to_shell(const Attach& request);

}  // namespace server::attach
