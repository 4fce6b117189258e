// The process that is the shell for the dialect `cmd`. It reads the control channel and prints the marks, as
// other shells' scripts do. dialects/cmd.cpp is the other side.

#include <bit>
#include <system_error>

#include "base/escapes.hpp"
#include "base/private_files.hpp"
#include "base/strings.hpp"
#include "shell_registry/dialects/cmd_lines.hpp"
#include "shell_registry/host/windows/blocking_stream.hpp"
#include "shell_registry/host/windows/cmd_runner.hpp"
#include "shell_registry/host/windows/exit_code.hpp"
#include "shell_registry/host/windows/helpers.hpp"
#include "shell_registry/host/windows/own_console.hpp"
#include "shell_registry/host/windows/pipe.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t max_marked_path_bytes = 12'000;

HANDLE interrupt_event() {
  static HANDLE event = ::CreateEventW(nullptr, TRUE, FALSE, nullptr);
  return event;
}

std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words;
  for (bool has_more = true; has_more;) {
    has_more = line.find(' ') != std::string_view::npos;
    words.push_back(base::percent_decoded(base::take_until(line, ' ')));
  }
  return words;
}

/// In a network folder, cmd.exe would run the command in the Windows folder instead.
bool cmd_can_enter(const std::filesystem::path& folder) {
  std::error_code ignored;
  return !folder.native().starts_with(LR"(\\)") && std::filesystem::is_directory(folder, ignored);
}

class CommandPrompt {
 public:
  CommandPrompt(const std::string& folder, const std::string& program, std::string_view nonce)
      : runner_(program, folder, interrupt_event()), nonce_(nonce) {}

  void start(bool load_rc) {
    if (load_rc && cmd_can_enter(state_.directory)) runner_.run("", streams_, CmdRunner::AutoRun::load);
    mark("S;" + base::value_in(state_.variables, "PATH").value_or("").substr(0, max_marked_path_bytes));
  }

  /// `STEP end`, `STEP settle`, or `STEP command|orders TEXT STATUS PIPE`.
  void obey(const std::vector<std::string>& words) {
    const std::string& kind = words.at(1);
    if (kind == "settle") return ::Sleep(late_interrupt_ms);
    if (kind != "end") {
      ::ResetEvent(interrupt_event());
      reset_console_input(streams_[0]);
      mark("B;" + words[0]);
      state_.error_level = base::parse_number<int>(words.at(3)).value_or(0);
      status_ = run_step(kind == "command", words[2], words.at(4));
    }
    mark("E;" + words[0] + ';' + std::to_string(status_) + ";;;" + state_.directory);
  }

 private:
  void mark(const std::string& payload) const {
    reset_console_output(streams_[1]);
    write_mark(streams_[1], nonce_, payload);
  }

  int run_step(bool is_command, std::string_view text, std::string_view pipe) try {
    if (is_command) return run_command(text, pipe);
    bool has_succeeded = true;
    while (!text.empty()) has_succeeded = carry_out(words_of(base::take_until(text, '\n')));
    return has_succeeded ? 0 : 1;
  } catch (const std::system_error& failure) {
    if (is_command) write_whole(streams_[2], "shell-registry: " + std::string(failure.what()) + "\r\n");
    return 1;
  }

  int run_command(std::string_view text, std::string_view pipe) {
    auto streams = streams_;
    base::Handle nothing;
    if (const auto number = base::parse_number<ULONG_PTR>(pipe)) {
      nothing = base::Handle(
          ::CreateFileW(L"NUL", GENERIC_READ, base::share_all, nullptr, OPEN_EXISTING, 0, nullptr));
      streams = {nothing.get(), std::bit_cast<HANDLE>(*number), std::bit_cast<HANDLE>(*number)};
    }
    const bool is_script = cmd::is_batch_script(text);
    const auto lines = is_script ? std::vector{text} : cmd::typed_lines(text);
    const auto is_defined = [&](std::string_view name) {
      return base::value_in(state_.variables, name).has_value();
    };
    for (const std::string_view line : lines) {
      require_directory();
      const auto batch =
          is_script ? std::string(line) : cmd::with_typed_percents(line, state_.error_level, is_defined);
      if (!runner_.run(batch, streams)) break;
    }
    return lines.empty() ? 0 : state_.error_level;
  }

  /// No line may run in another folder than it was meant for. But the next command must be able to start.
  void require_directory() {
    if (cmd_can_enter(state_.directory)) return;
    const std::string lost = state_.directory;
    std::filesystem::path folder = lost;
    while (folder.has_relative_path() && !cmd_can_enter(folder)) folder = folder.parent_path();
    state_.directory = (cmd_can_enter(folder) ? folder : base::home_folder()).string();
    throw std::system_error(make_error_code(std::errc::no_such_file_or_directory),
                            "cmd can't run in " + lost + ", so the shell has moved to " + state_.directory +
                                " and has skipped the rest of the command");
  }

  bool carry_out(const std::vector<std::string>& order) {
    const auto arguments = std::span(order).subspan(1);
    if (order[0] == "set") set_variables(arguments);
    if (order[0] == "stack") state_.stack = {arguments.begin(), arguments.end()};
    if (order[0] == "save") base::write_private_file(order.at(1), state_.listing());
    if (order[0] == "run") return run_program(arguments);
    if (order[0] != "cd") return true;
    if (!cmd_can_enter(order.at(1))) return false;
    state_.directory = order[1];
    return true;
  }

  /// Each is `NAME=VALUE`, or the name of a variable to remove.
  void set_variables(std::span<const std::string> edits) {
    for (const std::string& edit : edits) {
      const std::size_t sign = edit.find('=');
      state_.set(edit.substr(0, sign),
                 sign == std::string::npos ? std::nullopt : std::optional(edit.substr(sign + 1)));
    }
  }

  [[nodiscard]] bool run_program(std::span<const std::string> words) const {
    const base::Process program = base::start_process({.program = words.front(),
                                                       .command_line = base::command_line(words),
                                                       .environment = state_.variables,
                                                       .directory = state_.directory,
                                                       .streams = streams_});
    return await_exit(program.process.get()) == 0;
  }

  CmdRunner runner_;
  PromptState& state_ = runner_.state;
  const std::string nonce_;
  const std::array<HANDLE, 3> streams_{::GetStdHandle(STD_INPUT_HANDLE), ::GetStdHandle(STD_OUTPUT_HANDLE),
                                       ::GetStdHandle(STD_ERROR_HANDLE)};
  int status_ = 0;
};

}  // namespace

/// Arguments: the shell's private folder, cmd.exe, and `/d` if AutoRun is to be skipped.
int run_command_prompt(std::span<const std::string> arguments) {
  ::SetConsoleCtrlHandler([](DWORD /*event*/) { return ::SetEvent(interrupt_event()); }, TRUE);
  const base::Handle channel = open_pipe(base::variable_or("__sr_channel", ""), Pipe::Direction::out);
  BlockingReader lines(channel.get());
  CommandPrompt prompt(arguments[0], arguments[1], lines.line().value_or(""));
  leave_directory();
  prompt.start(arguments.size() == 2);
  while (const auto line = lines.line()) prompt.obey(words_of(*line));
  return 0;
}

}  // namespace shell_registry
