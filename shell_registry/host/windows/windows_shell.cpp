#include "shell_registry/host/windows/windows_shell.hpp"

#include <algorithm>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/windows/object_handle.hpp>

#include "shell_registry/host/windows/exit_code.hpp"
#include "shell_registry/host/windows/helpers.hpp"

namespace shell_registry {
namespace {

/// The least that a shell has to exit, and the most that killed processes may take to go.
constexpr Duration exit_wait = std::chrono::seconds(2);

ConsoleKeeper::Start start_for(const Launch& launch, PrivateFiles& files, const std::string& channel) {
  ConsoleKeeper::Start start{.environment = launch.environment, .directory = launch.directory};
  if (launch.shell_type == "cmd") {
    start.words = words_to_start(run_command_prompt);
    start.words.push_back(files.folder(launch.shell_id).string());
  }
  start.words.push_back(launch.program);
  start.words.insert(start.words.end(), launch.arguments.begin(), launch.arguments.end());
  start.environment["__sr_channel"] = channel;
  // No shell on Windows would keep PWD up to date.
  start.environment.erase("PWD");
  // Unless its output is a console, Python would use the ANSI code page, and fail on other characters.
  start.environment.emplace("PYTHONIOENCODING", "utf-8");
  return start;
}

}  // namespace

WindowsShell::WindowsShell(AsioLoop& loop, const Launch& launch, PrivateFiles& files)
    : grace_(launch.grace),
      control_(loop, launch, files),
      tty_(loop, job_, launch.size, start_for(launch, files, control_.name())),
      pipe_(loop, tree_) {
  HANDLE keeper = tty_.keeper().process().process.get();
  auto wait =
      std::make_shared<boost::asio::windows::object_handle>(loop.io(), base::duplicate(keeper).release());
  wait->async_wait(while_alive(wait, [this, &loop, keeper] {
    exit_code_ = exit_code_of(keeper);
    loop.wake();
  }));
  exit_wait_ = std::move(wait);
}

bool WindowsShell::is_done_with(Stage stage) {
  if (stage == Stage::interrupted) return !tree_.has_process_on_console();
  if (stage == Stage::hung_up)
    return exit_code_of(tty_.keeper().process().process.get()) && !tree_.has_process_on_console();
  return job_.pids().empty();
}

bool WindowsShell::go_on_ending(Time now) {
  // A program that saves its work may print, and must not be held up by that.
  tty_.read();
  pipe_.read();
  if (stage_ != Stage::running && !is_done_with(stage_) && now < stage_ends_) return false;
  switch (stage_) {
    case Stage::running:
      tree_.interrupt(0);
      stage_ends_ = now + grace_;
      stage_ = Stage::interrupted;
      return false;
    case Stage::interrupted:
      control_.close();
      tty_.hang_up();
      stage_ends_ = std::max(stage_ends_, now + exit_wait);
      stage_ = Stage::hung_up;
      return false;
    case Stage::hung_up:
      job_.terminate(1);
      stage_ends_ = now + exit_wait;
      stage_ = Stage::killed;
      return false;
    case Stage::killed:
      break;
  }
  return true;
}

}  // namespace shell_registry
