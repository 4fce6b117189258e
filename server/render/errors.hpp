#pragma once

#include <string>

#include "shell_registry/errors.hpp"

namespace server {

/// What went wrong and what to call next, in words for a model.
std::string explain(const shell_registry::Error& error);
/// Only the cause, as a phrase, without the advice to call tools.
std::string cause_of(const shell_registry::error::NoIntegration& e);

}  // namespace server
