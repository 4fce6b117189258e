#pragma once

// An argument that has no effect gets a note, since the model would otherwise count on it.

#include <string_view>

#include "server/render/notes.hpp"
#include "shell_registry/requests.hpp"

namespace server {

Notes ignored_arguments(const shell_registry::ExecuteRequest& request);
Notes ignored_arguments(const shell_registry::ReadRequest& request);

/// "NAME was ignored: REASON."
std::string ignored_note(std::string_view name, std::string_view reason);

}  // namespace server
