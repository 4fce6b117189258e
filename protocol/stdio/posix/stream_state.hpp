#pragma once

#include "base/posix/descriptor.hpp"
#include "protocol/stdio/stream.hpp"

namespace mcp {

struct Stream::State {
  enum class Kind { socket, file, own_terminal, pipe };

  explicit State(int inherited);
  [[nodiscard]] int ready_for(short events) const;

  int descriptor;
  /// The same terminal, opened anew.
  base::Descriptor own_terminal;
  Kind kind = Kind::pipe;
};

}  // namespace mcp
