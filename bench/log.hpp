#pragma once

// A made-up server log, the same on every run.

#include <cstdint>
#include <string>

#include "guides/runner/client/scratch.hpp"

namespace bench {

inline constexpr std::uint64_t megabyte = 1'000'000;

enum class Style { plain, coloured };

/// `count` lines from number `first`, which counts from 1. One in 50,000 is an ERROR.
[[nodiscard]] std::string log_lines(std::uint64_t first, std::uint64_t count, Style style = Style::plain);

/// What `seq` prints.
[[nodiscard]] std::string seq_lines(int last);

struct LogFile {
  /// In the workspace, and safe in a command without quotes.
  std::string name;
  std::uint64_t lines = 0;
  std::uint64_t bytes = 0;
};

[[nodiscard]] LogFile write_log(const guide::Scratch& scratch, std::uint64_t megabytes, Style style);

}  // namespace bench
