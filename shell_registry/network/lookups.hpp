#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/network/address.hpp"
#include "shell_registry/network/loop.hpp"
#include "shell_registry/network/pending.hpp"
#include "shell_registry/network/resolver.hpp"

namespace shell_registry::network {

struct Lookup {
  std::vector<Address> found;
  /// This machine's own addresses, which are read each time since they change as it moves between networks.
  /// Nothing if the system does not say.
  std::optional<std::vector<Address>> own;
};

/// Resolves each name on a thread of its own, which nothing waits for. Asio's resolver would not do: it has
/// one thread for all names, and joins that at the end.
class Lookups {
 public:
  using Waiter = Pending<const Lookup&>::Trigger;

  Lookups(boost::asio::io_context& io, Resolver resolver, std::size_t capacity);
  Lookups(const Lookups&) = delete;
  ~Lookups();

  /// Starts a lookup, or joins the one that is under way for that name. False if there is no room for
  /// another.
  [[nodiscard]] bool start(const std::string& host, Waiter waiter);

 private:
  struct Shared;
  struct InFlight {
    Pending<const Lookup&> result;
    std::vector<Waiter> waiters;
  };

  bool start_thread(const std::string& host);
  void finish(const std::string& host, const Lookup& lookup);

  std::shared_ptr<Shared> shared_;
  std::size_t capacity_;
  std::map<std::string, InFlight> in_flight_;
};

}  // namespace shell_registry::network
