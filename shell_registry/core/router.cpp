#include "shell_registry/core/router.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "shell_registry/shell/reports.hpp"

namespace shell_registry {
namespace {

/// How long a command that names no shell waits for the current one, whose variables it may need.
constexpr Duration current_shell_wait = std::chrono::seconds(1);
/// How soon a command tries again, if another shell is being cleaned up to make room for its own.
constexpr Duration free_place_gap = std::chrono::milliseconds(5);
/// How many routes of departed clients are kept for heirs. Past this the earliest is forgotten, though its
/// shells can still be used by their ids.
constexpr std::size_t max_departed_clients = 64;

note::SwitchedShell::Cause cause_of_switch(Shell& shell, const Turn& turn) {
  using enum note::SwitchedShell::Cause;
  if (shell.state() == Shell::State::archived) return cleaned_up;
  if (shell.state() == Shell::State::closed) return closed;
  if (shell.root().exit_code()) return exited;
  return turn.may_use(shell) ? taken : other_policy;
}

bool is_free(Shell& shell, const Turn& turn) {
  return !shell.root().exit_code() && !shell.root().failure() && !shell.running() && !turn.is_occupied(shell);
}

/// The client's free shells that were opened automatically. Finished subagents and earlier policies leave
/// such shells behind, which would otherwise use up `max_shells`.
std::vector<std::shared_ptr<Shell>> free_auto_opened(const Turn& turn) {
  std::vector<std::shared_ptr<Shell>> shells;
  for (const auto& opened : *turn.caller->client.auto_opened) {
    if (auto shell = opened.lock(); shell && is_free(*shell, turn)) shells.push_back(std::move(shell));
  }
  return shells;
}

bool has_workspace(const ClientScope& client) {
  return client.machine.resolve_directory(".", client.folders().front().string()).index() == 0;
}

/// Makes `directory` absolute, or sets it to the current shell's, for a shell that is to take over from the
/// current one.
std::optional<Error> resolve_directory(std::optional<std::string>& directory, ClientScope& client) {
  const ShellDriver* from = Router::origin(client);
  // Until a launcher has led somewhere, nobody knows what a path means there.
  if (from == nullptr && client.config.via) return std::nullopt;
  const bool uses_workspace = from == nullptr || (client.route->has_lost_directory && !directory);
  auto resolved =
      (from != nullptr ? from->machine() : client.machine)
          .resolve_directory(directory.value_or("."),
                             uses_workspace ? client.folders().front().string() : from->directory());
  if (auto* error = std::get_if<Error>(&resolved)) {
    // The ended shell's directory has gone. This command was meant to run there, so it is refused. The next
    // starts in the workspace, and still gets the shell's state.
    if (from != nullptr && !directory && client.route->current->root().exit_code())
      client.route->has_lost_directory = true;
    return std::move(*error);
  }
  directory = std::get<std::string>(std::move(resolved));
  return std::nullopt;
}

/// Which commands a read that names no shell may be about.
class Interest {
 public:
  Interest(const ClientScope& client, const std::vector<std::shared_ptr<Shell>>& shells) : client_(client) {
    is_onlooker_ = std::ranges::none_of(shells, [this](const auto& shell) { return !!latest_in(*shell); });
  }

  bool operator()(const std::shared_ptr<Command>& command) const {
    return command && (is_onlooker_ || command->concerns(client_.presence));
  }
  /// The shell's latest command that is of interest. Null if there is none.
  [[nodiscard]] std::shared_ptr<Command> latest_in(Shell& shell) const {
    if ((*this)(shell.level().command())) return shell.level().command();
    const auto newest_first = shell.commons().history.commands() | std::views::reverse;
    const auto found = std::ranges::find_if(newest_first, *this);
    return found != newest_first.end() ? *found : nullptr;
  }
  /// Whether a command of interest runs in the shell, or has left a job there whose end is still to come.
  [[nodiscard]] bool expects_news_of(Shell& shell) const {
    const auto has_jobs = [this](const auto& command) { return !command->jobs.empty() && (*this)(command); };
    return (*this)(shell.level().command()) ||
           (shell.root().watches_jobs() && std::ranges::any_of(shell.commons().history.commands(), has_jobs));
  }

