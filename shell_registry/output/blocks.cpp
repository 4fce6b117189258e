#include "shell_registry/output/blocks.hpp"

#include <algorithm>
#include <cstring>

namespace shell_registry {

Block Block::read(const OutputView& text, Place from, std::uint64_t limit, std::string& buffer) {
  if (text.gap().contains(from.offset) || from.offset == text.gap().end) from = {text.gap().end};
  const std::size_t begin = from.inside_line ? 1 : 0;
  const std::uint64_t offset = from.offset - begin;
  text.read(offset, std::min<std::uint64_t>(max_size, limit - std::min(limit, offset)), buffer);
  const std::string_view bytes = buffer;
  const std::uint64_t stop = offset + bytes.size();

  if (const void* newline = memrchr(bytes.data(), '\n', bytes.size())) {
    const auto end = static_cast<std::size_t>(static_cast<const char*>(newline) - bytes.data());
    return {offset, bytes.substr(0, end + 1), std::min(begin, end), end, Ending::newline, {offset + end + 1}};
  }
  if (bytes.size() == max_size) {
    return {offset, bytes, begin, bytes.size() - 1, Ending::more_of_line, {stop - overlap, true}};
  }
  const bool at_gap = stop < limit && text.gap().contains(stop);
  return {offset,
          bytes,
          std::min(begin, bytes.size()),
          bytes.size(),
          at_gap ? Ending::gap : Ending::limit,
          {at_gap ? text.gap().end : limit}};
}

}  // namespace shell_registry
