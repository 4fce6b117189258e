#pragma once

// How exit codes are put into words, in both forms of a result and in errors.

#include <optional>
#include <string>

#include "shell_registry/results.hpp"

namespace server {

/// Whether the result's shell has ended because its command said `exit`.
[[nodiscard]] bool shell_exited(const shell_registry::CommandResult& result);
/// The signal that an exit code stands for, such as "SIGSEGV" for 139. `far`: it is from another machine.
[[nodiscard]] std::optional<std::string> signal_name(int exit_code, bool far);
[[nodiscard]] std::optional<std::string> signal_name(const shell_registry::CommandResult& result);
/// An exit code with its signal, if it has one: "1", or "139 (SIGSEGV)".
[[nodiscard]] std::string exit_code_text(int exit_code, const std::optional<std::string>& signal);

}  // namespace server
