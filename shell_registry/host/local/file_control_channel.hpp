#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/private_files.hpp"

namespace shell_registry {

/// The part of a control channel that is files in the shell's private folder.
class FileControlChannel : public ControlChannel {
 public:
  std::optional<std::string> write_command_file(std::string_view text) override;
  std::optional<std::string> state_file() override;
  std::optional<std::string> take_state_file(std::size_t max_bytes) override;
  std::optional<std::string> take_checkpoint(int number, std::size_t max_bytes) override;

 protected:
  FileControlChannel(const Launch& launch, PrivateFiles& files)
      : shell_id_(launch.shell_id),
        shell_type_(launch.shell_type),
        state_folder_(launch.writable_folder()),
        files_(files) {}
  ~FileControlChannel() = default;

 private:
  [[nodiscard]] bool owns_state_folder() const;

  std::string shell_id_;
  std::string shell_type_;
  std::string state_folder_;
  std::string state_file_;
  PrivateFiles& files_;
};

}  // namespace shell_registry
