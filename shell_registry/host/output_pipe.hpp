#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shell_registry {

/// Where a shell's commands write when they are to have no terminal. One pipe serves them all, so its end is
/// never awaited, and a job that holds it holds up nothing.
class OutputPipe {
 public:
  /// The most that the pipe holds.
  static constexpr std::size_t capacity = std::size_t{256} << 10;

  /// The path by which the shell opens it, unless it can't be made.
  virtual std::optional<std::string> open() = 0;
  /// Whether output has woken the loop since this was last asked.
  virtual bool take_turn() = 0;
  /// Some of the output that is waiting, or none. Valid until the next call.
  virtual std::string_view read() = 0;

 protected:
  ~OutputPipe() = default;
};

}  // namespace shell_registry
