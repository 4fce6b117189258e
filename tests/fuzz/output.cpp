// Terminal bytes through the whole output path. The first three bytes choose the screen's size and the
// splits.

#include <cstdint>
#include <random>
#include <string_view>

#include "tests/support/output/invariants.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t length) {
  namespace invariants = shell_registry::invariants;
  if (length < 3) return 0;
  const shell_registry::Size size{.cols = 2 + data[0] % 24, .rows = 1 + data[1] % 8};
  std::minstd_rand splits(data[2]);
  invariants::Pieces pieces;
  for (std::string_view bytes(reinterpret_cast<const char*>(data) + 3, length - 3); !bytes.empty();) {
    pieces.emplace_back(bytes.substr(0, 1 + splits() % (1 + data[2])));
    bytes.remove_prefix(pieces.back().size());
  }
  invariants::marks_ignore_splits(pieces);
  invariants::echo_filter_removes_only_the_secret(pieces);
  invariants::lazy_screen_equals_eager(pieces, size);
  invariants::transcript_ignores_splits_and_reads(pieces, size);
  invariants::plain_text_ignores_splits(pieces);
  return 0;
}
