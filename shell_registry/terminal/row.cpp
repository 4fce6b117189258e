#include "shell_registry/terminal/row.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "shell_registry/terminal/character_width.hpp"

namespace shell_registry {
namespace {

int first_width(std::string_view text, int column) {
  const char byte = text.front();
  if (byte >= ' ' && byte <= '~') return 1;
  return byte == '\t' ? Row::next_tab_stop(column) - column
                      : character_width(base::utf8::decode(text).value_or(base::utf8::replacement));
}

}  // namespace

std::size_t Row::split(int column) {
  if (column >= width_) {
    text_.append(column - width_, ' ');
    width_ = column;
    return text_.size();
  }
  Place place = known_.column <= column ? known_ : Place{};
  while (place.offset < text_.size()) {
    const int width = first_width(std::string_view(text_).substr(place.offset), place.column);
    const std::size_t length = base::utf8::length(text_[place.offset]);
    // A combining character stays with the one before it.
    if (place.column == column && width > 0) break;
    if (place.column + width > column) {
      text_.replace(place.offset, length, width, ' ');
    } else {
      place = {place.column + width, place.offset + length};
    }
  }
  known_ = place;
  return place.offset;
}

void Row::replace(int from, int to, std::string_view text, int width) {
  const std::size_t begin = split(from);
  const std::size_t end = split(to);
  if (text == " " && text_.compare(begin, end - begin, text) != 0) rubbed_ = true;
  text_.replace(begin, end - begin, text);
  width_ += width - (to - from);
  known_ = {from + width, begin + text.size()};
}

void Row::put(int column, std::string_view character, int width) {
  replace(column, column + width, character, width);
}

void Row::blank(int from, int to) {
  if (to >= width_) {
    truncate(from);
  } else {
    replace(from, to, std::string(to - from, ' '), to - from);
  }
}

void Row::truncate(int column) {
  if (column == 0) {
    clear();
  } else if (column < width_) {
    replace(column, width_, {}, 0);
    wraps = false;
  }
}

void Row::insert_blanks(int column, int count) {
  if (column >= width_) return;
  expand_tabs();
  replace(column, column, std::string(count, ' '), count);
}

void Row::remove(int column, int count) {
  if (column >= width_) return;
  expand_tabs();
  replace(column, std::min(column + count, width_), {}, 0);
}

void Row::expand_tabs() {
  if (text_.find('\t') == std::string::npos) return;
  for (int column = 0; column < width_; ++column) split(column);
  // What is left are tabs of one column.
  std::ranges::replace(text_, '\t', ' ');
}

void Row::trim() {
  const std::size_t kept = text_.find_last_not_of(' ') + 1;
  width_ -= static_cast<int>(text_.size() - kept);
  text_.erase(kept);
  known_ = {};
  rubbed_ = false;
}

}  // namespace shell_registry
