#pragma once

// Work for which this executable is started again, since Windows has neither fork nor sh.

#include <span>
#include <string>
#include <vector>

namespace shell_registry {

/// Returns the process's exit status. `run_helper` has checked the least number of arguments.
using Helper = int(std::span<const std::string> arguments);

Helper keep_console;
Helper run_command_prompt;
Helper report_prompt_state;
Helper work_on_files;
Helper remove_files_at_exit;

/// The program and the first argument that start `helper`. Throws std::system_error.
std::vector<std::string> words_to_start(Helper* helper);

/// Keeps Ctrl-C from ending this process. Its children still get it, even if our own parent ignores it.
void survive_interrupts();
/// A process's directory can't be removed or renamed, so a helper moves to one of the system's.
void leave_directory();

}  // namespace shell_registry
