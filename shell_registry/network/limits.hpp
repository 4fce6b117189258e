#pragma once

#include <chrono>
#include <cstddef>

namespace shell_registry::network {

/// The limits of one `Proxy` or `PortForward`.
struct Limits {
  using Duration = std::chrono::milliseconds;

  /// How many connections are served at once.
  std::size_t connections = 256;
  /// How many more a proxy accepts, only to tell them that there are too many. Others wait to be accepted.
  std::size_t excess_connections = 32;
  /// Different names being resolved at once, each on a thread.
  std::size_t lookups = 64;

  /// For a client to say where it wants to go, and again for it to hang up after a refusal.
  Duration handshake = std::chrono::seconds(30);
  /// For the answer to `ask`.
  Duration answer = std::chrono::seconds(120);
  Duration lookup = std::chrono::seconds(30);
  /// For one of a host's addresses to accept, and again for an upstream proxy to open a tunnel.
  Duration dial = std::chrono::seconds(30);
  /// How long one address is tried alone before the next is tried too (RFC 8305).
  Duration head_start = std::chrono::milliseconds(250);
  /// How long a connection may be silent once one side has finished. Until then it may be so for ever.
  Duration half_closed = std::chrono::minutes(10);
  /// How long to wait before accepting again, after running out of descriptors.
  Duration accept_pause = std::chrono::milliseconds(250);
};

/// The longest head of an HTTP message, and the longest line around a body's chunks.
inline constexpr std::size_t max_head_bytes = std::size_t{64} * 1024;
/// How many of a name's addresses are tried.
inline constexpr std::size_t max_addresses = 8;

}  // namespace shell_registry::network
