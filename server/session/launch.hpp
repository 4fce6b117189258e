#pragma once

#include <string>

#include "base/posix/descriptor.hpp"
#include "server/options/options.hpp"
#include "server/session/files.hpp"

namespace server::session {

/// Starts a session's background process, and returns a socket that is connected to it. If the process can't
/// serve, it says why on that socket. The descriptor is empty if another process has the session's claim.
/// This process must have one thread, since it forks without exec. Throws std::system_error.
base::Descriptor launch_background(const SessionFiles& files, const std::string& name,
                                   const Options& options);

}  // namespace server::session
