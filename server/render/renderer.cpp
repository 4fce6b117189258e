// What both forms say in the same way.

#include "server/render/renderer.hpp"

#include <algorithm>
#include <array>
#include <csignal>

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

constexpr auto fatal_signals = std::to_array<FatalSignal>({
    {SIGHUP, "SIGHUP"},         {SIGINT, "SIGINT"},         {SIGQUIT, "SIGQUIT"},
    {SIGILL, "SIGILL"},         {SIGTRAP, "SIGTRAP"},       {SIGABRT, "SIGABRT"},
    {SIGFPE, "SIGFPE"},         {SIGKILL, "SIGKILL"},       {SIGSEGV, "SIGSEGV"},
    {SIGPIPE, "SIGPIPE"},       {SIGALRM, "SIGALRM"},       {SIGTERM, "SIGTERM"},
    {SIGXCPU, "SIGXCPU"},       {SIGXFSZ, "SIGXFSZ"},       {SIGVTALRM, "SIGVTALRM"},
    {SIGPROF, "SIGPROF"},       {SIGBUS, "SIGBUS", true},   {SIGSYS, "SIGSYS", true},
    {SIGUSR1, "SIGUSR1", true}, {SIGUSR2, "SIGUSR2", true},
});

}  // namespace

std::optional<std::string> signal_name(int exit_code, bool far) {
  const auto found = std::ranges::find(fatal_signals, exit_code - signal_base, &FatalSignal::number);
  if (found == fatal_signals.end()) return std::nullopt;
  if (far && found->varies) return "signal " + std::to_string(found->number);
  // git exits with 129 when it is given a wrong option.
  return found->name + std::string(found->number == SIGHUP ? ", or a usage error" : "");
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
