#include "shell_registry/output/blocks.hpp"

#include <algorithm>

#include "base/byte_search.hpp"

namespace shell_registry {

Block Block::read(const OutputView& text, Place from, std::uint64_t limit, std::size_t size,
                  std::string& buffer) {
  const OutputView::Gap& gap = text.gap();
  if (gap.contains(from.offset) || (from.offset == gap.end && gap.begin < gap.end))
    from = {.offset = gap.end, .start_lost = gap.ends_inside_line};
  const std::size_t context = from.inside_line ? 1 : 0;
  const std::uint64_t offset = from.offset - context;
  text.read(offset, std::min<std::uint64_t>(size, limit - std::min(limit, offset)), buffer);
  const std::uint64_t stop = offset + buffer.size();

  Block block{offset, buffer, 0, buffer.size(), Ending::limit, {limit}, !buffer.empty() && !from.start_lost};
  if (const std::size_t newline = from.start_lost ? buffer.find('\n') : base::find_last(buffer, '\n');
      newline != std::string::npos) {
    block.end = newline;
    block.bytes = block.bytes.substr(0, block.end + 1);
    block.ending = Ending::newline;
    block.next = {offset + block.end + 1};
  } else if (buffer.size() == size) {
    --block.end;
    block.ending = Ending::more_of_line;
    block.next = {stop - std::min(max_overlap, size / 2), true, from.start_lost};
  } else if (stop < limit && gap.contains(stop)) {
    // The last piece of a very long line is searched like those before it, and shown as cut.
    block.searchable &= from.inside_line;
    if (block.searchable) --block.end;
    block.ending = Ending::gap;
    block.next = {gap.end};
  }
  block.begin = std::min(context, block.end);
  return block;
}

}  // namespace shell_registry
