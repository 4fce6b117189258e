#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/attach/listing.hpp"
#include "server/attach/viewport.hpp"

namespace server::attach {

/// Follows one shell on the person's terminal. It emulates the shell's screen itself, and draws that.
class Viewer {
 public:
  Viewer(ListedShell shell, bool read_only) : shell_(std::move(shell)), read_only_(read_only) {}

  /// Returns why it stopped, with the terminal restored. Throws std::runtime_error.
  std::string run();

 private:
  void handle(const Message& message);
  void read_keys();
  void press(std::string_view keys);
  void fit();
  void draw();

  ListedShell shell_;
  bool read_only_;
  ipc::Wire& wire_ = shell_.caller->wire();

  Size size_;
  std::optional<shell_registry::Terminal> screen_;
  Viewport viewport_;
  /// The latest command, and whether it still runs.
  std::string command_;
  bool running_ = false;
  /// Stands in the status bar until the next command begins or ends.
  std::string notice_;
  /// Captions take rows that the server's screen does not have.
  bool shifted_ = false;
  bool changed_ = false;
  std::optional<std::string> ending_;
};

}  // namespace server::attach