 private:
  const ClientScope& client_;
  /// No command concerns this client, so it may read about those of all clients.
  bool is_onlooker_ = false;
};

}  // namespace

const ShellDriver* Router::origin(const ClientScope& client) {
  Level* base = client.route && client.route->current ? client.route->current->root().base() : nullptr;
  return base != nullptr ? &base->driver() : nullptr;
}

std::optional<Error> Router::settle_place(Placement& request, ClientScope& client) {
  if (request.shell) return std::nullopt;
  hand_over_to(client);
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

std::optional<Error> Router::settle_place(CopyFileRequest& request, ClientScope& client) {
  // If a copy names a shell for only one of its files, the other file is on this machine.
  const bool names_a_shell = request.from.shell || request.to.shell;
  for (FileAddress* address : {&request.from, &request.to}) {
    if (names_a_shell && !address->shell) address->inside = address->inside.value_or(false);
    if (auto error = settle_place(*address, client)) return error;
  }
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
  if (current && turn.may_use(*current) && (connecting || is_free(*current, turn))) return Choice{current};

  auto copy = copy_of_current(directory, turn);
  if (auto* error = std::get_if<Error>(&copy)) {
    const bool retries = std::holds_alternative<error::TooManyShells>(*error) &&
                         table_.free_place_among(free_auto_opened(turn)) && turn.can_wait_until();
    if (!retries) return std::move(*error);
    turn.wake = std::min(turn.wake, turn.now + free_place_gap);
    return Later{};
  }
  const auto shell = std::get<0>(copy);
  if (current)
    shell->commons().notes.emplace_back(note::SwitchedShell{current->id(), cause_of_switch(*current, turn)});
  if (!stays_current) {
    route->current = shell;
    route->has_lost_directory = false;
  }
  return Choice{shell};
}

Outcome<std::shared_ptr<Shell>> Router::copy_of_current(std::optional<std::string>& directory, Turn& turn) {
  ClientScope& client = turn.caller->client;
  if (client.route)
    std::erase_if(client.route->auto_opened, [](const auto& shell) { return shell.expired(); });
  // Work on a copy of the route, since a client must have none until a shell has been opened for it.
  Route route = client.route.value_or(Route());
  if (route.current) route.current->refresh();
  const ShellDriver* from = origin(client);
  const bool follows_source = from != nullptr && !directory && !route.has_lost_directory;
  if (auto error = resolve_directory(directory, client)) return std::move(*error);
  // A shell that follows its source gets the directory together with the state, since the source's running
  // command may be about to change both.
  const auto followed = follows_source ? std::exchange(directory, std::nullopt) : std::nullopt;

  for (const auto& opened : route.auto_opened) {
    auto shell = opened.lock();
    if (!is_free(*shell, turn) || !turn.may_use(*shell)) continue;
    if (route.current)
      shell->root().copy_state({route.current->id(), route.current->root().saved_state(), followed});
    return shell;
  }
  const bool starts_in_workspace = from == nullptr && (client.config.via || has_workspace(client));
  const auto& sandbox = turn.caller->sandbox;
  const auto spare = !route.current && !sandbox && starts_in_workspace ? table_.take_spare(client) : nullptr;
  auto opened = spare ? spare
                      : table_.open({.directory = starts_in_workspace ? std::nullopt : directory}, client,
                                    sandbox, route.current);
  if (const auto* shell = std::get_if<0>(&opened)) {
    route.auto_opened.push_back(*shell);
    std::erase_if(*client.auto_opened, [](const auto& earlier) { return earlier.expired(); });
    client.auto_opened->push_back(*shell);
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
  const auto shells = table_.readable();
  const Interest interest(client, shells);
  for (const auto& shell : shells) {
    if (!turn.caller->has_had_turn) shell->refresh();
    if (interest.expects_news_of(*shell) && (!working || shell == current)) working = shell;
    const auto news = news_of(*shell);
    const auto first = std::ranges::find_if(
        news, [&](const News& each) { return interest(each.command) && !turn.is_awaited(*each.command); });
    if (first == news.end() || (oldest && oldest->since <= first->since)) continue;
    oldest = *first;
    chosen = shell;
  }
  if (oldest) return Choice{chosen, oldest->command};
  if (working && turn.now < deadline) {
    turn.wake = std::min(turn.wake, deadline);
    return Later{};
  }
  chosen = working ? working : current;
  for (const auto& shell : shells | std::views::reverse) {
    const bool is_others = shell->latest_command() && !interest.latest_in(*shell);
    if (!chosen && !is_others && shell->state() != Shell::State::archived) chosen = shell;
  }
  if (!chosen) return error::NothingToRead{};
  return Choice{chosen, interest.latest_in(*chosen)};
}

void Router::on_departure(ClientScope& client) {
  // Take the route out of the client. A reply that the loop still holds keeps the client alive, and the
  // route's shells must not outlive their host.
  auto route = std::exchange(client.route, std::nullopt);
  if (client.is_branch) return;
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
  // The heir may be the same conversation in a client that has been restarted, and so may still have another
  // machine in mind.
  if (!heir.bearings) heir.bearings = chosen->bearings;
  departed_.erase(chosen);
}

}  // namespace shell_registry
