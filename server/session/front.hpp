#pragma once

#include "server/options/options.hpp"

namespace server::session {

/// Joins the session, which it starts if need be, and hands it this process's stdin and stdout. Returns when
/// the client has finished or the session has been stopped. Throws std::runtime_error.
void run_front(const Options& options, void (*on_joined)());

}  // namespace server::session
