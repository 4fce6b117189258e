#include "shell_registry/core/starts.hpp"

#include <algorithm>
#include <utility>

#include "shell_registry/core/shell_spec.hpp"
#include "shell_registry/shell/reports.hpp"

namespace shell_registry {
namespace {

using ShellPtr = std::shared_ptr<Shell>;

CommandWait::Options wait_options(const Turn& turn, std::optional<std::size_t> max_chars = {}) {
  return {.reader = turn.caller->client.presence,
          .limit = turn.caller->command_limit,
          .max_chars = max_chars.value_or(turn.config().max_output_chars),
          .cut_style = max_chars ? CutStyle() : turn.config().cut_style};
}

std::optional<Error> why_gone(Shell& shell) {
  if (const auto& exit_code = shell.root().exit_code())
    return error::Crashed{shell.id(), *exit_code, shell.root().spec().via.has_value()};
  return shell.root().failure();
}

Start run(const ShellPtr& shell, ExecuteRequest& request, const Turn& turn) {
  if (request.directory) {
    auto resolved =
        shell->location().machine().resolve_directory(*request.directory, shell->location().directory());
    if (auto* error = std::get_if<Error>(&resolved)) return std::move(*error);
    request.directory = std::get<std::string>(std::move(resolved));
  }
  const Config& config = turn.config();
  const Duration timeout =
      request.timeout.value_or(request.interactive ? config.interactive_timeout : config.timeout);
  const OnTimeout on_timeout =
      request.on_timeout.value_or(request.interactive ? OnTimeout::keep_running : config.on_timeout);

  auto options = wait_options(turn, request.max_chars);
  options.pattern = request.wait_for;
  options.silence = request.silence;
  options.directory_before = true;
  std::optional<Duration> stop_after;
  if (request.background) {
    options.until = request.wait_for ? CommandWait::Until::input : CommandWait::Until::begun;
    options.max_time = request.timeout;
  } else if (on_timeout == OnTimeout::keep_running) {
    options.max_time = timeout;
    options.on_max_time = note::LeftRunning{timeout};
  } else {
    stop_after = timeout;
  }
  if (ShellDriver& driver = shell->level().driver(); driver.plan().has_lost_its_client())
    driver.adopt_environment({inherited_variables(turn.caller->client), turn.caller->client.presence});
  const auto command =
      shell->level().run({std::move(request.command), request.directory, request.tty}, stop_after, timeout);
  command->client = turn.caller->client.presence;
  return CommandWait(shell, command, std::move(options), turn.now);
}

Start await_entry(const ShellPtr& shell, Turn& turn) {
  if (shell->level().asks() || !turn.can_wait_until()) return busy(*shell);
  turn.caller->awaited = shell;
  turn.taken.insert(shell.get());
  return Later{};
}

Start run_inside(const ShellPtr& shell, ExecuteRequest& request, Turn& turn) {
  Commons& commons = shell->commons();
  if (auto& reported = commons.inner_exit_reported_at; !reported || turn.caller->arrived < *reported) {
    if (!reported) reported = commons.loop.now();
    return error::BackOutside{shell->id(), shell->location().spec().place};
  }
  Level& level = shell->level();
  if (!level.command())
    return &level != &shell->root() ? run(shell, request, turn) : error::NothingInside{shell->id()};
  const bool may_be_shell = request.vouches_for_prompt || level.command()->is_launcher;
  if (turn.caller->awaited || turn.is_occupied(*shell) || !may_be_shell) return busy(*shell);
  level.seek_inner();
  if (commons.entry_failure) return *commons.entry_failure;
  turn.wake = turn.now;
  return await_entry(shell, turn);
}

Start start_on(const ShellPtr& shell, ExecuteRequest& request, Turn& turn) {
  shell->touch();
  if (turn.is_occupied(*shell) && turn.can_wait_until()) return Later{};
  if (turn.caller->awaited && shell->commons().entry_failure) return *shell->commons().entry_failure;
  if (shell->level().entering_unaided()) return await_entry(shell, turn);
  if (auto error = why_gone(*shell)) return std::move(*error);
  if (request.inside == true) return run_inside(shell, request, turn);
  if (shell->running()) return busy(*shell);
  return run(shell, request, turn);
}

Start start_on(const ShellPtr& shell, InputRequest& request, Turn& turn) {
  shell->touch();
  const auto command = shell->running();
  if (turn.is_occupied(*shell) || (command && !command->begun) || shell->level().entering_unaided())
    return turn.can_wait_until() ? Start(Later{}) : busy(*shell);
  if (auto error = why_gone(*shell)) return std::move(*error);
  if (!shell->level().command()) return error::NotRunning{shell->id(), command != nullptr};
  if (auto error = shell->send(request)) return std::move(*error);
  auto options = wait_options(turn);
  options.pattern = request.wait_for;
  options.max_time = request.timeout.value_or(turn.config().interactive_timeout);
  return CommandWait(shell, command, std::move(options), turn.now);
}

Start read(const Router::Choice& chosen, const ReadRequest& request, const Turn& turn) {
  auto options = wait_options(turn, request.max_chars);
  options.until = CommandWait::Until::new_input;
  options.pattern = request.wait_for;
  options.max_time =
      request.timeout.value_or(request.wait_for ? turn.config().interactive_timeout : Duration());
  options.max_lines = request.max_lines;
  options.screen = request.screen;
  if (request.from_line || request.grep) {
    options.selection = {request.from_line.value_or(1), request.max_lines, request.grep, options.max_chars,
                         request.context};
  }
  if (chosen.shell->state() == Shell::State::archived) options.notes.emplace_back(note::ShellCleanedUp{});
  return CommandWait(chosen.shell, chosen.command, std::move(options), turn.now);
}

Start start_on(const ShellPtr& shell, ReadRequest& request, Turn& turn) {
  shell->touch();
  auto found =
      request.command_id ? shell->commons().history.find(*request.command_id) : shell->latest_command();
  const auto* command = std::get_if<0>(&found);
  const bool settled = request.command_id && command != nullptr && (*command)->end;
  const bool follows_live = request.wait_for && shell->running();
  if (turn.taken.contains(shell.get()) && !settled && !follows_live && turn.can_wait_until()) return Later{};
  if (command == nullptr) return std::get<Error>(std::move(found));
  shell->refresh();
  return read({shell, *command}, request, turn);
}

Start start_on(const ShellPtr& shell, InterruptRequest& /*request*/, Turn& turn) {
  if (auto error = why_gone(*shell)) return std::move(*error);
  auto options = wait_options(turn);
  options.until = CommandWait::Until::stop_fails;
  options.limit = turn.caller->limit;
  if (!shell->level().command()) options.notes.emplace_back(note::NothingToInterrupt{});
  shell->level().stop(CommandStatus::interrupted);
  return CommandWait(shell, shell->latest_command(), std::move(options), turn.now);
}

Start follow(Router::Routing routing, const auto& then) {
  if (const auto* chosen = std::get_if<Router::Choice>(&routing)) return then(*chosen);
  if (auto* error = std::get_if<Error>(&routing)) return std::move(*error);
  return Later{};
}

Start run_anywhere(ExecuteRequest& request, Turn& turn, Router& router) {
  return follow(router.shell_for_command(request.directory, turn), [&](const Router::Choice& chosen) {
    const bool connected = chosen.shell->root().base() != nullptr;
    return connected ? run(chosen.shell, request, turn) : await_entry(chosen.shell, turn);
  });
}

Start read_anywhere(ReadRequest& request, Turn& turn, Router& router) {
  const Time deadline =
      std::min(turn.caller->arrived + request.timeout.value_or(turn.config().interactive_timeout),
               turn.loop.from_real(turn.caller->command_limit));
  return follow(router.command_to_read(deadline, turn), [&](const Router::Choice& chosen) {
    request.timeout = Duration();
    return read(chosen, request, turn);
  });
}

}  // namespace

Start start(Request& request, Turn& turn, const ShellTable& table, Router& router) {
  Outcome<ShellPtr> found;
  if (auto* execute = std::get_if<ExecuteRequest>(&request)) {
    if (execute->command.find('\0') != std::string::npos)
      return error::BadRequest{error::BadRequest::Fault::nul_in_command};
    if (!execute->shell && !turn.caller->awaited) return run_anywhere(*execute, turn, router);
    found = turn.caller->awaited ? turn.caller->awaited : table.find(*execute->shell);
  } else if (auto* reading = std::get_if<ReadRequest>(&request)) {
    if (reading->shell.empty()) return read_anywhere(*reading, turn, router);
    found = table.find_readable(reading->shell);
  } else {
    const auto* input = std::get_if<InputRequest>(&request);
    found = table.find(input != nullptr ? input->shell : std::get<InterruptRequest>(request).shell);
  }
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  return std::visit([&](auto& kind) { return start_on(std::get<0>(found), kind, turn); }, request);
}

}  // namespace shell_registry
