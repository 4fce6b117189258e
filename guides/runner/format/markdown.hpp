#pragma once

#include <string>
#include <variant>
#include <vector>

namespace guide::markdown {

/// A line that is in no other kind of block. It is kept as it was written, since Markdown's inline rules
/// would eat `*` and `\` in options.
struct Prose {
  std::string text;
};
struct Heading {
  int level;
  std::string text;
};
/// A code block, or a block of HTML that is no comment.
struct Verbatim {
  /// The block's first line, which is its fence if it has one.
  std::string opening;
  std::string info;
  std::string content;
};
/// The header comes first. The table's lines are given as prose too.
struct Table {
  std::vector<std::vector<std::string>> rows;
};

struct Block {
  int line;
  std::variant<Prose, Heading, Verbatim, Table> content;
};

/// The blocks of a GitHub-flavoured document, flat and in order.
[[nodiscard]] std::vector<Block> parse(const std::vector<std::string>& lines);

/// The items of the list that starts these lines, each on one line. Text before the first bullet is an item
/// too, unless it ends in a colon.
[[nodiscard]] std::vector<std::string> list_items(const std::vector<std::string>& lines);

}  // namespace guide::markdown
