#include "shell_registry/core/starts.hpp"

#include <algorithm>
#include <utility>

#include "shell_registry/shell/reports.hpp"

namespace shell_registry {
namespace {

using ShellPtr = std::shared_ptr<Shell>;

Start run(const ShellPtr& shell, ExecuteRequest& request, const Turn& turn) {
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
  const auto command =
      shell->level().run({std::move(request.command), request.directory, request.tty}, stop_after, timeout);
  command->client = turn.caller->client.presence;
  if (request.as_written) command->as_written = std::move(*request.as_written);
  return CommandWait(shell, command, std::move(options), turn.now);
}

Start execute(ExecuteRequest& request, Turn& turn, const ShellTable& table, Router& router) {
  if (request.command.find('\0') != std::string::npos)
    return error::BadRequest{error::BadRequest::Fault::nul_in_command};
  const Placement placement{request.shell, request.inside, request.vouches_for_prompt};
  auto seating = find_seat({placement, request.directory, turn.caller->awaited[0]}, turn, table, router);
  if (auto* error = std::get_if<Error>(&seating)) return std::move(*error);
  const auto* shell = std::get_if<ShellPtr>(&seating);
  return shell != nullptr ? run(*shell, request, turn) : Later{};
}

Start start_on(const ShellPtr& shell, InputRequest& request, Turn& turn) {
  // A call without a sandbox may type into any shell, since it gains no rights from a confined program. So a
  // REPL stays usable after the client has lifted its sandbox.
  if (turn.caller->sandbox && !turn.may_use(*shell)) return error::OtherPolicy{shell->id()};
  shell->touch();
  const auto command = shell->running();
  if (turn.is_occupied(*shell) || (command && !command->begun) || shell->level().entering_unaided())
    return turn.can_wait_until() ? Start(Later{}) : busy(*shell);
  if (auto error = why_gone(*shell)) return std::move(*error);
  if (shell->level().file_work()) return busy(*shell);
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

Start read_anywhere(ReadRequest& request, Turn& turn, Router& router) {
  const Time deadline =
      std::min(turn.caller->arrived + request.timeout.value_or(turn.config().interactive_timeout),
               turn.loop.from_real(turn.caller->command_limit));
  auto routing = router.command_to_read(deadline, turn);
  if (auto* error = std::get_if<Error>(&routing)) return std::move(*error);
  const auto* chosen = std::get_if<Router::Choice>(&routing);
  if (chosen == nullptr) return Later{};
  request.timeout = Duration();
  return read(*chosen, request, turn);
}

Start start_if_found(Outcome<ShellPtr> found, auto& request, Turn& turn) {
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  return start_on(std::get<0>(found), request, turn);
}

}  // namespace

Start start(Request& request, Turn& turn, const ShellTable& table, Router& router) {
  if (auto* command = std::get_if<ExecuteRequest>(&request)) return execute(*command, turn, table, router);
  if (auto* file = std::get_if<FileRequest>(&request)) return start_file_work(*file, turn, table, router);
  if (auto* input = std::get_if<InputRequest>(&request))
    return start_if_found(table.find(input->shell), *input, turn);
  if (auto* interrupt = std::get_if<InterruptRequest>(&request))
    return start_if_found(table.find(interrupt->shell), *interrupt, turn);
  auto& reading = std::get<ReadRequest>(request);
  return reading.shell.empty() ? read_anywhere(reading, turn, router)
                               : start_if_found(table.find_readable(reading.shell), reading, turn);
}

CommandWait::Options wait_options(const Turn& turn, std::optional<std::size_t> max_chars) {
  return {.reader = turn.caller->client.presence,
          .limit = turn.caller->command_limit,
          .max_chars = max_chars.value_or(turn.config().max_output_chars),
          .cut_style = max_chars ? CutStyle() : turn.config().cut_style};
}

}  // namespace shell_registry
