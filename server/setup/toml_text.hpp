#pragma once

#include <string_view>
#include <vector>

#include "server/setup/value.hpp"

namespace server::setup {

/// A table's header, a line with a key and its value, or such a pair in an inline table.
struct TomlItem {
  enum class Kind { header, line, member };

  Kind kind = Kind::line;
  /// From the top of the file. In an array of tables, one of them is "[]".
  Keys keys;
  /// How many of `keys` are the keys of the table that the item stands in.
  std::size_t implied = 0;
  /// The range of text to delete with the item, which includes its line ending or one comma.
  std::size_t from = 0, to = 0;
  /// The range of its value. A header has none.
  std::size_t value = 0, value_end = 0;
};

/// Throws std::runtime_error, with the cause, for a text that is not TOML.
Value parse_toml(std::string_view text);

/// toml++ reads values but forgets comments and layout, so this finds where each is. The text must be valid.
std::vector<TomlItem> toml_items(std::string_view text);

}  // namespace server::setup
