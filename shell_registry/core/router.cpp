#include "shell_registry/core/router.hpp"

#include <algorithm>
#include <utility>

#include "shell_registry/shell/reports.hpp"

namespace shell_registry {
namespace {

/// How long a command that names no shell waits for the current one, whose variables it may need.
constexpr Duration current_shell_wait = std::chrono::seconds(1);
/// Past this, the earliest is forgotten. Its shells can still be used by their ids.
constexpr std::size_t max_departed_clients = 64;

note::SwitchedShell::Cause cause_of_switch(Shell& shell) {
  using enum note::SwitchedShell::Cause;
  if (shell.state() == Shell::State::archived) return cleaned_up;
  if (shell.state() == Shell::State::closed) return closed;
  return shell.root().exit_code() ? exited : taken;
}

bool is_free(Shell& shell, const Turn& turn) {
  return !shell.root().exit_code() && !shell.root().failure() && !shell.running() && !turn.is_occupied(shell);
}

/// A client that follows no command is an onlooker, and gets all shells.
std::vector<std::shared_ptr<Shell>> followed_by(const ClientScope& client,
                                                std::vector<std::shared_ptr<Shell>> shells) {
  if (std::ranges::any_of(shells, [&](const auto& shell) {
        return shell->commons().history.latest() && client.follows(*shell);
      }))
    std::erase_if(shells, [&](const auto& shell) { return !client.follows(*shell); });
  return shells;
}

}  // namespace

const ShellDriver* Router::origin(const ClientScope& client) {
  Level* base = client.route && client.route->current ? client.route->current->root().base() : nullptr;
  return base != nullptr ? &base->driver() : nullptr;
}

std::optional<Error> Router::settle_place(ExecuteRequest& request, const ClientScope& client) {
  if (request.shell) return std::nullopt;
  const Bearings bearings = client.bearings.value_or(Bearings());
  const auto found = table_.find(bearings.far_shell);
  Shell* const far = found.index() == 0 ? std::get<0>(found).get() : nullptr;
  const auto place = far != nullptr ? busy(*far).place : error::Busy::Place::here;

  // Under `via` all shells are on one machine, so `inside` can only mean a shell within one of them.
  if (client.config.via) request.inside = request.inside == true && place == error::Busy::Place::inside;
  if (!request.inside && bearings.in_doubt)
    return error::PlaceInDoubt{far != nullptr ? describe(*far) : ShellInfo{.id = bearings.far_shell}};
  request.inside = request.inside.value_or(false);
  if (!*request.inside) return std::nullopt;

  if (bearings.far_shell.empty()) return error::BadRequest{error::BadRequest::Fault::inside_without_shell};
  request.shell = bearings.far_shell;
  request.vouches_for_prompt = false;
  return std::nullopt;
}

void Router::on_result(ClientScope& client, Shell& shell, const Command* command) {
  if (!client.bearings) client.bearings.emplace();
  client.bearings->in_doubt = is_elsewhere(shell, command);
  if (client.bearings->in_doubt) client.bearings->far_shell = shell.id();
}

Router::Routing Router::shell_for_command(std::optional<std::string>& directory, Turn& turn) {
  auto& route = turn.caller->client.route;
  if (route && route->current && route->current->root().failure()) route->current.reset();
  const auto current = route ? route->current : nullptr;

  // A shell that an earlier call still occupies stays the current one, even if this call goes elsewhere.
  const bool stays_current = current && !current->root().exit_code() && turn.is_occupied(*current);
  if (stays_current && turn.can_wait_until(turn.caller->arrived + current_shell_wait)) return Later{};
  const bool connecting =
      current && !stays_current && current->root().entering() && current->root().base() == nullptr;
  if (connecting || (current && is_free(*current, turn))) return Choice{current};

  auto copy = copy_of_current(directory, turn);
  if (auto* error = std::get_if<Error>(&copy)) return std::move(*error);
  const auto shell = std::get<0>(copy);
  if (current)
    shell->commons().notes.emplace_back(note::SwitchedShell{current->id(), cause_of_switch(*current)});
  if (!stays_current) route->current = shell;
  return Choice{shell};
}

Outcome<std::shared_ptr<Shell>> Router::copy_of_current(std::optional<std::string>& directory, Turn& turn) {
  ClientScope& client = turn.caller->client;
  if (client.route)
    std::erase_if(client.route->auto_opened, [](const auto& shell) { return shell.expired(); });
  // A copy, since a client has no route until a shell has been opened for it.
  Route route = client.route.value_or(Route());
  if (route.current) route.current->refresh();
  // Until a launcher has led somewhere, nobody knows what a path means there.
  const ShellDriver* from = origin(client);
  const bool follows_source = from != nullptr && !directory;
  if (from != nullptr || !client.config.via) {
    auto resolved =
        from != nullptr
            ? from->machine().resolve_directory(directory.value_or("."), from->directory())
            : client.machine.resolve_directory(directory.value_or("."), client.folders().front().string());
    if (auto* error = std::get_if<Error>(&resolved)) {
      // The ended shell's directory is gone. Refuse this command, and let the next start in the workspace.
      if (!directory && route.current && route.current->root().exit_code()) client.route->current.reset();
      return std::move(*error);
    }
    directory = std::get<std::string>(std::move(resolved));
  }

  // The directory then comes with the state, since the running command may be about to change both.
  const auto followed = follows_source ? std::exchange(directory, std::nullopt) : std::nullopt;

  for (const auto& opened : route.auto_opened) {
    auto shell = opened.lock();
    if (!is_free(*shell, turn)) continue;
    if (route.current)
      shell->root().copy_state({route.current->id(), route.current->root().saved_state(), followed});
    return shell;
  }
  const auto spare = route.current ? nullptr : table_.take_spare(client);
  auto opened =
      spare ? spare
            : table_.open({.directory = from != nullptr ? directory : std::nullopt}, client, route.current);
  if (const auto* shell = std::get_if<0>(&opened)) {
    route.auto_opened.push_back(*shell);
    client.route = std::move(route);
  }
  return opened;
}

Router::Routing Router::command_to_read(Time deadline, Turn& turn) {
  const ClientScope& client = turn.caller->client;
  const auto current = client.route ? client.route->current : nullptr;
  std::shared_ptr<Shell> chosen;
  std::optional<News> oldest;
  std::shared_ptr<Shell> working;
  const auto shells = followed_by(client, table_.readable());
  for (const auto& shell : shells) {
    if (!turn.caller->has_had_turn) shell->refresh();
    if ((shell->level().command() || shell->root().watches_jobs()) && (!working || shell == current))
      working = shell;
    const auto news = news_of(*shell);
    if (news.empty() || turn.is_awaited(*news[0].command) || (oldest && oldest->since <= news[0].since))
      continue;
    oldest = news[0];
    chosen = shell;
  }
  if (oldest) return Choice{chosen, oldest->command};
  if (working && turn.now < deadline) {
    turn.wake = std::min(turn.wake, deadline);
    return Later{};
  }
  chosen = working ? working : current;
  if (!chosen && !shells.empty() && shells.back()->state() != Shell::State::archived) chosen = shells.back();
  if (!chosen) return error::NothingToRead{};
  return Choice{chosen, chosen->latest_command()};
}

void Router::on_departure(ClientScope& client) {
  // A reply that the loop still holds keeps the client, but no shell may outlive its host.
  auto route = std::exchange(client.route, std::nullopt);
  if (route && !route->current) route.reset();
  if (route || client.bearings.value_or(Bearings()).in_doubt)
    departed_.push_front({client.folders(), std::move(route), client.bearings});
  if (departed_.size() > max_departed_clients) departed_.pop_back();
}

void Router::hand_over_to(ClientScope& heir) {
  if (heir.route || departed_.empty()) return;
  auto chosen = std::ranges::find(departed_, heir.folders(), &Departed::folders);
  if (chosen == departed_.end() && heir.config.sandbox) return;
  if (chosen == departed_.end()) chosen = departed_.begin();
  heir.route = std::move(chosen->route);
  // It may be the same conversation, in a client that has been restarted.
  if (!heir.bearings) heir.bearings = chosen->bearings;
  departed_.erase(chosen);
}

}  // namespace shell_registry
