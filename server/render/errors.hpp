#pragma once

#include <string>

#include "shell_registry/errors.hpp"

namespace server {

/// What went wrong and what to call next, in words for a model.
std::string explain(const shell_registry::Error& error);

}  // namespace server
