#pragma once

#include <cstdint>
#include <string_view>

#include "base/utf8.hpp"
#include "shell_registry/output/newlines.hpp"

namespace shell_registry {

/// An amount of text, or of room for it.
struct Limits {
  static Limits of(std::string_view text) { return {base::utf8::count(text), count_lines(text)}; }

  [[nodiscard]] Limits half() const { return {characters / 2, lines / 2}; }
  /// `part` must fit.
  [[nodiscard]] Limits without(Limits part) const {
    return {characters - part.characters, lines - part.lines};
  }
  /// Takes `cost` out, if it fits.
  bool spend(Limits cost) {
    const bool fits = cost.characters <= characters && cost.lines <= lines;
    if (fits) *this = without(cost);
    return fits;
  }

  std::size_t characters;
  std::uint64_t lines;
};

}  // namespace shell_registry
