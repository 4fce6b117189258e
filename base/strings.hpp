#pragma once

#include <string>
#include <string_view>

namespace mcp {

/// At most `max_bytes` of `text`, cut between characters, with "..." if there was more.
std::string clip(std::string_view text, std::size_t max_bytes = 200);

/// Without surrounding white space.
std::string_view trim(std::string_view text);

/// Without the byte order mark that Windows editors put first.
std::string_view without_bom(std::string_view text);

/// Takes the text before the next `separator`, and that too, off the front of `text`. All of it if there is
/// none.
std::string_view take_until(std::string_view& text, char separator);

std::string lower_case(std::string_view text);

template <class Strings>
std::string join(const Strings& items, std::string_view separator = ", ") {
  std::string text;
  for (std::string_view before; const auto& item : items) {
    text.append(before).append(item);
    before = separator;
  }
  return text;
}

}  // namespace mcp
