#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/secrets/spelling.hpp"

namespace shell_registry {

/// Texts that are secrets wherever they stand.
class KnownValues {
 public:
  /// Past either limit, the oldest value is forgotten until it is added again.
  static constexpr std::size_t max_values = 4096;
  static constexpr std::size_t max_bytes = std::size_t{8} << 20;

  KnownValues() = default;
  KnownValues(const KnownValues&) = delete;

  /// In `value`, a space stands for any run of white space.
  void add(std::string_view name, std::string_view value);
  /// The longest known value that starts at `at`. The match's name is valid until the next `add`.
  [[nodiscard]] SecretMatch match(std::string_view bytes, std::size_t at) const;

 private:
  struct Known {
    std::string name;
    std::string value;
  };

  [[nodiscard]] std::vector<const Known*>::const_iterator place_of(std::string_view value) const;

  std::deque<Known> oldest_first_;
  /// Sorted by value, so that all values with the same start are found by bisection.
  std::vector<const Known*> sorted_;
  std::size_t bytes_ = 0;
};

}  // namespace shell_registry
