#pragma once

#include <functional>
#include <thread>

namespace base {

/// A thread that takes none of the process's signals. Throws std::system_error.
std::thread start_thread(std::function<void()> work);

}  // namespace base
