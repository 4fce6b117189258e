#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/windows/process.hpp"
#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/windows/own_console.hpp"
#include "shell_registry/host/windows/pipe.hpp"

namespace shell_registry {

/// A process of ours on a shell's console, since only from there can a console be asked for its modes or be
/// sent Ctrl-C. It is the shell's parent, and ends with the shell's exit code.
class ConsoleKeeper {
 public:
  enum class Order : char { look = 'l', interrupt = 'i', press_ctrl_c = 'c' };

  /// Its answer to each order.
  struct Report {
    DWORD shell_pid = 0;
    DWORD input_mode = 0;
    /// The processes on the console. 0 if that is not known, or they don't all fit.
    DWORD attached_count = 0;
    std::array<DWORD, max_console_processes> attached{};
  };

  struct Start {
    /// The shell's program, and its arguments.
    std::vector<std::string> words;
    Variables environment;
    std::string directory;
    HPCON console = nullptr;
    /// The name of a pipe for the shell's stdout and stderr. If it is empty, they are the console.
    std::string output;
  };

  /// Throws std::system_error.
  ConsoleKeeper(AsioLoop& loop, const base::Job& job, Start start);

  [[nodiscard]] const base::Process& process() const { return process_; }
  void send(Order order);
  /// The latest report, and none until the shell has been started. A console holds up its processes while its
  /// output is unread, so we never wait for one.
  const std::optional<Report>& report();
  /// The same, and it asks for a newer one.
  const std::optional<Report>& look();
  /// How many reports have been asked for, and how many have come. They tell whether one is newer than some
  /// event.
  [[nodiscard]] std::uint64_t asked() const { return asked_; }
  [[nodiscard]] std::uint64_t answered() const { return answered_; }

 private:
  Pipe pipe_;
  base::Process process_;
  std::optional<Report> report_;
  /// The first report comes unasked.
  std::uint64_t asked_ = 1;
  std::uint64_t answered_ = 0;
};

}  // namespace shell_registry
