#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shell_registry {

struct TerminalModes {
  /// A program that reads whole lines without echo is asking for a password.
  [[nodiscard]] bool hides_input() const { return canonical && !echo; }

  bool canonical = true;
  bool echo = true;
  char end_of_file = '\4';
  /// Not even output is processed: the program passes another terminal on, as ssh does.
  bool relayed = false;
};

/// Our side of the terminal that a shell runs on. Nothing blocks, and an empty optional means "can't know".
class Tty {
 public:
  /// The device file, as the shell sees it.
  [[nodiscard]] virtual const std::string& path() const = 0;

  /// How many bytes to read before other shells have their turn: 0 unless output has woken the loop.
  virtual std::size_t take_turn() = 0;
  /// Some of the output that is waiting, or none. Valid until the next call.
  virtual std::string_view read() = 0;
  /// Types as much as the terminal takes now, and says how much that was.
  virtual std::size_t type(std::string_view bytes) = 0;

  [[nodiscard]] virtual std::optional<TerminalModes> modes() const = 0;
  /// Typed bytes that a program could read now.
  [[nodiscard]] virtual std::optional<std::size_t> unread_input() const = 0;
  /// How many typed bytes it holds for certain. It drops those of a longer line.
  [[nodiscard]] virtual std::size_t input_room() const { return 4000; }
  /// Discards unread input, and restores the terminal's modes and size.
  virtual void reset() = 0;

 protected:
  ~Tty() = default;
};

}  // namespace shell_registry
