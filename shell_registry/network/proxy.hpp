#pragma once

#include <functional>
#include <memory>

#include "base/environment.hpp"
#include "base/posix/descriptor.hpp"
#include "shell_registry/network/host_rules.hpp"
#include "shell_registry/network/limits.hpp"
#include "shell_registry/network/refusal.hpp"
#include "shell_registry/network/resolver.hpp"
#include "shell_registry/network/target.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace shell_registry::network {

struct ProxySettings {
  HostRules rules;
  /// Called for each connection to a target that no rule allows, which is held meanwhile. `answer` may be
  /// called on the loop's thread at once, later, after the proxy's end, or never. A yes lists that target for
  /// that one connection. If `ask` is empty, the answer is no.
  std::function<void(const Target&, std::function<void(bool)> answer)> ask;
  /// Called before the client is told. May be empty.
  std::function<void(Refusal)> on_refusal;
  /// Where the user's own proxy is named: http_proxy, https_proxy, all_proxy and no_proxy, in either case.
  base::Environment environment;
  Resolver resolver;
  Limits limits;
};

/// An HTTP and SOCKS5 proxy that connects only to allowed hosts. It runs on the thread of `io`, which must
/// outlive it. Destroying it, also from one of its callbacks, closes all its sockets and ends the callbacks.
class Proxy {
 public:
  /// `listener` is a listening stream socket. Throws std::runtime_error if the loop can't watch it.
  Proxy(boost::asio::io_context& io, base::Descriptor listener, ProxySettings settings);
  ~Proxy();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace shell_registry::network
