// The part of Dispatcher that finds each kind of request its shell, and starts it there.

#include <algorithm>

#include "shell_registry/core/dispatcher.hpp"

namespace shell_registry {
namespace {

/// How long a command that names no shell waits for the current one, whose variables it may need.
constexpr Duration current_shell_wait = std::chrono::seconds(1);

notice::SwitchedShell::Cause cause_of_switch(const Shell& shell) {
  using enum notice::SwitchedShell::Cause;
  if (shell.closed()) return shell.parked() ? cleaned_up : closed;
  return shell.exit_code() ? exited : taken;
}

}  // namespace

Dispatcher::Start Dispatcher::start(ExecuteRequest& request, Turn& turn) {
  const std::shared_ptr<Shell>& awaited = *turn.awaited;
  if (!request.shell && request.inside)
    return error::Failed{"inside needs the shellId of the shell in which the other one runs."};
  if (!request.shell && !awaited) return start_anywhere(request, turn);
  auto found = awaited ? awaited : table_.find(*request.shell);
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  const auto shell = std::get<0>(found);
  shell->touch();

  const bool soon_free = turn.taken.contains(shell.get()) || shell->stopping();
  if (soon_free && turn.can_wait_until(turn.limit)) return Later{};
  if (awaited && shell->entry_failure()) return *shell->entry_failure();
  if (shell->entering() && !shell->asks()) return await_entry(shell, turn);
  if (shell->exit_code()) return error::Crashed{shell->id(), *shell->exit_code()};
  if (auto start = request.inside ? go_inside(shell, turn) : std::nullopt) return std::move(*start);
  if (shell->running() && !request.inside) return error::Busy{shell->info()};
  if (!request.directory) return run(shell, request, std::nullopt, turn);

  auto directory = shell->machine().resolve_directory(*request.directory, shell->directory());
  if (auto* error = std::get_if<Error>(&directory)) return std::move(*error);
  return run(shell, request, std::get<std::string>(directory), turn);
}

Dispatcher::Start Dispatcher::await_entry(const std::shared_ptr<Shell>& shell, Turn& turn) {
  if (shell->asks() || !turn.can_wait_until(turn.limit)) return error::Busy{shell->info()};
  *turn.awaited = shell;
  turn.taken.insert(shell.get());
  return Later{};
}

/// Nothing if the innermost shell is the one that the caller means, and is ready.
std::optional<Dispatcher::Start> Dispatcher::go_inside(const std::shared_ptr<Shell>& shell, Turn& turn) {
  if (auto error = shell->check_place(turn.arrived)) return std::move(*error);
  if (shell->idle_inside() || (shell->spec().via && !shell->running())) return std::nullopt;
  if (!shell->running()) {
    return error::Failed{"There is no shell inside " + shell->id() +
                         ", so nothing ran. First run a command there that leads to one, such as ssh."};
  }
  if (*turn.awaited || turn.taken.contains(shell.get()) || shell->stopping())
    return error::Busy{shell->info()};
  shell->enter();
  if (shell->entry_failure()) return *shell->entry_failure();
  turn.wake = turn.now;
  return await_entry(shell, turn);
}

Dispatcher::Start Dispatcher::start_anywhere(ExecuteRequest& request, Turn& turn) {
  ClientScope& client = *turn.client;
  std::shared_ptr<Shell>& current = client.current;
  if (current && current->start_failure()) current.reset();
  const auto in_flight = [&](const Shell& shell) { return turn.taken.contains(&shell) || shell.stopping(); };
  const auto is_free = [&](const Shell& shell) {
    return !shell.exit_code() && !shell.running() && !in_flight(shell);
  };

  const bool only_borrow = current && !current->exit_code() && in_flight(*current);
  if (only_borrow && turn.can_wait_until(turn.arrived + current_shell_wait)) return Later{};
  if (current && !only_borrow && current->entering() && current->home() == nullptr)
    return await_entry(current, turn);
  const bool stay = current && is_free(*current);
  if (stay && !request.directory) return run(current, request, std::nullopt, turn);

  if (current && !stay) current->refresh();
  // Until a launcher has led somewhere, nobody knows what a path means there.
  const ShellDriver* origin = current ? current->home() : nullptr;
  if (origin != nullptr || !turn.config().via) {
    auto resolved = (origin != nullptr ? origin->machine() : host_.machine())
                        .resolve_directory(request.directory.value_or("."), client.current_directory());
    if (auto* error = std::get_if<Error>(&resolved)) {
      // The ended shell's directory is gone. Refuse this command, and let the next one start in the
      // workspace.
      if (!request.directory && current && current->exit_code()) current.reset();
      return std::move(*error);
    }
    request.directory = std::get<std::string>(std::move(resolved));
  }
  if (stay) return run(current, request, request.directory, turn);

  std::shared_ptr<Shell> shell;
  for (const ShellTable::Entry& entry : table_.entries()) {
    if (!shell && entry.borrower == &client && is_free(*entry.shell)) shell = entry.shell;
  }
  if (shell && current) shell->copy_state_of(*current);
  if (!shell) {
    auto opened = table_.open({.directory = origin != nullptr ? request.directory : std::nullopt}, client,
                              true, current);
    if (auto* error = std::get_if<Error>(&opened)) return std::move(*error);
    shell = std::get<0>(opened);
  }
  if (current) shell->add_notice(notice::SwitchedShell{current->id(), cause_of_switch(*current)});
  if (!only_borrow) current = shell;
  client.had_current = true;
  if (!turn.config().via) return run(shell, request, request.directory, turn);
  *turn.awaited = shell;
  return start(request, turn);
}

CommandWait Dispatcher::run(const std::shared_ptr<Shell>& shell, ExecuteRequest& request,
                            const std::optional<std::string>& directory, const Turn& turn) {
  const Duration timeout = request.timeout.value_or(request.interactive ? turn.config().interactive_timeout
                                                                        : turn.config().timeout);
  const OnTimeout on_timeout =
      request.on_timeout.value_or(request.interactive ? OnTimeout::keep_running : turn.config().on_timeout);

  CommandWait::Options options{.pattern = request.wait_for,
                               .limit = turn.command_limit,
                               .max_chars = request.max_chars.value_or(turn.config().max_output_chars),
                               .brief = !request.max_chars && turn.config().brief_output,
                               .silence = request.silence,
                               .directory_before = true};
  std::optional<Duration> stop_after;
  if (request.background) {
    options.until = request.wait_for ? CommandWait::Until::input : CommandWait::Until::begun;
    options.max_time = request.timeout;
  } else if (on_timeout == OnTimeout::keep_running) {
    options.max_time = timeout;
    options.on_max_time = notice::LeftRunning{timeout};
  } else {
    stop_after = timeout;
  }
  const auto command = shell->run({std::move(request.command), directory, request.tty}, stop_after, timeout);
  command->client = turn.client->presence;
  return {shell, command, std::move(options), turn.now};
}

Dispatcher::Start Dispatcher::start(InputRequest& request, Turn& turn) {
  auto found = table_.find(request.shell);
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  const auto shell = std::get<0>(found);
  shell->touch();

  const auto command = shell->running();
  if (turn.taken.contains(shell.get()) || shell->stopping() || (command && !command->begun) ||
      (shell->entering() && !shell->asks())) {
    if (turn.can_wait_until(turn.limit)) return Later{};
    return error::Busy{shell->info()};
  }
  if (shell->exit_code()) return error::Crashed{shell->id(), *shell->exit_code()};
  if (!command) return error::NotRunning{shell->id()};
  if (shell->idle_inside()) {
    return error::Failed{"No command is running inside " + shell->id() +
                         ", so nothing was typed. Run commands there with inside; the command exit leaves."};
  }
  if (auto error = shell->send(request)) return std::move(*error);
  return CommandWait(shell, command,
                     {.pattern = request.wait_for,
                      .max_time = request.timeout.value_or(turn.config().interactive_timeout),
                      .limit = turn.command_limit,
                      .max_chars = turn.config().max_output_chars,
                      .brief = turn.config().brief_output},
                     turn.now);
}

Dispatcher::Start Dispatcher::start(ReadRequest& request, Turn& turn) {
  if (request.shell.empty()) return read_any(request, turn);
  auto found = table_.find_readable(request.shell);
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
  shell->refresh();
  return read(shell, *command, request, turn);
}

Dispatcher::Start Dispatcher::read_any(ReadRequest& request, Turn& turn) {
  const std::shared_ptr<Shell>& current = turn.client->current;
  std::shared_ptr<Shell> chosen;
  std::optional<std::pair<Time, std::shared_ptr<Command>>> oldest;
  std::shared_ptr<Shell> busy;
  const auto shells = turn.client->followed(table_.readable());
  for (const auto& shell : shells) {
    if (turn.is_first) shell->refresh();
    if (shell->running() && !shell->idle_inside() && (!busy || shell == current)) busy = shell;
    const auto news = shell->unreported();
    if (!news || reports(*shell, news->second->id) || (oldest && oldest->first <= news->first)) continue;
    oldest = news;
    chosen = shell;
  }

  const Time deadline = std::min(turn.arrived + request.timeout.value_or(turn.config().interactive_timeout),
                                 turn.command_limit);
  if (!oldest && busy && turn.now < deadline) {
    turn.wake = std::min(turn.wake, deadline);
    return Later{};
  }
  if (!chosen) chosen = busy ? busy : current;
  if (!chosen && !shells.empty() && !shells.back()->closed()) chosen = shells.back();
  if (!chosen) return error::Failed{"No command has run yet, so there is nothing to read."};
  request.timeout = Duration();
  return read(chosen, oldest ? oldest->second : std::get<0>(chosen->command(std::nullopt)), request, turn);
}

CommandWait Dispatcher::read(const std::shared_ptr<Shell>& shell, const std::shared_ptr<Command>& command,
                             ReadRequest& request, const Turn& turn) {
  CommandWait::Options options{
      .until = CommandWait::Until::new_input,
      .pattern = request.wait_for,
      .max_time = request.timeout.value_or(request.wait_for ? turn.config().interactive_timeout : Duration()),
      .limit = turn.command_limit,
      .max_chars = request.max_chars.value_or(turn.config().max_output_chars),
      .brief = !request.max_chars && turn.config().brief_output,
      .max_lines = request.max_lines,
      .screen = request.screen};
  if (request.from_line || request.grep) {
    options.selection = {request.from_line.value_or(1), request.max_lines, request.grep, options.max_chars,
                         request.context};
  }
  if (shell->parked()) options.notices.emplace_back(notice::ShellCleanedUp{});
  return {shell, command, std::move(options), turn.now};
}

Dispatcher::Start Dispatcher::start(InterruptRequest& request, Turn& turn) {
  auto found = table_.find(request.shell);
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  const auto shell = std::get<0>(found);
  if (shell->exit_code()) return error::Crashed{shell->id(), *shell->exit_code()};

  CommandWait::Options options{.until = CommandWait::Until::stop_fails,
                               .limit = turn.limit,
                               .max_chars = turn.config().max_output_chars,
                               .brief = turn.config().brief_output};
  if (!shell->running() || shell->idle_inside()) options.notices.emplace_back(notice::NothingToInterrupt{});
  shell->stop(CommandStatus::interrupted);
  return CommandWait(shell, std::get<0>(shell->command(std::nullopt)), std::move(options), turn.now);
}

}  // namespace shell_registry
