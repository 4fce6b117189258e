#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shell_registry/network/address.hpp"
#include "shell_registry/network/host_rules.hpp"

namespace shell_registry::network {

/// The addresses in `found` that may be dialled, in order. One that is private, or is among this machine's
/// `own`, needs a rule that names it and the port without a wildcard.
std::vector<Address> dialable(std::span<const Address> found, std::uint16_t port, const HostRules& rules,
                              std::span<const Address> own);

/// At most `max_addresses`, with IPv4 and IPv6 taking turns, so that a family without a route delays the
/// other only once (RFC 8305).
std::vector<Address> in_dialling_order(std::vector<Address> addresses);

}  // namespace shell_registry::network
