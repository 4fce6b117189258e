#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "shell_registry/delivery/feed.hpp"

namespace shell_registry {

/// Where the feeds that one reply tells of stood before it. It keeps no command alive.
class Delivery {
 public:
  void add(std::weak_ptr<Feed> feed, Feed::Held cursor) {
    cursors_.emplace_back(std::move(feed), std::move(cursor));
  }
  [[nodiscard]] bool empty() const { return cursors_.empty(); }

  /// For a reply that is lost.
  void rewind() const {
    for (const auto& [weak, cursor] : cursors_) {
      if (const auto feed = weak.lock()) feed->rewind(*cursor);
    }
  }

 private:
  std::vector<std::pair<std::weak_ptr<Feed>, Feed::Held>> cursors_;
};

}  // namespace shell_registry
