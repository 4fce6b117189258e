#pragma once

#include <string>
#include <utility>

#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/posix/pty.hpp"
#include "shell_registry/host/private_files.hpp"
#include "shell_registry/sandbox/confinement.hpp"

namespace shell_registry {

/// A socket that is the shell's stdin, or a pipe at its descriptor 3; and files in its private folder.
class LocalControlChannel final : public ControlChannel {
 public:
  /// Throws std::system_error.
  LocalControlChannel(AsioLoop& loop, const Launch& launch, PrivateFiles& files, Pty& pty,
                      Confinement& confinement);

  void send(std::string_view line) override;
  void close() override { our_end_.reset(); }
  std::optional<std::string> write_command_file(std::string_view text) override;
  std::optional<std::string> state_file() override;
  std::optional<std::string> take_state_file(std::size_t max_bytes) override;
  std::optional<std::string> take_checkpoint(int number, std::size_t max_bytes) override;

  base::Descriptor take_shell_end() { return std::move(shell_end_); }

 private:
  /// Returns our end.
  base::Descriptor open_channel(const Launch& launch);
  void flush();
  [[nodiscard]] bool owns_state_folder() const;

  std::string shell_id_;
  std::string shell_type_;
  std::string state_folder_;
  std::string state_file_;
  PrivateFiles& files_;
  Pty& pty_;
  Confinement& confinement_;
  base::Descriptor shell_end_;
  /// A copy of the shell's end of a pipe, so that a write to a dead shell raises no SIGPIPE.
  base::Descriptor spare_reader_;
  std::optional<WatchedDescriptor> our_end_;
  std::string unsent_;
};

}  // namespace shell_registry
