#include "server/record/recorder.hpp"

#include <cstdlib>
#include <system_error>
#include <utility>

#include <unistd.h>

#include "base/posix/descriptor.hpp"

namespace server {

Recorder::Recorder(std::filesystem::path folder, std::uint64_t max_output, Log& log)
    : folder_(std::move(folder)), max_output_(max_output), log_(log) {
  make_folder();
  std::string trial = folder_ / ".trial-XXXXXX";
  const base::Descriptor file(mkstemp(trial.data()));
  base::checked(file.get(), "--record can't write in " + folder_.string());
  unlink(trial.c_str());
}

void Recorder::make_folder() const {
  namespace fs = std::filesystem;
  std::error_code failure;
  if (fs::create_directories(folder_, failure)) fs::permissions(folder_, fs::perms::owner_all, failure);
  if (failure) throw std::system_error(failure, "--record can't make the folder " + folder_.string());
}

Recording* Recorder::find(std::string_view shell_id) {
  const auto found = recordings_.find(shell_id);
  return found == recordings_.end() ? nullptr : &found->second;
}

void Recorder::on_opened(const shell_registry::ShellInfo& shell) {
  try {
    make_folder();
    recordings_.try_emplace(shell.id, folder_, shell, max_output_, log_);
  } catch (const std::system_error& failure) {
    log_.error("{} is not being recorded: {}", shell.id, failure.what());
  }
}

void Recorder::on_command(std::string_view shell_id, std::string_view command) {
  if (auto* recording = find(shell_id)) recording->begin_command(command);
}

void Recorder::on_output(std::string_view shell_id, std::string_view bytes) {
  if (auto* recording = find(shell_id)) recording->output(bytes);
}

void Recorder::on_input(std::string_view shell_id, std::string_view bytes) {
  if (auto* recording = find(shell_id)) recording->input(bytes);
}

void Recorder::on_finished(std::string_view shell_id, shell_registry::CommandStatus status, int exit_code) {
  if (auto* recording = find(shell_id)) recording->end_command(status, exit_code);
}

void Recorder::on_closed(std::string_view shell_id) {
  if (auto* recording = find(shell_id)) recording->flush();
  recordings_.erase(std::string(shell_id));
}

}  // namespace server
