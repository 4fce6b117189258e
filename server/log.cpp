#include "server/log.hpp"

#include <algorithm>
#include <utility>

#include <spdlog/details/null_mutex.h>
#include <spdlog/sinks/base_sink.h>

#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "server/log_stream.hpp"
#include "server/render/statuses.hpp"

namespace server {
namespace {

constexpr std::size_t max_log_message_bytes = 2000;

class DroppingSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit DroppingSink(std::shared_ptr<const mcp::Stream> stream) : stream_(std::move(stream)) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const std::string_view raw(message.payload.data(),
                               std::min(message.payload.size(), max_log_message_bytes + 1));
    const std::string text = base::clip(base::visible(raw), max_log_message_bytes);
    spdlog::memory_buf_t formatted;
    formatter_->format({message.time, {}, message.logger_name, message.level, text}, formatted);
    std::string line = dropped_ > 0 ? "(" + base::counted(dropped_, "line") + " of the log dropped)\n" : "";
    line.append(formatted.data(), formatted.size());
    dropped_ = stream_->write_some(line) == line.size() ? 0 : dropped_ + 1;
  }
  void flush_() override {}

  std::shared_ptr<const mcp::Stream> stream_;
  std::uint64_t dropped_ = 0;
};

}  // namespace

Log::Log(LogLevel least, const std::optional<std::filesystem::path>& file)
    : logger("shell-registry", std::make_shared<DroppingSink>(open_log_stream(file))) {
  // Up to `error`, the levels are spdlog's own. Nothing is logged above that.
  set_level(static_cast<spdlog::level::level_enum>(least));
  set_pattern("%Y-%m-%d %T.%e %n[%P] %l: %v");
}

void Log::on_opened(const shell_registry::ShellInfo& shell) {
  info("{} opened: {}, pid {}, in {}", shell.id, shell.type, shell.pid, shell.directory);
}

void Log::on_command(std::string_view shell_id, std::string_view command) {
  info("{} runs: {}", shell_id, command.substr(0, max_log_message_bytes));
}

void Log::on_output(std::string_view shell_id, std::string_view bytes) {
  trace("{} printed {}", shell_id, base::counted(bytes.size(), "byte"));
}

void Log::on_input(std::string_view shell_id, std::string_view bytes) {
  debug("{} was sent {}", shell_id, base::counted(bytes.size(), "byte"));
}

void Log::on_finished(std::string_view shell_id, shell_registry::CommandStatus status, int exit_code) {
  info("{} {} with exit code {}", shell_id, name_of(status), exit_code);
}

void Log::on_closed(std::string_view shell_id) {
  info("{} closed", shell_id);
}

}  // namespace server
