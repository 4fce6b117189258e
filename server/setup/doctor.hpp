#pragma once

#include "server/options/options.hpp"

namespace server::setup {

/// `shell-registry doctor`. Prints a line for each check, and returns the exit status.
int run_doctor(const Doctor& request);

}  // namespace server::setup
