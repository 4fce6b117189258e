#include "server/log.hpp"

#include <array>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include <spdlog/details/null_mutex.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

#include "base/posix/descriptor.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "protocol/stdio/stream.hpp"
#include "server/render/statuses.hpp"

namespace server {
namespace {

constexpr std::size_t max_log_message_bytes = 2000;

class DroppingSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit DroppingSink(base::Descriptor file) : file_(std::move(file)), stream_(file_.get()) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t formatted;
    formatter_->format(message, formatted);
    std::string line = dropped_ > 0 ? "(" + base::counted(dropped_, "line") + " of the log dropped)\n" : "";
    line.append(formatted.data(), formatted.size());
    dropped_ = stream_.write_some(line) == line.size() ? 0 : dropped_ + 1;
  }
  void flush_() override {}

  base::Descriptor file_;
  mcp::Stream stream_;
  std::uint64_t dropped_ = 0;
};

base::Descriptor open_log(const std::optional<std::filesystem::path>& file) {
  const int descriptor =
      file ? open(file->c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0600)
           : fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  return {descriptor, "Cannot log to " + file.value_or("stderr").string()};
}

}  // namespace

Log::Log(LogLevel level, const std::optional<std::filesystem::path>& file)
    : level_(level),
      logger_(std::make_shared<spdlog::logger>("shell-registry",
                                               std::make_shared<DroppingSink>(open_log(file)))) {
  logger_->set_level(spdlog::level::trace);
  logger_->set_pattern("%Y-%m-%d %T.%e %n[%P] %l: %v");
}

void Log::write(LogLevel level, std::string_view message) {
  namespace to = spdlog::level;
  constexpr std::array levels{to::trace, to::debug, to::info, to::warn, to::err};
  if (!shows(level)) return;
  const auto line =
      base::clip(base::visible(message.substr(0, max_log_message_bytes + 1)), max_log_message_bytes);
  logger_->log(levels.at(static_cast<std::size_t>(level)), spdlog::string_view_t(line));
}

void Log::on_opened(const shell_registry::ShellInfo& shell) {
  write(LogLevel::info, shell.id + " opened: " + shell.type + ", pid " + std::to_string(shell.pid) + ", in " +
                            shell.directory);
}

void Log::on_command(std::string_view shell_id, std::string_view command) {
  write(LogLevel::info, std::string(shell_id) + " runs: " + base::clip(command, max_log_message_bytes));
}

void Log::on_output(std::string_view shell_id, std::string_view bytes) {
  if (!shows(LogLevel::trace)) return;
  write(LogLevel::trace, std::string(shell_id) + " printed " + base::counted(bytes.size(), "byte"));
}

void Log::on_input(std::string_view shell_id, std::string_view bytes) {
  write(LogLevel::debug, std::string(shell_id) + " was sent " + base::counted(bytes.size(), "byte"));
}

void Log::on_finished(std::string_view shell_id, shell_registry::CommandStatus status, int exit_code) {
  write(LogLevel::info,
        std::string(shell_id) + " " + name_of(status) + " with exit code " + std::to_string(exit_code));
}

void Log::on_closed(std::string_view shell_id) {
  write(LogLevel::info, std::string(shell_id) + " closed");
}

}  // namespace server
