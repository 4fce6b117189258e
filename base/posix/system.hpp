#pragma once

// Plumbing that each system does in its own way. base/linux/ and base/darwin/ implement it. Every descriptor
// that is made here closes on exec.

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include <sys/socket.h>
#include <sys/types.h>

#include "base/posix/descriptor.hpp"

namespace base {

enum class Blocking { yes, no };

// These throw std::system_error.

/// The end for reading, and the end for writing.
std::array<Descriptor, 2> open_pipe(Blocking blocking, const std::string& doing);
/// Unix stream sockets.
std::array<Descriptor, 2> open_socket_pair(Blocking blocking, const std::string& doing);
/// A Unix stream socket that does not block.
Descriptor open_socket(const std::string& doing);
/// An empty file that has no name, for sharing memory.
Descriptor open_unnamed_file(const char* label, const std::string& doing);
/// A descriptor for the `*at` calls. A link is refused.
Descriptor open_folder_handle(const std::string& path);
/// Becomes readable when one of these signals comes. The caller blocks them.
Descriptor open_signal_queue(std::span<const int> signals);
/// Waits for the next signal in such a queue.
int take_signal(const Descriptor& queue);

// These neither block nor raise SIGPIPE, and report failures in `errno`.

/// The new socket does not block.
Descriptor accept_peer(int listener);
ssize_t send_message(int socket, const msghdr& message);
ssize_t receive_message(int socket, msghdr& message);

std::optional<uid_t> peer_user(int socket);
/// How much of what was written to a pipe or socket is still in it, if the system says.
std::optional<std::size_t> unread_in_pipe(int writing_end);
std::optional<std::size_t> unread_in_socket(int socket);
/// A path that leads to the open file, and into it if it is a folder. That takes Linux's /proc.
std::optional<std::string> path_through(int descriptor);

enum class Closing { now, on_exec };
/// Closes every descriptor from `first` on, if the system has one call for that. See `close_from`.
bool try_close_range(int first, Closing closing);

/// This process's variables as "NAME=VALUE", up to a null pointer.
char** environment_entries();
/// Differs from one start of the machine to the next. Empty if the system does not say.
std::string boot_id();
/// Changes the name that `ps` shows, where the system allows that.
void name_this_process(const char* name);
/// Has the allocator give its free memory back, unless it does that unasked.
void release_free_memory();

}  // namespace base
