#include "shell_registry/core/dispatcher.hpp"

#include <algorithm>

#include "shell_registry/sandbox/writable_folders.hpp"

namespace shell_registry {
namespace {

/// How long a command that names no shell waits for the current one, whose variables it may need.
constexpr Duration current_shell_patience = std::chrono::seconds(1);
constexpr Duration progress_interval = std::chrono::seconds(1);
constexpr std::size_t max_flights = 4096;

}  // namespace

bool Dispatcher::Turn::can_wait_until(Time time) {
  time = std::min(time, limit);
  if (now < time) wake = std::min(wake, time);
  return now < time;
}

void Dispatcher::submit(Request request, Call<CommandResult> call) {
  const Time arrived = call.arrived.value_or(host_.now());
  flights_.push_back({std::move(request), std::move(call), arrived, host_.now() + progress_interval});
  const auto* execute = std::get_if<ExecuteRequest>(&flights_.back().request);
  if (execute != nullptr && execute->command.find('\0') != std::string::npos) {
    flights_.back().error = error::Failed{"The command contains a NUL byte, which no shell can take."};
  } else if (flights_.size() > max_flights) {
    flights_.back().error = error::Failed{"Over " + std::to_string(max_flights) + " calls are in flight."};
  }
}

Time Dispatcher::start_calls(Time now) {
  std::erase_if(flights_, [](const Flight& flight) {
    if (!flight.call.cancel.stop_requested()) return false;
    if (flight.wait && std::holds_alternative<ExecuteRequest>(flight.request) &&
        !flight.wait->command()->end) {
      flight.wait->shell()->stop(CommandStatus::interrupted);
    }
    return true;
  });

  Turn turn{.now = now};
  for (Flight& flight : flights_) {
    if (!flight.wait && !flight.error) {
      turn.arrived = flight.arrived;
      turn.limit = flight.arrived + config_.max_wait;
      Start started = std::visit([&](auto& request) { return start(request, turn); }, flight.request);
      if (auto* wait = std::get_if<Wait>(&started)) flight.wait = std::move(*wait);
      if (auto* error = std::get_if<Error>(&started)) flight.error = std::move(*error);
    }
    // Nothing waits behind a read: it may be waiting for what the next call will cause.
    if (flight.wait && !std::holds_alternative<ReadRequest>(flight.request))
      turn.taken.insert(flight.wait->shell().get());
  }
  return turn.wake;
}

Time Dispatcher::finish_calls(Time now, std::vector<std::function<void()>>& replies) {
  Time wake = Time::max();
  flights_.remove_if([&](Flight& flight) {
    std::optional<Outcome<CommandResult>> outcome;
    if (flight.error) outcome = std::move(*flight.error);
    if (flight.wait) outcome = flight.wait->poll(now, wake);
    if (!outcome) {
      report_progress(flight, now, wake, replies);
      return false;
    }
    replies.emplace_back([reply = std::move(flight.call.reply), result = std::move(*outcome)]() mutable {
      reply(std::move(result));
    });
    return true;
  });
  // A call that has ended may have been in another's way.
  return !replies.empty() && !flights_.empty() ? now : wake;
}

void Dispatcher::report_progress(Flight& flight, Time now, Time& wake,
                                 std::vector<std::function<void()>>& replies) {
  if (!flight.call.progress) return;
  if (now >= flight.next_progress) {
    flight.next_progress = now + progress_interval;
    const std::string line = flight.wait ? flight.wait->command()->output->latest_line() : "";
    replies.emplace_back([progress = flight.call.progress, line] { progress(line); });
  }
  wake = std::min(wake, flight.next_progress);
}

bool Dispatcher::attends(const Shell& shell) const {
  return std::ranges::any_of(
      flights_, [&](const Flight& flight) { return flight.wait && flight.wait->shell().get() == &shell; });
}

std::string Dispatcher::current_directory() const {
  if (!current_) return roster_.home();
  return current_->directory();
}

Dispatcher::Start Dispatcher::start(ExecuteRequest& request, Turn& turn) {
  if (!request.shell) return start_anywhere(request, turn);
  auto found = roster_.find(*request.shell);
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  const auto shell = std::get<0>(found);
  shell->touch();

  const bool soon_free = turn.taken.contains(shell.get()) || shell->stopping();
  if (soon_free && turn.can_wait_until(turn.limit)) return Later{};
  if (shell->exit_code()) return error::Crashed{shell->id(), *shell->exit_code()};
  if (shell->running()) return error::Busy{shell->info()};
  if (!request.directory) return run(shell, request, std::nullopt, turn);

  auto directory = resolve_directory(*request.directory, shell->directory());
  if (auto* error = std::get_if<Error>(&directory)) return std::move(*error);
  return run(shell, request, std::get<std::string>(directory), turn);
}

Dispatcher::Start Dispatcher::start_anywhere(ExecuteRequest& request, Turn& turn) {
  if (current_ && current_->start_failure()) current_.reset();
  const auto in_flight = [&](const Shell& shell) { return turn.taken.contains(&shell) || shell.stopping(); };
  const auto is_free = [&](const Shell& shell) {
    return !shell.exit_code() && !shell.running() && !in_flight(shell);
  };

  const bool only_borrow = current_ && !current_->exit_code() && in_flight(*current_);
  if (only_borrow && turn.can_wait_until(turn.arrived + current_shell_patience)) return Later{};
  const bool stay = current_ && is_free(*current_);
  if (stay && !request.directory) return run(current_, request, std::nullopt, turn);

  if (current_ && !stay) current_->look();
  auto resolved = resolve_directory(request.directory.value_or("."), current_directory());
  if (auto* error = std::get_if<Error>(&resolved)) {
    // The command must not run elsewhere unawares; but the next one need not be refused too.
    if (!request.directory && current_ && current_->exit_code()) current_.reset();
    return std::move(*error);
  }
  const std::string& directory = std::get<std::string>(resolved);
  if (stay) return run(current_, request, directory, turn);

  std::shared_ptr<Shell> shell;
  for (const Roster::Seat& seat : roster_.seats()) {
    if (!shell && seat.automatic && is_free(*seat.shell)) shell = seat.shell;
  }
  if (!shell) {
    auto opened =
        roster_.open({.directory = request.directory && !current_ ? roster_.home() : directory}, true);
    if (auto* error = std::get_if<Error>(&opened)) return std::move(*error);
    shell = std::get<0>(opened);
  }
  Wait wait = run(shell, request, directory, turn);
  if (current_) wait.command()->notices.emplace_back(notice::SwitchedShell{current_->id()});
  if (!only_borrow) current_ = shell;
  return wait;
}

Wait Dispatcher::run(const std::shared_ptr<Shell>& shell, ExecuteRequest& request,
                     const std::optional<std::string>& directory, const Turn& turn) {
  const Duration timeout =
      request.timeout.value_or(request.interactive ? config_.interactive_timeout : config_.timeout);
  const OnTimeout on_timeout =
      request.on_timeout.value_or(request.interactive ? OnTimeout::keep_running : config_.on_timeout);

  Wait::Terms terms{.pattern = request.wait_for,
                    .limit = turn.limit,
                    .max_chars = request.max_chars.value_or(config_.max_output_chars),
                    .silence = request.silence,
                    .directory_before = true};
  std::optional<Duration> stop_after;
  if (request.background) {
    terms.until = request.wait_for ? Wait::Until::input : Wait::Until::begun;
    terms.patience = request.timeout;
  } else if (on_timeout == OnTimeout::keep_running) {
    terms.patience = timeout;
    terms.on_impatience = notice::LeftRunning{timeout};
  } else {
    stop_after = timeout;
  }
  return {shell, shell->run(std::move(request.command), directory, stop_after), std::move(terms), turn.now};
}

Dispatcher::Start Dispatcher::start(InputRequest& request, Turn& turn) {
  auto found = roster_.find(request.shell);
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  const auto shell = std::get<0>(found);
  shell->touch();

  const auto command = shell->running();
  if (turn.taken.contains(shell.get()) || shell->stopping() || (command && !command->begun)) {
    if (turn.can_wait_until(turn.limit)) return Later{};
    return error::Busy{shell->info()};
  }
  if (shell->exit_code()) return error::Crashed{shell->id(), *shell->exit_code()};
  if (!command) return error::NotRunning{shell->id()};
  if (auto error = shell->send(request)) return std::move(*error);
  return Wait(shell, command,
              {.pattern = request.wait_for,
               .patience = request.timeout.value_or(config_.interactive_timeout),
               .limit = turn.limit,
               .max_chars = config_.max_output_chars},
              turn.now);
}

Dispatcher::Start Dispatcher::start(ReadRequest& request, Turn& turn) {
  auto found = roster_.find_readable(request.shell);
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  const auto shell = std::get<0>(found);
  shell->touch();

  auto chosen = shell->command(request.command_id);
  const auto* command = std::get_if<0>(&chosen);
  const bool settled = request.command_id && command != nullptr && (*command)->end;
  const bool follows_live = request.wait_for && shell->running();
  if (turn.taken.contains(shell.get()) && !settled && !follows_live && turn.can_wait_until(turn.limit))
    return Later{};
  if (command == nullptr) return std::get<Error>(std::move(chosen));
  shell->look();

  Wait::Terms terms{
      .until = Wait::Until::new_input,
      .pattern = request.wait_for,
      .patience = request.timeout.value_or(request.wait_for ? config_.interactive_timeout : Duration()),
      .limit = turn.limit,
      .max_chars = request.max_chars.value_or(config_.max_output_chars),
      .max_lines = request.max_lines,
      .screen = request.screen};
  if (request.from_line || request.grep) {
    terms.selection = {request.from_line.value_or(1), request.max_lines, request.grep, terms.max_chars};
  }
  if (shell->closed()) terms.notices.emplace_back(notice::ShellCleanedUp{});
  return Wait(shell, *command, std::move(terms), turn.now);
}

Dispatcher::Start Dispatcher::start(InterruptRequest& request, Turn& turn) {
  auto found = roster_.find(request.shell);
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  const auto shell = std::get<0>(found);
  if (shell->exit_code()) return error::Crashed{shell->id(), *shell->exit_code()};

  Wait::Terms terms{
      .until = Wait::Until::stop_fails, .limit = turn.limit, .max_chars = config_.max_output_chars};
  if (!shell->running()) terms.notices.emplace_back(notice::NothingToInterrupt{});
  shell->stop(CommandStatus::interrupted);
  return Wait(shell, std::get<0>(shell->command(std::nullopt)), std::move(terms), turn.now);
}

}  // namespace shell_registry
