#include "shell_registry/terminal/picture.hpp"

#include "base/utf8.hpp"

namespace shell_registry {

std::string text_of(std::span<const Cell> cells) {
  std::string text;
  for (const Cell& cell : cells) {
    if (cell.code != Cell::covered) base::utf8::append(text, cell.code);
  }
  text.erase(text.find_last_not_of(' ') + 1);
  return text;
}

std::string text_of(const Picture& picture) {
  std::string text;
  for (const auto& row : picture) text += text_of(row) + '\n';
  text.erase(text.find_last_not_of('\n') + 1);
  return text;
}

std::string paint(std::span<const Cell> cells, Pen& pen) {
  std::string bytes;
  for (const Cell& cell : cells) {
    if (cell.code == Cell::covered) continue;
    if (cell.pen != pen) bytes += (pen = cell.pen).sgr();
    base::utf8::append(bytes, cell.code);
  }
  return bytes;
}

std::string paint(const Picture& picture) {
  Pen pen;
  std::string bytes = pen.sgr() + "\x1b[H\x1b[2J";
  for (std::size_t row = 0; row < picture.size(); ++row) {
    if (!picture[row].empty()) bytes += move_to(0, static_cast<int>(row));
    bytes += paint(picture[row], pen);
  }
  return bytes;
}

std::string move_to(int column, int row) {
  return "\x1b[" + std::to_string(row + 1) + ';' + std::to_string(column + 1) + 'H';
}

}  // namespace shell_registry
