#include "shell_registry/host/windows/helpers.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/own_process.hpp"
#include "base/windows/handle.hpp"
#include "shell_registry/registry.hpp"

namespace shell_registry {
namespace {

struct NamedHelper {
  std::string_view name;
  Helper* run;
  int least_arguments;
};

constexpr auto named_helpers = std::to_array<NamedHelper>({
    {"keep-console", keep_console, 3},
    {"run-command-prompt", run_command_prompt, 2},
    {"report-prompt-state", report_prompt_state, 2},
    {"work-on-files", work_on_files, 5},
    {"remove-files-at-exit", remove_files_at_exit, 0},
});

}  // namespace

std::optional<int> run_helper(int argc, char** argv) {
  const auto helper = std::ranges::find(named_helpers, argc > 1 ? argv[1] : "", &NamedHelper::name);
  if (helper == named_helpers.end() || argc - 2 < helper->least_arguments) return std::nullopt;
  return helper->run(std::vector<std::string>(argv + 2, argv + argc));
}

std::vector<std::string> words_to_start(Helper* helper) {
  const auto program = base::own_executable();
  if (!program) throw base::system_failure("finding this program's file");
  return {*program, std::string(std::ranges::find(named_helpers, helper, &NamedHelper::run)->name)};
}

void survive_interrupts() {
  ::SetConsoleCtrlHandler(nullptr, FALSE);
  ::SetConsoleCtrlHandler([](DWORD /*event*/) { return TRUE; }, TRUE);
}

void leave_directory() {
  std::array<wchar_t, MAX_PATH> folder{};
  ::GetSystemDirectoryW(folder.data(), folder.size());
  ::SetCurrentDirectoryW(folder.data());
}

}  // namespace shell_registry
