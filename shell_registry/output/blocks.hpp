#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "shell_registry/output/output_view.hpp"

namespace shell_registry {

/// As much text as is searched at once: whole lines, or part of one that is too long for that.
struct Block {
  /// How far the pieces of a long line overlap, and so the longest match that is sure to be found in it.
  /// Small blocks overlap by half.
  static constexpr std::size_t max_overlap = 4 << 10;

  struct Place {
    std::uint64_t offset = 0;
    bool inside_line = false;
    /// The start of this line was lost in the gap.
    bool start_lost = false;
  };
  enum class Ending { newline, more_of_line, gap, limit };

  /// Reads up to `size` bytes into `buffer`, and skips the gap.
  static Block read(const OutputView& text, Place from, std::uint64_t limit, std::size_t size,
                    std::string& buffer);

  /// Where `bytes` starts in the text.
  std::uint64_t offset;
  std::string_view bytes;
  /// The range of `bytes` to search. It leaves out the last newline, and a byte of context where a line is
  /// cut.
  std::size_t begin;
  std::size_t end;
  Ending ending;
  Place next;
  /// False if the block is empty, or is the part of a line that the gap has left. A pattern such as `^x$`
  /// would take that part for a whole line.
  bool searchable;
};

}  // namespace shell_registry
