#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "shell_registry/config.hpp"
#include "shell_registry/host/tty.hpp"

namespace shell_registry {

/// Types requests for helper.sh, as fast as the terminal takes them. Should the helper die, a shell may read
/// a line or the tail of one. Neither does anything there.
class Typist {
 public:
  void add(std::string_view words);
  /// A `put` with these bytes, which are not empty. They are encoded only when their turn comes.
  void add_put(std::string_view bytes);
  /// Drops the requests that have not been begun.
  void drop_waiting();
  /// Drops the waiting requests, and the rest of the one that has been begun.
  void drop_all();

  /// Returns when to call it again. That is never if all has been typed.
  Time advance(Tty& tty, Time now);

  /// How many requests have been added, and how many have been begun.
  [[nodiscard]] std::size_t added() const { return added_; }
  [[nodiscard]] std::size_t begun() const { return begun_; }

 private:
  struct Request {
    std::string line;
    std::string bytes;
    /// Newlines after the bytes, which fill the last block.
    std::size_t padding = 0;
  };

  /// False if there is nothing more to type.
  bool refill();

  std::deque<Request> waiting_;
  /// The request that is being typed. The first `encoded_` of its bytes have gone into `text_`.
  Request current_;
  std::size_t encoded_ = 0;
  /// The terminal has taken the first `typed_` bytes of this.
  std::string text_;
  std::size_t typed_ = 0;
  Time typed_at_;
  std::size_t added_ = 0;
  std::size_t begun_ = 0;
};

}  // namespace shell_registry
