#include "shell_registry/terminal/effort.hpp"

#include <algorithm>

#include "shell_registry/terminal/parser.hpp"

namespace shell_registry::effort {
namespace {

/// An escape sequence, read just well enough to put a price on it.
struct Glimpse {
  explicit Glimpse(std::string_view bytes) : is_csi(bytes.size() > 1 && bytes[1] == '[') {
    length = is_csi ? 2 : 1;
    for (; is_csi && length < bytes.size() && bytes[length] >= ' ' && bytes[length] < '@'; ++length) {
      const char byte = bytes[length];
      if (byte >= '0' && byte <= '9') number = std::min(number * 10 + (byte - '0'), Sequence::max_value);
      has_several |= byte == ';';
    }
    if (length < bytes.size() && bytes[length] != '\x1b') final = bytes[length++];
  }

  /// Whether it leaves the screen's backlog alone: a colour, an edit within the line, a title or a link.
  [[nodiscard]] bool is_free() const {
    return is_csi ? final == 'm' || final == 'K' || final == 'G'
                  : final == ']' || final == '\\' || final == '(';
  }

  [[nodiscard]] std::size_t price(Size size) const {
    const std::size_t row = size.cols;
    const std::size_t screen = row * size.rows;
    if (!is_csi) return final == 'c' ? 2 * screen : row;
    switch (final) {
      case 'J':
        return screen;
      case 'h':
      case 'l':
        return is_alternate_screen_mode(number) || has_several ? screen : row;
      case 'L':
      case 'M':
      case 'S':
      case 'T':
        return row * std::min(number + 2, size.rows) + of_character * size.rows;
      case 'b':
        return (of_character + row / 8) * std::min(number + 1, Parser::max_repeat);
      default:
        return row;
    }
  }

  bool is_csi;
  std::size_t length;
  /// All the sequence's digits read as one number, which is never less than its first value.
  int number = 0;
  bool has_several = false;
  char final = 0;
};

}  // namespace

std::size_t affordable_length(std::string_view bytes, Size size, bool defers_text) {
  bool emulates_text = !defers_text;
  std::size_t spent = 0;
  std::size_t at = 0;
  while (at < bytes.size() && spent < slice) {
    if (bytes[at] == '\x1b') {
      const Glimpse sequence(bytes.substr(at));
      at += sequence.length;
      emulates_text |= !sequence.is_free();
      if (emulates_text)
        spent += sequence.is_free() && sequence.final != 'K' ? 4 * of_character : sequence.price(size);
    } else if (emulates_text) {
      const char byte = bytes[at++];
      spent += byte >= '\n' && byte <= '\f' ? size.cols : of_character;
    } else {
      at = std::min(bytes.find('\x1b', at), bytes.size());
    }
  }
  return at;
}

}  // namespace shell_registry::effort
