#pragma once

#include <cstdint>
#include <string>

#include "shell_registry/terminal/parser.hpp"

namespace shell_registry {

/// The colours and effects that text is drawn with.
struct Pen {
  /// 0 is the default; otherwise one of these flags and a value.
  using Colour = std::uint32_t;
  static constexpr Colour indexed = 1U << 24;
  static constexpr Colour rgb = 1U << 25;
  static constexpr Colour from_rgb(unsigned red, unsigned green, unsigned blue) {
    return rgb | (red & 0xFF) << 16 | (green & 0xFF) << 8 | (blue & 0xFF);
  }

  /// Applies an SGR sequence.
  void apply(const Sequence& sequence);
  /// The SGR sequence that gives this pen, whatever came before.
  [[nodiscard]] std::string sgr() const;

  bool operator==(const Pen&) const = default;

  Colour foreground = 0;
  Colour background = 0;
  bool bold = false;
  bool faint = false;
  bool italic = false;
  bool underline = false;
  bool inverse = false;
};

}  // namespace shell_registry
