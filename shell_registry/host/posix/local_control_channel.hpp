#pragma once

#include <string>
#include <utility>

#include "shell_registry/host/local/file_control_channel.hpp"
#include "shell_registry/host/posix/pty.hpp"
#include "shell_registry/sandbox/confinement.hpp"

namespace shell_registry {

/// A socket that is the shell's stdin, or a pipe at its descriptor 3.
class LocalControlChannel final : public FileControlChannel {
 public:
  /// Throws std::system_error.
  LocalControlChannel(AsioLoop& loop, const Launch& launch, PrivateFiles& files, Pty& pty,
                      Confinement& confinement);

  void send(std::string_view line) override;
  void close() override { our_end_.reset(); }
  std::optional<std::string> write_command_file(std::string_view text) override;

  base::Descriptor take_shell_end() { return std::move(shell_end_); }

 private:
  /// Returns our end.
  base::Descriptor open_channel(const Launch& launch);
  void flush();

  Pty& pty_;
  Confinement& confinement_;
  base::Descriptor shell_end_;
  /// A copy of the shell's end of a pipe, so that a write to a dead shell raises no SIGPIPE.
  base::Descriptor spare_reader_;
  std::optional<WatchedDescriptor> our_end_;
  std::string unsent_;
};

}  // namespace shell_registry
