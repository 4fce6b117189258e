#pragma once

#include <string>

#include "shell_registry/network/target.hpp"

namespace shell_registry::network {

/// Why the proxy did not connect a client. Over HTTP, the first three causes are status 403, the last is 503,
/// and the others are 502.
struct Refusal {
  enum class Cause {
    /// No rule allows it, and `ask` is empty or said no.
    not_listed,
    /// No rule allows it, and `ask` did not answer in time.
    not_answered,
    /// It is allowed, but all its addresses are private or this machine's own. `detail` is the rule that
    /// would open the first of them.
    private_address,
    not_resolved,
    /// `detail` is the system's reason, such as "Connection refused".
    unreachable,
    /// The user's own proxy can't be used, can't be reached or said no. `detail` is a clause that says which,
    /// names the variable, and has no credentials.
    upstream_failed,
    /// Too many connections are open, or too many names are being looked up.
    too_many_connections,
  };

  Target target;
  Cause cause = Cause::not_listed;
  std::string detail;

  bool operator==(const Refusal&) const = default;
};

}  // namespace shell_registry::network
