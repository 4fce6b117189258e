#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/windows/handle.hpp"
#include "shell_registry/host/local/asio_loop.hpp"

namespace shell_registry {

/// Our end of a named pipe that only this user can open, one process at a time. Nothing blocks.
class Pipe {
 public:
  /// As seen from our end.
  enum class Direction { in, out, both };

  /// What it holds in each direction.
  static constexpr std::size_t capacity = std::size_t{64} << 10;

  /// `on_news` runs when there is something to read. It runs again only after a `read`, so output that nobody
  /// wants yet does not keep the loop busy. Throws std::system_error.
  Pipe(AsioLoop& loop, Direction direction, std::function<void()> on_news = {});

  [[nodiscard]] const std::string& name() const;
  /// For a program that takes a handle instead of the name. Throws std::system_error.
  [[nodiscard]] base::Handle open_other_end() const;
  /// Whether the other end is open.
  [[nodiscard]] bool is_connected() const;

  /// How many bytes can be read.
  [[nodiscard]] std::size_t waiting() const;
  /// Valid until the next call.
  std::string_view read(std::size_t most = capacity);
  /// The bytes wait here until the other end is open, and has room.
  void write(std::string_view bytes);
  /// How many bytes wait for that.
  [[nodiscard]] std::size_t backlog() const;

 private:
  class State;

  std::shared_ptr<State> state_;
};

/// The other end of a `Pipe` that has this `direction`. Its reads and writes block. Throws std::system_error.
base::Handle open_pipe(const std::string& name, Pipe::Direction direction);

}  // namespace shell_registry
