#include "guides/runner/format/markdown.hpp"

#include <algorithm>
#include <memory>

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>
#include <re2/re2.h>

#include "base/strings.hpp"
#include "guides/runner/format/input_files.hpp"

namespace guide::markdown {
namespace {

using Tree = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

Tree parse_tree(const std::string& text) {
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(cmark_parser_new(0),
                                                                           cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser.get(), text.data(), text.size());
  return {cmark_parser_finish(parser.get()), cmark_node_free};
}

std::string source_of(cmark_node* node) {
  return std::string(base::trim(cmark_node_get_string_content(node)));
}

Table table_of(cmark_node* node) {
  static const RE2 code_span("`([^`]*)`");
  Table table;
  for (auto* row = cmark_node_first_child(node); row; row = cmark_node_next(row)) {
    auto& cells = table.rows.emplace_back();
    for (auto* cell = cmark_node_first_child(row); cell; cell = cmark_node_next(cell)) {
      const std::string source = source_of(cell);
      RE2::FullMatch(source, code_span, &cells.emplace_back(source));
    }
  }
  return table;
}

/// Text that was pasted from a web page has no-break and zero-width spaces. Nobody can see them, yet they
/// would make prose of a fence or a heading.
std::string with_plain_markup(std::string line) {
  static const RE2 markup(R"(^[\s\pZ\p{Cf}]*(```|~~~|#))");
  static const RE2 space(R"(\pZ)");
  static const RE2 invisible(R"([\x{AD}\x{200B}\x{200E}\x{200F}\x{2060}\x{FEFF}])");
  if (!RE2::PartialMatch(line, markup)) return line;
  RE2::GlobalReplace(&line, space, " ");
  RE2::GlobalReplace(&line, invisible, "");
  return line;
}

class Flattener {
 public:
  explicit Flattener(const std::vector<std::string>& lines) : lines_(lines) {}

  void add(cmark_node* node) {
    const int start = cmark_node_get_start_line(node);
    const std::string_view type = cmark_node_get_type_string(node);
    if (type == "heading") {
      // Markdown takes a bold label with `---` right under it for a heading, which no author means.
      if (lines_[start - 1].starts_with("**")) return;
      put(start, start, Heading{cmark_node_get_heading_level(node), source_of(node)});
    } else if (type == "code_block") {
      put(start, cmark_node_get_end_line(node),
          Verbatim{lines_[start - 1], cmark_node_get_fence_info(node), cmark_node_get_literal(node)});
    } else if (type == "html_block") {
      const std::string html = cmark_node_get_literal(node);
      const int end = start + static_cast<int>(std::ranges::count(html, '\n')) - 1;
      put(start, end, Verbatim{lines_[start - 1], "", html});
      if (base::trim(html).starts_with("<!--")) blocks_.pop_back();
    } else if (type == "table") {
      // cmark-gfm 0.29 misplaces the start of a table that follows a paragraph's line.
      const int last = cmark_node_get_start_line(cmark_node_last_child(node));
      prose_before(last + 1);
      blocks_.push_back({last, table_of(node)});
    }
  }

  std::vector<Block> finish() {
    prose_before(static_cast<int>(lines_.size()) + 1);
    return std::move(blocks_);
  }

 private:
  void put(int start, int end, decltype(Block::content) content) {
    prose_before(start);
    blocks_.push_back({start, std::move(content)});
    next_line_ = end + 1;
  }

  void prose_before(int line) {
    for (; next_line_ < line; ++next_line_) blocks_.push_back({next_line_, Prose{lines_[next_line_ - 1]}});
  }

  const std::vector<std::string>& lines_;
  int next_line_ = 1;
  std::vector<Block> blocks_;
};

}  // namespace

std::vector<Block> parse(const std::vector<std::string>& lines) {
  std::string text;
  for (const auto& line : lines) (text += with_plain_markup(line)) += '\n';
  const Tree tree = parse_tree(text);
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(tree.get()),
                                                                     cmark_iter_free);
  Flattener flattener(lines);
  while (true) {
    const auto event = cmark_iter_next(walk.get());
    if (event == CMARK_EVENT_DONE) return flattener.finish();
    if (event == CMARK_EVENT_ENTER) flattener.add(cmark_iter_get_node(walk.get()));
  }
}

std::vector<std::string> list_items(const std::vector<std::string>& lines) {
  static const RE2 bullet(R"((\s*)(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?(.*))");
  static const RE2 blank_or_rule(R"([-*_=\s]*)");
  std::vector<std::string> items;
  size_t outer_indent = std::string::npos;
  bool after_blank = false;
  for (const auto& line : lines) {
    std::string indent, text;
    const bool blank = RE2::FullMatch(line, blank_or_rule);
    if (blank) {
      after_blank = true;
      continue;
    }
    if (RE2::FullMatch(line, bullet, &indent, &text) && indent.size() / 2 <= outer_indent / 2) {
      if (outer_indent == std::string::npos && !items.empty() && items.back().ends_with(':')) items.clear();
      outer_indent = indent.size();
      items.emplace_back(base::trim(text));
    } else if (items.empty()) {
      items.emplace_back(base::trim(line));
    } else if (after_blank && !std::isspace(static_cast<unsigned char>(line.front()))) {
      break;
    } else {
      items.back().append(" ").append(base::trim(line));
    }
    after_blank = false;
  }
  return items;
}

}  // namespace guide::markdown
