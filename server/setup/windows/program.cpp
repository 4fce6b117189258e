#include "server/setup/program.hpp"

#include "base/file.hpp"
#include "base/private_files.hpp"
#include "base/strings.hpp"
#include "base/windows/file_io.hpp"
#include "base/windows/process.hpp"
#include "base/windows/wide.hpp"

namespace server::setup {

bool can_run_client_program(const std::filesystem::path& program) {
  // cmd.exe reads the arguments of a .cmd file again, and would act on a % or & in them.
  return base::lower_case(program.extension().string()) == ".exe";
}

void run_client_program(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                        const std::filesystem::path& file) {
  // Codex refuses a CODEX_HOME that does not exist.
  create_directories(file.parent_path());
  const std::wstring output_path =
      base::wide(base::File::create(base::temporary_folder(), "shell-setup-", ""));
  const base::Handle output(::CreateFileW(output_path.c_str(), GENERIC_READ | GENERIC_WRITE, base::share_all,
                                          nullptr, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE, nullptr),
                            "making a temporary file");
  const base::Handle no_input(
      ::CreateFileW(L"NUL", GENERIC_READ, base::share_all, nullptr, OPEN_EXISTING, 0, nullptr),
      "opening NUL");

  std::vector<std::string> words{program.string()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const base::Process child = base::start_process({.program = program,
                                                   .command_line = base::command_line(words),
                                                   .streams = {no_input.get(), output.get(), output.get()}});
  const HANDLE process = child.process.get();
  const bool has_ended =
      ::WaitForSingleObject(process, std::chrono::milliseconds(program_time_limit).count()) == WAIT_OBJECT_0;
  if (!has_ended) ::TerminateProcess(process, 1);
  if (DWORD status = 1; has_ended && ::GetExitCodeProcess(process, &status) && status == 0) return;

  std::string printed(max_shown_program_bytes, '\0');
  printed.resize(base::read_at(output.get(), 0, printed).value_or(0));
  throw program_failure(program, has_ended, printed);
}

}  // namespace server::setup
