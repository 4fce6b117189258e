#pragma once

// Descriptors that travel with the bytes on a Unix socket. Neither function waits, and both return what
// sendmsg and recvmsg do.

#include <span>
#include <string_view>
#include <vector>

#include <sys/types.h>

#include "base/posix/descriptor.hpp"

namespace base {

/// Sends copies of up to three. Safe between fork and exec.
ssize_t send_with_descriptors(int socket, std::string_view bytes, std::span<const int> descriptors);
/// `descriptors` is replaced if any have come. The kernel leaves out those that this process has no room for.
ssize_t receive_with_descriptors(int socket, std::span<char> bytes, std::vector<Descriptor>& descriptors);

}  // namespace base
