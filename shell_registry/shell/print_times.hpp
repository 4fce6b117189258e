#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "shell_registry/config.hpp"

namespace shell_registry {

/// About when each part of a command's output was printed, in little memory however long it runs.
class PrintTimes {
 public:
  /// The output has grown to `size` bytes.
  void add(std::uint64_t size, Time now) {
    if (!entries_.empty() && now - latest_began_ < resolution) {
      entries_.back() = {size, now};
      return;
    }
    if (entries_.size() == max_entries) thin_out();
    entries_.push_back({size, latest_began_ = now});
  }

  /// A time by which the first `size` bytes had been printed.
  [[nodiscard]] std::optional<Time> of(std::uint64_t size) const {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.size >= size; });
    return found == entries_.end() ? std::nullopt : std::optional(found->time);
  }

 private:
  static constexpr std::size_t max_entries = 64;
  static constexpr Duration resolution = std::chrono::milliseconds(250);

  struct Entry {
    std::uint64_t size;
    Time time;
  };

  /// Drops every other entry of the older half.
  void thin_out() {
    for (std::size_t index = 0; index < max_entries / 4; ++index)
      entries_.erase(entries_.begin() + static_cast<std::ptrdiff_t>(index));
  }

  std::vector<Entry> entries_;
  Time latest_began_;
};

}  // namespace shell_registry
