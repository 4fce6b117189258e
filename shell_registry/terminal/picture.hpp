#pragma once

#include <span>
#include <string>
#include <vector>

#include "shell_registry/terminal/pen.hpp"

namespace shell_registry {

struct Cell {
  /// The right half of a wide character.
  static constexpr char32_t covered = 0;

  [[nodiscard]] bool blank() const { return code == U' '; }
  bool operator==(const Cell&) const = default;

  char32_t code = U' ';
  Pen pen;
};

/// A screen's rows at one moment, each without the plain blanks at its end.
using Picture = std::vector<std::vector<Cell>>;

/// Without trailing blanks.
std::string text_of(std::span<const Cell> cells);
/// Without trailing blank rows.
std::string text_of(const Picture& picture);
/// Bytes that draw the cells at the cursor of a terminal whose pen is `pen`, which is kept up to date.
std::string paint(std::span<const Cell> cells, Pen& pen);
/// Bytes that clear another terminal and draw the picture on it.
std::string paint(const Picture& picture);
/// Counts from 0.
std::string move_to(int column, int row);

}  // namespace shell_registry
