#include "server/setup/program.hpp"

#include <chrono>
#include <csignal>
#include <cstdio>
#include <memory>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <thread>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "base/posix/system.hpp"

namespace server::setup {
namespace {

pid_t spawn_with_output(std::vector<std::string>& words, int output) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (auto& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  ::posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  pid_t child = 0;
  const int error = ::posix_spawn(&child, pointers.front(), &actions, nullptr, pointers.data(),
                                  base::environment_entries());
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "starting " + words.front());
  return child;
}

/// The program's exit status, or nothing if it took too long and was killed.
std::optional<int> wait_for_program(pid_t child) {
  const auto deadline = std::chrono::steady_clock::now() + program_time_limit;
  int status = 0;
  while (base::checked(::waitpid(child, &status, WNOHANG), "waiting for the client's command") == 0) {
    if (std::chrono::steady_clock::now() > deadline) {
      ::kill(child, SIGKILL);
      ::waitpid(child, nullptr, 0);
      return std::nullopt;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return status;
}

void run_quietly(const std::filesystem::path& program, std::vector<std::string> arguments) {
  // Exit statuses are lost while SIGCHLD is ignored, which this process may have inherited.
  std::signal(SIGCHLD, SIG_DFL);
  const auto close_file = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close_file)> output(std::tmpfile(), close_file);
  if (!output) throw base::system_failure("making a temporary file");

  arguments.insert(arguments.begin(), program.string());
  const auto status = wait_for_program(spawn_with_output(arguments, ::fileno(output.get())));
  if (status == 0) return;

  std::string printed(max_shown_program_bytes, '\0');
  base::checked(std::fseek(output.get(), 0, SEEK_SET), "reading a temporary file");
  printed.resize(std::fread(printed.data(), 1, printed.size(), output.get()));
  throw program_failure(program, status.has_value(), printed);
}

}  // namespace

bool can_run_client_program(const std::filesystem::path& /*program*/) {
  return true;
}

void run_client_program(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                        const std::filesystem::path& file) {
  // Codex refuses a CODEX_HOME that does not exist.
  create_directories(file.parent_path());
  const auto before = status(file);
  run_quietly(program, arguments);
  // Codex 0.177 and Gemini CLI 0.72 give the file a mode of their own.
  if (exists(before)) permissions(file, before.permissions());
}

}  // namespace server::setup
