#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shell_registry::network {

/// Where a command wants to connect.
struct Target {
  /// As `normal_host` returns it, so that each host has one spelling.
  std::string host;
  std::uint16_t port = 0;

  /// From `host:port`, with an IPv6 address in brackets. The port may be left out if there is a default.
  static std::optional<Target> parse(std::string_view text, std::optional<std::uint16_t> default_port = {});

  /// `host:port`, with an IPv6 address in brackets. Given to --allow-host, this text allows the target.
  [[nodiscard]] std::string text() const;

  auto operator<=>(const Target&) const = default;
};

/// A name in lower case and without a final dot, or an address in its shortest form and without brackets.
/// Nothing for anything else, such as non-ASCII names, or `127.1` and `0x7f000001`, which resolvers take for
/// addresses.
std::optional<std::string> normal_host(std::string_view text);

}  // namespace shell_registry::network
