#pragma once

// Work that a forked child has to do, because it changes the process for good.

#include <functional>
#include <string>

namespace base {

/// Forks, and waits while the child runs `work`, which may make only async-signal-safe calls. If that returns
/// false, this throws std::system_error with the child's `errno`.
void run_in_child(const std::string& doing, const std::function<bool()>& work);

}  // namespace base
