#include "server/render/exit_codes.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "base/this_system.hpp"

namespace server {
namespace {

/// A shell gives this plus the signal's number as the exit code of a process that a signal has ended.
constexpr int signal_base = 128;

struct FatalSignal {
  int number;
  const char* name;
  /// Linux and macOS give it different numbers.
  bool varies = false;
};

constexpr bool on_macos = base::this_system == base::System::macos;
constexpr int hang_up_signal = 1;

/// The numbers are written out, since a server on Windows has no <csignal> names for the shells that it
/// reaches over ssh.
constexpr auto fatal_signals = std::to_array<FatalSignal>({
    {hang_up_signal, "SIGHUP"},
    {2, "SIGINT"},
    {3, "SIGQUIT"},
    {4, "SIGILL"},
    {5, "SIGTRAP"},
    {6, "SIGABRT"},
    {8, "SIGFPE"},
    {9, "SIGKILL"},
    {11, "SIGSEGV"},
    {13, "SIGPIPE"},
    {14, "SIGALRM"},
    {15, "SIGTERM"},
    {24, "SIGXCPU"},
    {25, "SIGXFSZ"},
    {26, "SIGVTALRM"},
    {27, "SIGPROF"},
    {on_macos ? 10 : 7, "SIGBUS", true},
    {on_macos ? 12 : 31, "SIGSYS", true},
    {on_macos ? 30 : 10, "SIGUSR1", true},
    {on_macos ? 31 : 12, "SIGUSR2", true},
});

/// Windows gives the NTSTATUS that has ended a process as its exit code.
constexpr auto fatal_statuses = std::to_array<std::pair<std::uint32_t, const char*>>({
    {0xC0000005, "STATUS_ACCESS_VIOLATION"},
    {0xC000001D, "STATUS_ILLEGAL_INSTRUCTION"},
    {0xC0000094, "STATUS_INTEGER_DIVIDE_BY_ZERO"},
    {0xC00000FD, "STATUS_STACK_OVERFLOW"},
    {0xC0000135, "STATUS_DLL_NOT_FOUND"},
    {0xC0000139, "STATUS_ENTRYPOINT_NOT_FOUND"},
    {0xC000013A, "STATUS_CONTROL_C_EXIT"},
    {0xC0000374, "STATUS_HEAP_CORRUPTION"},
    {0xC0000409, "STATUS_STACK_BUFFER_OVERRUN"},
});

}  // namespace

std::optional<std::string> signal_name(int exit_code, bool far) {
  if constexpr (base::on_windows) {
    for (const auto& [status, name] : fatal_statuses) {
      if (status == static_cast<std::uint32_t>(exit_code)) return name;
    }
    if (!far) return std::nullopt;
  }
  if (exit_code <= signal_base) return std::nullopt;
  const auto found = std::ranges::find(fatal_signals, exit_code - signal_base, &FatalSignal::number);
  if (found == fatal_signals.end()) return std::nullopt;
  if (far && found->varies) return "signal " + std::to_string(found->number);
  // git exits with 129 when it is given a wrong option.
  return found->name + std::string(found->number == hang_up_signal ? ", or a usage error" : "");
}

bool shell_exited(const shell_registry::CommandResult& result) {
  return shell_registry::find_note<shell_registry::note::ShellExited>(result.notes) != nullptr;
}

std::optional<std::string> signal_name(const shell_registry::CommandResult& result) {
  if (!result.exit_code || shell_exited(result)) return std::nullopt;
  return signal_name(*result.exit_code, result.inside.has_value());
}

std::string exit_code_text(int exit_code, const std::optional<std::string>& signal) {
  return std::to_string(exit_code) + (signal ? " (" + *signal + ")" : "");
}

}  // namespace server
