#pragma once

// Bytes on a Unix socket, and the descriptors that travel with them. Sending and receiving don't wait, and
// return what sendmsg and recvmsg do.

#include <chrono>
#include <span>
#include <string_view>
#include <vector>

#include <sys/types.h>

#include "base/posix/descriptor.hpp"

namespace base {

/// Takes up to three descriptors, and raises no SIGPIPE. Safe between fork and exec.
ssize_t send_now(int socket, std::string_view bytes, std::span<const int> descriptors = {});
/// `descriptors` is replaced if any have come. The kernel leaves out those that this process has no room for.
ssize_t receive_now(int socket, std::span<char> bytes, std::vector<Descriptor>& descriptors);

/// Waits until there is something to read, or the other end has closed. False if `deadline` comes first.
[[nodiscard]] bool await_readable(int socket, std::chrono::steady_clock::time_point deadline);

}  // namespace base
