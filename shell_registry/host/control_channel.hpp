#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace shell_registry {

/// The way by which a shell gets its orders. It is apart from the terminal, so typed input is never one.
class ControlChannel {
 public:
  /// Queues a line. The shell reads it when it has finished with those before.
  virtual void send(std::string_view line) = 0;
  /// Has the shell find the end of its input, where the channel has one. Nothing may be sent afterwards.
  virtual void close() {}
  /// Whether the shell waits for a line. Nothing if that can't be known; a line can then be sent at any time,
  /// at no cost.
  [[nodiscard]] virtual std::optional<bool> awaits_line() const { return std::nullopt; }
  /// Writes the next step's text to a file that the shell can read, and returns its path if that worked.
  virtual std::optional<std::string> write_command_file(std::string_view text) = 0;
  /// The path of an empty file to which the shell can append its state, if one could be made. That path with
  /// `.traps` is a second empty file, for scratch.
  virtual std::optional<std::string> state_file() = 0;
  /// Reads and removes the state file. Nothing if there is none, or if it is longer than `max_bytes`.
  virtual std::optional<std::string> take_state_file(std::size_t max_bytes) = 0;
  /// The same for what the running command has saved at a checkpoint: that path with `.NUMBER`.
  virtual std::optional<std::string> take_checkpoint(int number, std::size_t max_bytes) = 0;

 protected:
  ~ControlChannel() = default;
};

}  // namespace shell_registry
