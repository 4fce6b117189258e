#include "shell_registry/core/seating.hpp"

#include <utility>

#include "shell_registry/core/shell_spec.hpp"
#include "shell_registry/shell/reports.hpp"

namespace shell_registry {
namespace {

Seating take(const std::shared_ptr<Shell>& shell, const Seat& seat, const Turn& turn) {
  if (seat.directory) {
    auto resolved =
        shell->location().machine().resolve_directory(*seat.directory, shell->location().directory());
    if (auto* error = std::get_if<Error>(&resolved)) return std::move(*error);
    seat.directory = std::get<std::string>(std::move(resolved));
  }
  if (ShellDriver& driver = shell->level().driver(); driver.plan().has_lost_its_client())
    driver.adopt_environment({inherited_variables(turn.caller->client), turn.caller->client.presence});
  return shell;
}

Seating await_entry(const std::shared_ptr<Shell>& shell, const Seat& seat, Turn& turn) {
  if (shell->level().asks() || !turn.can_wait_until()) return busy(*shell);
  seat.awaited = shell;
  turn.taken.insert(shell.get());
  return Later{};
}

/// Refuses a call that was made before its caller could know that the inner shell had ended. Its command
/// would otherwise run on the wrong machine.
std::optional<Error> unexpected_exit(Shell& shell, const Turn& turn) {
  auto& reported = shell.commons().inner_exit_reported_at;
  if (reported && turn.caller->arrived >= *reported) return std::nullopt;
  if (!reported) reported = shell.commons().loop.now();
  return error::BackOutside{shell.id(), shell.location().spec().place};
}

Seating seat_inside(const std::shared_ptr<Shell>& shell, const Seat& seat, Turn& turn) {
  Level& level = shell->level();
  if (!level.command())
    return &level != &shell->root() ? take(shell, seat, turn) : error::NothingInside{shell->id()};
  const bool may_be_shell = seat.placement.vouches_for_prompt || level.command()->is_launcher;
  if (seat.awaited || turn.is_occupied(*shell) || !may_be_shell) return busy(*shell);
  level.seek_inner();
  if (const auto& failure = shell->commons().entry_failure) return *failure;
  turn.wake = turn.now;
  return await_entry(shell, seat, turn);
}

Seating seat_in(const std::shared_ptr<Shell>& shell, const Seat& seat, Turn& turn) {
  if (!turn.may_use(*shell)) return error::OtherPolicy{shell->id()};
  shell->touch();
  if (turn.is_occupied(*shell) && turn.can_wait_until()) return Later{};
  if (seat.awaited && shell->commons().entry_failure) return *shell->commons().entry_failure;
  if (shell->level().entering_unaided()) return await_entry(shell, seat, turn);
  if (auto error = why_gone(*shell)) return std::move(*error);
  const auto& inside = seat.placement.inside;
  if (!inside.value_or(seat.prefers_inner)) return shell->running() ? busy(*shell) : take(shell, seat, turn);
  if (auto error = unexpected_exit(*shell, turn)) return std::move(*error);
  if (inside == true) return seat_inside(shell, seat, turn);
  return shell->level().command() ? busy(*shell) : take(shell, seat, turn);
}

}  // namespace

Seating find_seat(const Seat& seat, Turn& turn, const ShellTable& table, Router& router) {
  if (seat.awaited) return seat_in(std::shared_ptr(seat.awaited), seat, turn);
  if (seat.placement.shell) {
    auto found = table.find(*seat.placement.shell);
    if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
    return seat_in(std::get<0>(found), seat, turn);
  }
  auto routing = router.shell_for_command(seat.directory, turn);
  if (auto* error = std::get_if<Error>(&routing)) return std::move(*error);
  const auto* chosen = std::get_if<Router::Choice>(&routing);
  if (chosen == nullptr) return Later{};
  const bool is_connected = chosen->shell->root().base() != nullptr;
  return is_connected ? take(chosen->shell, seat, turn) : await_entry(chosen->shell, seat, turn);
}

std::optional<Error> why_gone(Shell& shell) {
  if (const auto& exit_code = shell.root().exit_code())
    return error::Crashed{shell.id(), *exit_code, shell.root().spec().via.has_value()};
  return shell.root().failure();
}

}  // namespace shell_registry
