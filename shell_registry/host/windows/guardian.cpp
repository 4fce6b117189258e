#include "shell_registry/host/windows/guardian.hpp"

#include <system_error>
#include <vector>

#include "base/private_files.hpp"
#include "shell_registry/host/windows/blocking_stream.hpp"
#include "shell_registry/host/windows/helpers.hpp"

namespace shell_registry {
namespace {

constexpr DWORD guardian_wait_ms = 1000;
/// A file can't be removed while a process that is still being killed has it open.
constexpr int removal_attempts = 100;
constexpr DWORD removal_pause_ms = 100;

}  // namespace

/// Its stdin brings a path on each line, and ends with the server.
int remove_files_at_exit(std::span<const std::string> /*arguments*/) {
  leave_directory();
  std::vector<std::filesystem::path> paths;
  for (BlockingReader lines(::GetStdHandle(STD_INPUT_HANDLE)); const auto line = lines.line();)
    paths.emplace_back(*line);
  for (int attempt = 0; attempt < removal_attempts; ++attempt) {
    std::erase_if(paths, [](const std::filesystem::path& path) {
      base::remove_own(path);
      std::error_code ignored;
      return !std::filesystem::exists(path, ignored);
    });
    if (paths.empty()) return 0;
    ::Sleep(removal_pause_ms);
  }
  return 1;
}

void FileGuardian::add(const std::filesystem::path& path) {
  if (!paths_) {
    HANDLE theirs = nullptr;
    HANDLE ours = nullptr;
    base::checked(::CreatePipe(&theirs, &ours, nullptr, 0), "starting the guardian");
    const base::Handle reader(theirs);
    base::Handle writer(ours);
    const auto words = words_to_start(remove_files_at_exit);
    // Without a console, it gets none of the events that end the server.
    process_ = base::start_process({.program = words.front(),
                                    .command_line = base::command_line(words),
                                    .streams = {reader.get()},
                                    .flags = DETACHED_PROCESS});
    paths_ = std::move(writer);
  }
  write_whole(paths_.get(), path.string() + '\n');
}

FileGuardian::~FileGuardian() {
  paths_.close();
  if (process_.process) ::WaitForSingleObject(process_.process.get(), guardian_wait_ms);
}

}  // namespace shell_registry
