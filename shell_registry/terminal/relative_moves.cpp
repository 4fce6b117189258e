#include "shell_registry/terminal/relative_moves.hpp"

#include <cstdlib>
#include <utility>

namespace shell_registry {
namespace {

constexpr std::string_view move_opening = "\033[";
constexpr std::size_t max_move_bytes = std::string_view("\033[9999;9999H").size();

/// Where the first `ESC [ ROW ; COLUMN H` starts, or the beginning of one that runs into the end. A bare move
/// home is none: it goes with clearing the screen, after which both screens have the same rows.
std::size_t find_move(std::string_view bytes) {
  for (auto at = bytes.find('\033'); at != std::string_view::npos; at = bytes.find('\033', at + 1)) {
    const std::string_view start = bytes.substr(at, max_move_bytes);
    if (!move_opening.starts_with(start.substr(0, move_opening.size()))) continue;
    const std::size_t last = start.find_first_not_of("0123456789;", move_opening.size());
    if (last == std::string_view::npos ? start.size() < max_move_bytes
                                       : start[last] == 'H' && last > move_opening.size())
      return at;
  }
  return bytes.size();
}

std::string move_by(int amount, char final) {
  return std::string(move_opening) + std::to_string(amount) + final;
}

}  // namespace

void RelativeMoves::write(std::string_view bytes, std::string& text) {
  const std::string joined = std::exchange(held_, {}).append(bytes);
  for (std::string_view rest = joined; !rest.empty();) {
    const std::size_t start = find_move(rest);
    pass_on(rest.substr(0, start), text);
    const std::size_t last = rest.find('H', start);
    if (last == std::string_view::npos) {
      held_ = rest.substr(start);
      return;
    }
    move(rest.substr(start, last + 1 - start), text);
    rest.remove_prefix(last + 1);
  }
}

void RelativeMoves::pass_on(std::string_view bytes, std::string& text) {
  console_.feed(bytes);
  text += bytes;
}

void RelativeMoves::move(std::string_view sequence, std::string& text) {
  if (console_.alternate()) return pass_on(sequence, text);
  const int old_row = console_.current().row();
  const int old_column = console_.current().column();
  console_.feed(sequence);
  const int rows = console_.current().row() - old_row;
  const int column = console_.current().column();
  // Unlike a move down, a line feed makes room at the bottom of our screen.
  text += rows < 0 ? move_by(-rows, 'A') : std::string(rows, '\n');
  // The columns differ only on a command's first row, if the output before it has not ended its line.
  if (rows != 0 || old_column >= last_column_) {
    text += move_by(column + 1, 'G');
  } else if (column != old_column) {
    text += move_by(std::abs(column - old_column), column > old_column ? 'C' : 'D');
  }
}

}  // namespace shell_registry
