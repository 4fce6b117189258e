#include "server/record/recorder.hpp"

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <system_error>
#include <utility>

#include "base/file.hpp"
#include "server/log.hpp"
#include "server/record/recording.hpp"
#include "shell_registry/observer.hpp"

namespace server {
namespace {

class Recorder final : public shell_registry::Observer {
 public:
  Recorder(std::filesystem::path folder, std::uint64_t max_output, Log& log)
      : folder_(std::move(folder)), max_output_(max_output), log_(log) {
    make_folder();
    try {
      base::File::remove(base::File::create(folder_, ".trial-", ""));
    } catch (const std::system_error& failure) {
      throw std::system_error(failure.code(), "--record can't write in " + folder_.string());
    }
  }

  void on_opened(const shell_registry::ShellInfo& shell) override {
    try {
      make_folder();
      recordings_.try_emplace(shell.id, folder_, shell, max_output_, log_);
    } catch (const std::system_error& failure) {
      log_.error("{} is not being recorded: {}", shell.id, failure.what());
    }
  }

  void on_command(std::string_view shell_id, std::string_view command) override {
    if (auto* recording = find(shell_id)) recording->begin_command(command);
  }

  void on_output(std::string_view shell_id, std::string_view bytes) override {
    if (auto* recording = find(shell_id)) recording->output(bytes);
  }

  void on_input(std::string_view shell_id, std::string_view bytes) override {
    if (auto* recording = find(shell_id)) recording->input(bytes);
  }

  void on_finished(std::string_view shell_id, shell_registry::CommandStatus status, int exit_code) override {
    if (auto* recording = find(shell_id)) recording->end_command(status, exit_code);
  }

  void on_closed(std::string_view shell_id) override {
    if (auto* recording = find(shell_id)) recording->flush();
    recordings_.erase(std::string(shell_id));
  }

 private:
  void make_folder() const {
    namespace fs = std::filesystem;
    std::error_code failure;
    if (fs::create_directories(folder_, failure)) fs::permissions(folder_, fs::perms::owner_all, failure);
    if (failure) throw std::system_error(failure, "--record can't make the folder " + folder_.string());
  }

  [[nodiscard]] Recording* find(std::string_view shell_id) {
    const auto found = recordings_.find(shell_id);
    return found == recordings_.end() ? nullptr : &found->second;
  }

  std::filesystem::path folder_;
  std::uint64_t max_output_;
  Log& log_;
  std::map<std::string, Recording, std::less<>> recordings_;
};

}  // namespace

std::unique_ptr<shell_registry::Observer> make_recorder(const Options& options, Log& log) {
  return std::make_unique<Recorder>(*options.record, options.registry.max_spool_bytes, log);
}

}  // namespace server
