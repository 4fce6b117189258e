#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/environment.hpp"
#include "shell_registry/network/target.hpp"

namespace shell_registry::network {

/// The user's own proxy, as one variable names it.
struct Upstream {
  std::string variable;
  /// Nothing unless the variable is the URL of an HTTP proxy.
  std::optional<Target> server;
  /// The value of Proxy-Authorization, if the URL has credentials.
  std::string authorization;
};

/// Which connections go through the user's own proxy.
class Upstreams {
 public:
  /// As in curl, a variable in lower case goes before the same in upper case.
  explicit Upstreams(const base::Environment& environment);

  /// Null if `target` is to be dialled directly.
  [[nodiscard]] const Upstream* choose(const Target& target, bool is_tunnel) const;

 private:
  std::optional<Upstream> http_;
  std::optional<Upstream> https_;
  /// The entries of no_proxy.
  std::vector<std::string> exceptions_;
};

}  // namespace shell_registry::network
