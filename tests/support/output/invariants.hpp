#pragma once

// What must hold for any bytes, split in any way. The property tests and the fuzzer both check these.
// Each throws std::logic_error, naming what it found.

#include <string>
#include <vector>

#include "shell_registry/terminal/size.hpp"

namespace shell_registry::invariants {

using Pieces = std::vector<std::string>;

/// The nonce of the marks.
inline constexpr const char* nonce = "N";

void marks_ignore_splits(const Pieces& pieces);
/// This also checks that every excerpt on the way is valid UTF-8 without NUL.
void transcript_ignores_splits_and_reads(const Pieces& pieces, Size size);
void plain_text_ignores_splits(const Pieces& pieces);
void lazy_screen_equals_eager(const Pieces& pieces, Size size);
void echo_filter_removes_only_the_secret(const Pieces& pieces);

}  // namespace shell_registry::invariants
