#include "shell_registry/terminal/pen.hpp"

namespace shell_registry {
namespace {

/// Reads `5;INDEX` or `2;R;G;B` after `index`, and leaves `index` on its last value.
Pen::Colour read_colour(const Sequence& sequence, std::size_t& index) {
  if (sequence.at(++index) == 5) return Pen::indexed | (sequence.at(++index) & 0xFF);
  const bool names_colour_space = sequence.follows_colon(index + 4);
  index += names_colour_space ? 4 : 3;
  return Pen::from_rgb(sequence.at(index - 2), sequence.at(index - 1), sequence.at(index));
}

/// `base` is 30 for the foreground and 40 for the background.
std::string colour_values(Pen::Colour colour, unsigned base) {
  const auto value = [](unsigned number) { return ';' + std::to_string(number); };
  const unsigned low = colour & 0xFF;
  if (colour == 0) return {};
  if ((colour & Pen::rgb) != 0) {
    return value(base + 8) + ";2" + value((colour >> 16) & 0xFF) + value((colour >> 8) & 0xFF) + value(low);
  }
  if (low >= 16) return value(base + 8) + ";5" + value(low);
  return value(low < 8 ? base + low : base + 60 + low - 8);
}

}  // namespace

void Pen::apply(const Sequence& sequence) {
  for (std::size_t index = 0; index < sequence.count; ++index) {
    if (sequence.follows_colon(index)) continue;
    const unsigned code = sequence.slots[index];
    if (code == 0) *this = {};
    // An effect is switched off by its own code plus 20, and bold together with faint.
    if (code == 1 || code == 22) bold = code == 1;
    if (code == 2 || code == 22) faint = code == 2;
    if (code == 3 || code == 23) italic = code == 3;
    if (code == 4 || code == 24)
      underline = code == 4 && (!sequence.follows_colon(index + 1) || sequence.at(index + 1) != 0);
    if (code == 7 || code == 27) inverse = code == 7;
    if (code == 38 || code == 39) foreground = code == 38 ? read_colour(sequence, index) : 0;
    if (code == 48 || code == 49) background = code == 48 ? read_colour(sequence, index) : 0;
    if (code == 58) read_colour(sequence, index);
    if (code >= 30 && code <= 37) foreground = indexed | (code - 30);
    if (code >= 40 && code <= 47) background = indexed | (code - 40);
    if (code >= 90 && code <= 97) foreground = indexed | (code - 90 + 8);
    if (code >= 100 && code <= 107) background = indexed | (code - 100 + 8);
  }
}

std::string Pen::sgr() const {
  std::string sequence = "\x1b[0";
  if (bold) sequence += ";1";
  if (faint) sequence += ";2";
  if (italic) sequence += ";3";
  if (underline) sequence += ";4";
  if (inverse) sequence += ";7";
  return sequence + colour_values(foreground, 30) + colour_values(background, 40) + 'm';
}

}  // namespace shell_registry
