#pragma once

#include "server/options/options.hpp"

namespace server::session {

/// `shell-registry stop`. Returns once nothing is left of the session. Throws std::runtime_error.
void stop_session(const Stop& request);

}  // namespace server::session
