#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "shell_registry/network/filter.hpp"
#include "shell_registry/network/limits.hpp"
#include "shell_registry/network/loop.hpp"
#include "shell_registry/network/splicer.hpp"

namespace shell_registry::network {

/// Copies bytes both ways between two sockets, a chunk for each turn of the loop. It passes on the end of
/// either stream, and a failure as a reset, so that a download that was cut short does not look complete.
class Relay {
 public:
  struct Side {
    Socket socket;
    /// Is sent to this side before anything else.
    std::string unsent;
    /// Rewrites what this side sends. May be null.
    std::unique_ptr<Filter> filter;
  };

  /// `done` is called on a later turn of the loop, and must destroy the relay.
  Relay(boost::asio::io_context& io, Side client, Side server, const Limits& limits,
        std::function<void()> done);

 private:
  void await_bytes(Side& from, Side& to);
  void await_room(Side& from, Side& to);
  void read(Side& from, Side& to);
  void write(Side& from, Side& to, std::string_view bytes);
  void end_direction();
  void limit_silence();
  void abort();

  Side client_;
  Side server_;
  Limits::Duration half_closed_limit_;
  std::function<void()> done_;
  bool is_half_closed_ = false;
  Timer silence_;
  std::shared_ptr<Splicer> splicer_ = Splicer::shared();
};

}  // namespace shell_registry::network
