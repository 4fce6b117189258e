#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "server/log.hpp"
#include "server/record/recording.hpp"
#include "shell_registry/observer.hpp"

namespace server {

/// Records each shell in a file of its own. Once the server runs, a failure is logged and stops no shell.
class Recorder final : public shell_registry::Observer {
 public:
  /// Makes the folder if need be. Throws std::system_error if no file can be made there.
  Recorder(std::filesystem::path folder, std::uint64_t max_output, Log& log);

  void on_opened(const shell_registry::ShellInfo& shell) override;
  void on_command(std::string_view shell_id, std::string_view command) override;
  void on_output(std::string_view shell_id, std::string_view bytes) override;
  void on_input(std::string_view shell_id, std::string_view bytes) override;
  void on_finished(std::string_view shell_id, shell_registry::CommandStatus status, int exit_code) override;
  void on_closed(std::string_view shell_id) override;

 private:
  void make_folder() const;
  [[nodiscard]] Recording* find(std::string_view shell_id);

  std::filesystem::path folder_;
  std::uint64_t max_output_;
  Log& log_;
  std::map<std::string, Recording, std::less<>> recordings_;
};

}  // namespace server
