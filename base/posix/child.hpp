#pragma once

// Work that a forked child has to do, because it changes the process for good.

#include <functional>
#include <string>

#include "base/posix/descriptor.hpp"

namespace base {

/// Forks, and waits while the child runs `work`, which may make only async-signal-safe calls. If that returns
/// false, this throws std::system_error with the child's `errno`.
void run_in_child(const std::string& doing, const std::function<bool()>& work);

/// Sends a copy of `descriptor` over a Unix socket. Safe between fork and exec.
[[nodiscard]] bool send_to_parent(const Descriptor& socket, const Descriptor& descriptor);
/// Takes the descriptor that has been sent, without waiting. Throws std::system_error.
Descriptor receive_from_child(const Descriptor& socket);

}  // namespace base
