#include "shell_registry/host/windows/cmd_runner.hpp"

#include <algorithm>
#include <utility>

#include "base/file.hpp"
#include "base/private_files.hpp"
#include "base/strings.hpp"
#include "shell_registry/dialects/cmd_lines.hpp"
#include "shell_registry/driver/step.hpp"
#include "shell_registry/host/windows/exit_code.hpp"
#include "shell_registry/host/windows/helpers.hpp"
#include "shell_registry/host/windows/own_console.hpp"

namespace shell_registry {
namespace {

// Paths come in variables, which cmd.exe expands only once. So within quotes, every character is text.

/// cmd.exe's arguments. The files are not run with `call`, so that a batch file which the text starts returns
/// to this command line, and not to a line of our own files.
constexpr std::string_view three_batches =
    R"(/s /c ""%__sr_folder%\before.cmd" & "%__sr_folder%\cmd.cmd" & "%__sr_folder%\after.cmd"")";

/// `popd` does nothing if the stack is empty, which shows as our still being in our own folder.
constexpr std::string_view stack_lister = R"(
:next
cd /d "%__sr_folder%"
set "__sr_here=%CD%"
popd
if "%CD%"=="%__sr_here%" goto :eof
cd >>"%__sr_folder%\stack"
goto next)";

bool uses_stack(std::string_view text) {
  const std::string lower = base::lower_case(text);
  return lower.find("pushd") != std::string::npos || lower.find("popd") != std::string::npos;
}

/// The line lasts as long as its programs do, since one may be saving its work, and a REPL stays after
/// Ctrl-C.
void await_interrupted_programs(const std::vector<DWORD>& earlier, HANDLE input) {
  bool has_waited = false;
  for (const DWORD pid : console_processes()) {
    if (std::ranges::count(earlier, pid) > 0) continue;
    const base::Handle program(::OpenProcess(SYNCHRONIZE, FALSE, pid));
    if (!program || ::WaitForSingleObject(program.get(), 0) != WAIT_TIMEOUT) continue;
    has_waited = true;
    ::WaitForSingleObject(program.get(), INFINITE);
  }
  // cmd.exe itself may have been reading. Wine's console would give that read the next command's input.
  if (!has_waited) press_key(input, VK_RETURN, L'\r');
}

}  // namespace

base::Environment CmdRunner::environment() const {
  base::Environment variables = state.variables;
  variables["__sr_folder"] = folder_.string();
  variables["__sr_server"] = words_to_start(report_prompt_state).front();
  variables["__sr_0"] = state.directory;
  for (std::size_t depth = 1; depth <= state.stack.size(); ++depth)
    variables["__sr_" + std::to_string(depth)] = state.stack[depth - 1];
  return variables;
}

std::string CmdRunner::stack_restorer() const {
  std::string text;
  for (std::size_t depth = state.stack.size() + 1; depth-- > 0;)
    text += (text.empty() ? "cd /d \"%__sr_" : "pushd \"%__sr_") + std::to_string(depth) + "%\"\n";
  return text;
}

std::vector<std::string> CmdRunner::take_stack() const {
  const std::string file = (folder_ / "stack").string();
  const std::string lines = base::File::contents_of(file, ShellState::max_bytes).value_or("");
  base::File::remove(file);
  std::vector<std::string> stack;
  for (std::string_view rest = lines; !rest.empty();)
    stack.emplace_back(base::trim(base::take_until(rest, '\n')));
  return stack;
}

bool CmdRunner::run(std::string_view text, const std::array<HANDLE, 3>& streams, AutoRun auto_run) {
  const bool with_stack = uses_stack(text);
  base::ensure_private_folder(folder_.parent_path());
  base::ensure_private_folder(folder_);
  base::Environment variables = environment();
  const auto write = [&](const char* name, const cmd::BatchFile& file) {
    base::write_private_file(folder_ / name, file.text);
    variables.insert(file.variables.begin(), file.variables.end());
  };
  const std::string reporter = R"("%__sr_server%" )" + words_to_start(report_prompt_state).back() +
                               R"( "%__sr_folder%\report" "%errorlevel%")";
  write("before.cmd", cmd::batch_file(with_stack ? stack_restorer() : ""));
  write("cmd.cmd", cmd::batch_file(text, state.error_level));
  write("after.cmd", cmd::batch_file(with_stack ? reporter + std::string(stack_lister) : reporter));
  ::SetConsoleOutputCP(CP_UTF8);
  const std::vector<DWORD> earlier = console_processes();
  const base::Process cmd =
      base::start_process({.program = program_,
                           .command_line = '"' + program_ + (auto_run == AutoRun::load ? "\" " : "\" /d ") +
                                           std::string(three_batches),
                           .environment = std::move(variables),
                           .directory = state.directory,
                           .streams = streams});

  // After Ctrl-C, cmd.exe would ask whether to go on.
  const std::array awaited{interrupt_, cmd.process.get()};
  if (::WaitForMultipleObjects(awaited.size(), awaited.data(), FALSE, INFINITE) == WAIT_OBJECT_0)
    ::TerminateProcess(cmd.process.get(), interrupted_code);
  state.error_level = await_exit(cmd.process.get());
  auto reported = PromptState::take_report(folder_ / "report");
  auto stack = take_stack();
  if (::WaitForSingleObject(interrupt_, reported ? 0 : late_interrupt_ms) == WAIT_OBJECT_0) {
    await_interrupted_programs(earlier, streams[0]);
    state.error_level = interrupted_code;
    return false;
  }
  if (!reported) return false;
  reported->stack = with_stack ? std::move(stack) : std::move(state.stack);
  state = std::move(*reported);
  return true;
}

}  // namespace shell_registry
