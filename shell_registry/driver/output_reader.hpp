#pragma once

#include <string_view>

#include "shell_registry/host/machine.hpp"

namespace shell_registry {

/// Reads a shell's terminal and its pipe by turns, in pieces of the reader's choosing.
class OutputReader {
 public:
  /// More than the kernel holds for one shell.
  static constexpr std::size_t all_output = (std::size_t{128} << 10) + OutputPipe::capacity;

  struct Piece {
    std::string_view bytes;
    bool piped = false;
  };

  /// The output that is waiting, or some of it. It stays until it is taken.
  Piece peek(ShellProcess& process, bool with_pipe);
  Piece take(std::size_t count);

  /// The first call asks that all output so far be taken. It and the later calls return whether that has
  /// happened since.
  bool catch_up();
  /// Makes the next `catch_up` a new request.
  void forget_catching_up() { catching_up_ = false; }
  /// Whether output should be taken although none has woken the loop.
  [[nodiscard]] bool behind() const { return !held_.bytes.empty() || owed_ > 0; }

 private:
  Piece held_;
  /// While catching up: how many more bytes may be from before the request. It bounds the wait if a flood
  /// never pauses.
  std::size_t owed_ = 0;
  bool catching_up_ = false;
};

}  // namespace shell_registry
