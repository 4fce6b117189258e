#pragma once

#include <string_view>

#include <spdlog/logger.h>

#include "server/options/options.hpp"
#include "shell_registry/observer.hpp"

namespace server {

/// The server's log. It never blocks: lines that stderr has no room for are counted and dropped.
/// Of what is typed into commands and what they print, it holds only the size.
class Log final : public spdlog::logger, public shell_registry::Observer {
 public:
  /// Throws std::system_error if the file can't be opened.
  Log(LogLevel least, const std::optional<std::filesystem::path>& file);

  void on_opened(const shell_registry::ShellInfo& shell) override;
  void on_command(std::string_view shell_id, std::string_view command) override;
  void on_output(std::string_view shell_id, std::string_view bytes) override;
  void on_input(std::string_view shell_id, std::string_view bytes) override;
  void on_finished(std::string_view shell_id, shell_registry::CommandStatus status, int exit_code) override;
  void on_closed(std::string_view shell_id) override;
};

}  // namespace server
