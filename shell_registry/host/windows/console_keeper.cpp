#include "shell_registry/host/windows/console_keeper.hpp"

#include <algorithm>
#include <cstring>
#include <thread>
#include <utility>

#include "shell_registry/host/windows/blocking_stream.hpp"
#include "shell_registry/host/windows/exit_code.hpp"
#include "shell_registry/host/windows/helpers.hpp"
#include "shell_registry/host/windows/own_console.hpp"

namespace shell_registry {
namespace {

using Order = ConsoleKeeper::Order;

base::Handle open_console(const wchar_t* device) {
  return {::CreateFileW(device, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr,
                        OPEN_EXISTING, 0, nullptr),
          "opening the console"};
}

ConsoleKeeper::Report look_at_console(HANDLE input, DWORD shell_pid) {
  ConsoleKeeper::Report report{.shell_pid = shell_pid};
  ::GetConsoleMode(input, &report.input_mode);
  const std::vector<DWORD> attached = console_processes();
  report.attached_count = attached.size();
  std::ranges::copy(attached, report.attached.begin());
  return report;
}

void carry_out(Order order, HANDLE input) {
  DWORD mode = 0;
  ::GetConsoleMode(input, &mode);
  if (order == Order::press_ctrl_c && (mode & ENABLE_PROCESSED_INPUT) == 0) {
    press_key(input, 'C', L'\3', LEFT_CTRL_PRESSED);
  } else if (order != Order::look) {
    ::GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
  }
}

void serve_orders(const base::Handle& pipe, const base::Handle& input, DWORD shell_pid) {
  BlockingReader orders(pipe.get());
  while (true) {
    const ConsoleKeeper::Report report = look_at_console(input.get(), shell_pid);
    write_whole(pipe.get(), {reinterpret_cast<const char*>(&report), sizeof report});
    const auto order = orders.bytes(1);
    if (!order) return;
    carry_out(static_cast<Order>(order->front()), input.get());
  }
}

}  // namespace

/// Arguments: the pipe for orders, `Start::output` and `Start::words`.
int keep_console(std::span<const std::string> arguments) {
  survive_interrupts();
  base::Handle pipe = open_pipe(arguments[0], Pipe::Direction::both);
  base::Handle input = open_console(L"CONIN$");
  base::Handle output = open_console(L"CONOUT$");
  reset_console_input(input.get());
  reset_console_output(output.get());
  if (!arguments[1].empty()) output = open_pipe(arguments[1], Pipe::Direction::in);

  const base::Process shell = base::start_process({.program = arguments[2],
                                                   .command_line = base::command_line(arguments.subspan(2)),
                                                   .streams = {input.get(), output.get(), output.get()}});
  leave_directory();
  std::thread(serve_orders, std::move(pipe), std::move(input), shell.pid).detach();
  return await_exit(shell.process.get());
}

ConsoleKeeper::ConsoleKeeper(AsioLoop& loop, const base::Job& job, Start start)
    : pipe_(loop, Pipe::Direction::both) {
  std::vector<std::string> words = words_to_start(keep_console);
  words.insert(words.end(), {pipe_.name(), start.output});
  words.insert(words.end(), start.words.begin(), start.words.end());
  process_ = base::start_process({.program = words.front(),
                                  .command_line = base::command_line(words),
                                  .environment = std::move(start.environment),
                                  .directory = start.directory,
                                  .console = start.console,
                                  .job = &job});
}

void ConsoleKeeper::send(Order order) {
  ++asked_;
  pipe_.write(std::string(1, static_cast<char>(order)));
}

const std::optional<ConsoleKeeper::Report>& ConsoleKeeper::report() {
  for (; answered_ < asked_ && pipe_.waiting() >= sizeof(Report); ++answered_) {
    const std::string_view bytes = pipe_.read(sizeof(Report));
    std::memcpy(&report_.emplace(Report{}), bytes.data(), bytes.size());
  }
  return report_;
}

const std::optional<ConsoleKeeper::Report>& ConsoleKeeper::look() {
  report();
  if (answered_ == asked_) send(Order::look);
  return report_;
}

}  // namespace shell_registry
