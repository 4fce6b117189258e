#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/environment.hpp"
#include "base/windows/handle.hpp"
#include "base/windows/job.hpp"

namespace base {

/// The line that CommandLineToArgvW and the C runtime split into these words again. cmd.exe, and so every
/// batch file, reads its line by other rules.
std::string command_line(std::span<const std::string> words);

/// For CreateProcessW: sorted ignoring case. Of names that differ only in case, the last in the map wins.
std::wstring environment_block(const Environment& variables);
/// Each `NAME=VALUE` of such a block, including the hidden ones such as `=C:=C:\work`.
std::vector<std::string> entries_in_block(const wchar_t* block);
/// The reverse of `environment_block`, with the names as `environment` has them.
Environment variables_in_block(const wchar_t* block);

struct ProcessStart {
  /// No search is made, and no ending is added.
  std::filesystem::path program;
  /// As the program will get it, so with its own name first.
  std::string command_line;
  /// Ours if there is none.
  std::optional<Environment> environment;
  /// Ours if it is empty.
  std::filesystem::path directory;
  /// Input, output and errors, which stay the caller's and need not be inheritable. The child inherits no
  /// other handle. Null and INVALID_HANDLE_VALUE are passed on as they are, never replaced with our own
  /// streams.
  std::array<HANDLE, 3> streams{};
  /// Such as CREATE_SUSPENDED.
  DWORD flags = 0;
  HPCON console = nullptr;
  /// The child is a member from its first instant, so it can't be left behind if we are killed meanwhile.
  const Job* job = nullptr;
};

struct Process {
  Handle process;
  Handle thread;
  DWORD pid = 0;
};

/// Throws std::system_error.
Process start_process(const ProcessStart& start);

}  // namespace base
