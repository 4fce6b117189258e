#include "shell_registry/driver/output_reader.hpp"

#include <algorithm>
#include <utility>

namespace shell_registry {

OutputReader::Piece OutputReader::peek(ShellProcess& process, bool with_pipe) {
  for (int tries = 0; tries < 2 && held_.bytes.empty(); ++tries) {
    held_.piped = !held_.piped;
    if (!held_.piped) held_.bytes = process.tty().read();
    if (held_.piped && with_pipe) held_.bytes = process.pipe().read();
  }
  if (held_.bytes.empty()) owed_ = 0;
  return held_;
}

OutputReader::Piece OutputReader::take(std::size_t count) {
  const Piece piece{held_.bytes.substr(0, count), held_.piped};
  held_.bytes.remove_prefix(piece.bytes.size());
  owed_ -= std::min(owed_, piece.bytes.size());
  return piece;
}

bool OutputReader::catch_up() {
  if (!std::exchange(catching_up_, true)) owed_ = all_output;
  catching_up_ = owed_ > 0;
  return !catching_up_;
}

}  // namespace shell_registry
