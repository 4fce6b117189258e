#include "shell_registry/host/windows/member.hpp"

#include <array>
#include <bit>
#include <filesystem>
#include <utility>

#include <psapi.h>
#include <winternl.h>

#include "shell_registry/host/process_tree.hpp"
#include "shell_registry/host/windows/exit_code.hpp"

namespace shell_registry {
namespace {

std::uint64_t start_time_of(HANDLE process) {
  FILETIME created{};
  FILETIME unused{};
  ::GetProcessTimes(process, &created, &unused, &unused, &unused);
  return std::bit_cast<std::uint64_t>(created);
}

}  // namespace

Member::Member(DWORD pid, base::Handle handle)
    : pid_(pid),
      handle_(std::make_shared<base::Handle>(std::move(handle))),
      started_(start_time_of(handle_->get())) {}

std::optional<Member> Member::open(DWORD pid, const base::Job& job) {
  base::Handle handle(::OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_TERMINATE | SYNCHRONIZE, FALSE, pid));
  BOOL is_member = FALSE;
  if (handle) ::IsProcessInJob(handle.get(), job.get(), &is_member);
  if (is_member == FALSE) return std::nullopt;
  return Member(pid, std::move(handle));
}

DWORD Member::parent_pid() const {
  PROCESS_BASIC_INFORMATION basics{};
  ::NtQueryInformationProcess(handle_->get(), ProcessBasicInformation, &basics, sizeof basics, nullptr);
  return basics.InheritedFromUniqueProcessId;
}

std::string Member::program() const {
  std::array<wchar_t, std::size_t{4} * MAX_PATH> path{};
  DWORD length = path.size();
  ::QueryFullProcessImageNameW(handle_->get(), 0, path.data(), &length);
  return std::filesystem::path(path.data()).stem().string();
}

std::string Member::label() const {
  return process_label(program(), static_cast<int>(pid_));
}

std::uint64_t Member::cycles() const {
  ULONG64 count = 0;
  ::QueryProcessCycleTime(handle_->get(), &count);
  return count;
}

std::uint64_t Member::memory() const {
  PROCESS_MEMORY_COUNTERS counters{};
  ::GetProcessMemoryInfo(handle_->get(), &counters, sizeof counters);
  return counters.PagefileUsage;
}

std::optional<int> Member::exit_code() const {
  return exit_code_of(handle_->get());
}

void Member::kill() const {
  // What a POSIX shell reports after SIGKILL.
  constexpr UINT killed_code = 137;
  ::TerminateProcess(handle_->get(), killed_code);
}

}  // namespace shell_registry
