#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace shell_registry {

/// Finds the few places in a flood of output where one of some texts may start, by their first three bytes.
class StartFilter {
 public:
  StartFilter();

  /// Adds a text to look for. It must have at least three bytes.
  void allow(std::string_view text);
  /// The first place from `from` on where one of the texts may start, or else the end.
  [[nodiscard]] std::size_t next(std::string_view bytes, std::size_t from) const;

 private:
  void mark_pair(char first, char second, std::uint8_t bits);
  [[nodiscard]] bool is_marked(char first, char second, std::uint8_t bits) const;
  [[nodiscard]] bool goes_on(std::string_view bytes, std::size_t at) const;

  /// For each two bytes, the ways in which a text may have them as its first and second byte (the low bits)
  /// or as its second and third (the high bits). So two look-ups test three bytes.
  std::array<std::uint8_t, 1 << 16> pairs_{};
  /// Has a bit set for the hash of each text's first three bytes.
  std::bitset<1 << 16> triples_;
  /// Has a bit set for a text's first byte if there is a space, a quote or a backslash among its first three.
  std::bitset<256> has_quotable_start_;
};

}  // namespace shell_registry
