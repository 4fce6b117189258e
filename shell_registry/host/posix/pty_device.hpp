#pragma once

#include <string>

#include <sys/ioctl.h>
#include <termios.h>

#include "base/posix/descriptor.hpp"
#include "shell_registry/host/host.hpp"

namespace shell_registry {

/// A pseudo-terminal. We hold the programs' side open too, to see its input queue and reset its modes.
class PtyDevice {
 public:
  /// Throws std::system_error.
  PtyDevice(int cols, int rows);

  /// The non-blocking side from which output is read. The caller owns it from here on.
  base::Descriptor take_master() { return std::move(master_); }
  [[nodiscard]] int slave() const { return slave_.get(); }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] dev_t number() const { return number_; }

  [[nodiscard]] TerminalModes modes() const;
  [[nodiscard]] std::size_t unread_input() const;
  void reset() const;
  void close() { slave_ = {}; }

 private:
  base::Descriptor master_;
  base::Descriptor slave_;
  std::string path_;
  dev_t number_ = 0;
  termios modes_{};
  winsize size_{};
};

}  // namespace shell_registry
