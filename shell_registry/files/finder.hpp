#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace shell_registry {

/// Finds some bytes in a stream, however that is split, and in linear time (Knuth, Morris and Pratt).
class Finder {
 public:
  enum class Overlaps { count, skipped };

  /// `wanted` is not empty. It is found only at multiples of `unit`, so not across two UTF-16 characters.
  Finder(std::string wanted, std::size_t unit, Overlaps overlaps);

  /// `on_found` gets the offset at which each match starts.
  void feed(std::string_view bytes, const std::function<void(std::uint64_t)>& on_found = {});

  [[nodiscard]] const std::string& wanted() const { return wanted_; }
  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// Where the first match starts, and where the latest ends.
  [[nodiscard]] std::uint64_t first_start() const { return first_start_; }
  [[nodiscard]] std::uint64_t last_end() const { return last_end_; }
  /// No match that is still to come starts before this.
  [[nodiscard]] std::uint64_t settled() const { return fed_ - matched_; }

 private:
  [[nodiscard]] std::size_t step(std::size_t matched, char byte) const;

  std::string wanted_;
  std::size_t unit_;
  Overlaps overlaps_;
  /// For each length of a prefix of `wanted_`: the length of the longest shorter prefix that is also its
  /// suffix.
  std::vector<std::uint32_t> borders_;
  std::size_t matched_ = 0;
  std::uint64_t fed_ = 0;
  std::uint64_t count_ = 0;
  std::uint64_t first_start_ = 0;
  std::uint64_t last_end_ = 0;
};

}  // namespace shell_registry
