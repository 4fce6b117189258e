#pragma once

#include <cstdint>
#include <vector>

#include "shell_registry/output/output_view.hpp"

namespace shell_registry {

/// A run of `count` further copies of the line that ends at `begin`.
struct Repeat {
  [[nodiscard]] std::uint64_t end() const { return begin + count * length; }

  std::uint64_t begin;
  /// The line's length, with its newline.
  std::uint64_t length;
  std::uint64_t count;
};

/// The repeats that are worth folding near one end of the text.
struct Repeats {
  /// The nearest to that end comes first.
  std::vector<Repeat> found;
  /// How far the search went.
  std::uint64_t reach;
};

// Both stop at the gap, after `characters` of text that is not repeated, or after 32 MiB.

Repeats repeats_after(const OutputView& text, std::uint64_t offset, std::size_t characters);
/// Goes back from the end of the text, but not beyond `offset`.
Repeats repeats_before_end(const OutputView& text, std::uint64_t offset, std::size_t characters);

}  // namespace shell_registry
