#include "shell_registry/registry.hpp"

#include <algorithm>
#include <list>
#include <utility>

#include "shell_registry/core/queue.hpp"
#include "shell_registry/host/local/local_host.hpp"
#include "shell_registry/shell/person.hpp"
#include "shell_registry/shell/reports.hpp"

namespace shell_registry {
namespace {

/// Announcements go with every result, so a running command is looked at no more often than this for them.
constexpr Duration announcement_look_gap = std::chrono::milliseconds(100);

/// Whether it will be ready for a first command, or fail, without anyone's help.
bool is_opening(Shell& shell) {
  if (shell.root().failure() || shell.state() > Shell::State::open) return false;
  Level& level = shell.level();
  return shell.state() == Shell::State::starting || level.driver().plan().restoring() ||
         level.entering_unaided();
}

/// A call that says nothing once its client has left, and whose result then stays unread.
template <class T>
Call<T> while_present(const std::shared_ptr<ClientScope>& client, Call<T> call) {
  call.reply = [client, reply = std::move(call.reply)](Outcome<T> outcome) {
    client->presence ? reply(std::move(outcome)) : client->delivery.rewind();
    client->delivery = {};
  };
  if (call.progress) {
    call.progress = [client, progress = std::move(call.progress)](std::string line) {
      if (client->presence) progress(std::move(line));
    };
  }
  return call;
}

}  // namespace

/// Whatever wakes the loop, `advance` reads the shells, does all that has become due, and replies last, so
/// that a reply may call back in.
struct Registry::Impl {
  using Replies = Queue::Replies;
  using OnCancel = std::stop_callback<std::function<void()>>;

  struct Opening {
    std::shared_ptr<ClientScope> client;
    std::shared_ptr<Shell> shell;
    Call<ShellInfo> call;
    /// By the real clock, as is `Closing::limit`.
    Time limit;
  };
  struct Closing {
    std::string shell_id;
    Call<std::string> call;
    /// The grace may be longer than a call can wait.
    Time limit;
    std::shared_ptr<bool> is_gone = std::make_shared<bool>();
  };

  Impl(std::unique_ptr<Host> system, Config settings) : host(std::move(system)), config(std::move(settings)) {
    loop.on_wake([this] {
      if (!scheduled) advance(false);
    });
  }

  void schedule() {
    if (std::exchange(scheduled, true)) return;
    loop.post([this] {
      scheduled = false;
      advance(true);
    });
  }

  void submit(const std::shared_ptr<ClientScope>& client, Request request, Call<CommandResult> call) {
    // The reply owns the callback, so that it lasts as long as the call.
    auto on_cancel = std::make_shared<OnCancel>(call.cancel, [this] { schedule(); });
    call.reply = [reply = std::move(call.reply), on_cancel](auto outcome) { reply(std::move(outcome)); };
    schedule();
    queue.submit(*client, std::move(request), while_present(client, std::move(call)));
    // Now, so that calls of every kind take effect in the order in which they were made.
    queue.start_calls(loop.now());
  }

  /// Null if there is no such shell. What the caller does with it may have to be followed up.
  std::shared_ptr<Shell> attend_to(std::string_view shell) {
    schedule();
    auto found = table.find(shell);
    return found.index() == 0 ? std::get<0>(std::move(found)) : nullptr;
  }

  template <class T>
  void reply_soon(Call<T> call, Outcome<T> outcome) {
    loop.post([call = std::move(call), outcome = std::move(outcome)] {
      if (!call.cancel.stop_requested()) call.reply(outcome);
    });
  }

  void advance(bool scheduled_turn) {
    for (const ShellTable::Entry& entry : table.entries()) entry.shell->receive(scheduled_turn);
    const Time now = loop.now();
    Replies replies;
    Time wake = queue.start_calls(now);
    const auto attended = queue.attended();
    const std::size_t crowd = std::max<std::size_t>(attended.size() + openings.size(), 1) - 1;
    for (const ShellTable::Entry& entry : table.entries()) {
      entry.shell->introduce();
      const bool was_stopping = entry.shell->stopping();
      wake = std::min(wake, entry.shell->advance(now, attended.contains(entry.shell.get()), crowd));
      if (was_stopping && !entry.shell->stopping()) wake = now;
    }
    // A read of any shell may have been waiting for what the shells have just found.
    wake = std::min(wake, queue.start_calls(now));
    wake = std::min(wake, finish_openings(now, replies));
    wake = std::min(wake, finish_closings(now, replies));
    wake = std::min(wake, queue.finish_calls(now, replies));
    for (const ShellTable::Entry& entry : table.entries()) queue.put_questions(*entry.shell, replies);
    wake = loop.halfway_to(std::min(wake, table.start_up_spare(now, scheduled_turn)));
    wake = std::min(wake, table.expire(now));
    if (wake <= now) {
      schedule();
    } else {
      loop.wake_at(wake);
    }
    for (const auto& reply : replies) reply();
  }

  Time finish_openings(Time now, Replies& replies) {
    Time wake = Time::max();
    openings.remove_if([&](Opening& opening) {
      Shell& shell = *opening.shell;
      if (opening.call.cancel.stop_requested()) return true;
      if (const Time limit = loop.from_real(opening.limit); is_opening(shell) && now < limit) {
        wake = std::min(wake, limit);
        return false;
      }
      if (!shell.root().failure()) Router::on_result(*opening.client, shell, nullptr);
      ShellInfo info = describe(shell);
      info.notes = std::exchange(shell.commons().notes, {});
      const auto outcome = shell.root().failure() ? Outcome<ShellInfo>(*shell.root().failure()) : info;
      replies.emplace_back([reply = std::move(opening.call.reply), outcome] { reply(outcome); });
      return true;
    });
    return wake;
  }

  Time finish_closings(Time now, Replies& replies) {
    Time wake = Time::max();
    closings.remove_if([&](Closing& closing) {
      if (closing.call.cancel.stop_requested()) return true;
      if (const Time limit = loop.from_real(closing.limit); !*closing.is_gone && now < limit) {
        wake = std::min(wake, limit);
        return false;
      }
      replies.emplace_back([reply = std::move(closing.call.reply), id = closing.shell_id] { reply(id); });
      return true;
    });
    return wake;
  }

  std::unique_ptr<Host> host;
  Config config;
  StallFreeLoop loop{host->loop()};
  Machine& machine = host->machine();
  Observers observers;
  ShellTable table{*host, loop, config, observers};
  Router router{table};
  Queue queue{loop, table, router};
  std::list<Opening> openings;
  std::list<Closing> closings;
  bool scheduled = false;
};

Registry::Registry(boost::asio::io_context& io, const Config& config)
    : Registry(make_local_host(io, config), config) {}

Registry::Registry(std::unique_ptr<Host> host, Config config)
    : impl_(std::make_shared<Impl>(std::move(host), std::move(config))),
      client_(std::make_shared<ClientScope>(ClientScope{impl_->machine, impl_->config})) {}

Registry::Registry(Registry& other, ClientSettings client)
    : impl_(other.impl_),
      client_(std::make_shared<ClientScope>(
          ClientScope{impl_->machine, std::move(client.config),
                      ClientScope::Origin{std::move(client.environment), client.directory.string()}})) {
  client_->config.max_shells = impl_->config.max_shells;
  client_->config.grace = impl_->config.grace;
  client_->config.idle_timeout = impl_->config.idle_timeout;
  client_->config.max_spool_bytes = impl_->config.max_spool_bytes;
  client_->config.max_total_spool_bytes = impl_->config.max_total_spool_bytes;
  impl_->table.number_after(client.legacy.last_shell_number);
  if (client.legacy.place_in_doubt) client_->bearings = {.in_doubt = true};
}

Registry::Registry(Registry& trunk, Branch /*tag*/)
    : impl_(trunk.impl_),
      client_(std::make_shared<ClientScope>(ClientScope{.machine = impl_->machine,
                                                        .config = trunk.client_->config,
                                                        .origin = trunk.client_->origin,
                                                        .workspace = trunk.client_->workspace,
                                                        .route = Route(),
                                                        .auto_opened = trunk.client_->auto_opened,
                                                        .is_branch = true})) {}

Registry::~Registry() {
  client_->presence.reset();
  impl_->queue.drop_calls(*client_);
  impl_->router.on_departure(*client_);
  if (impl_.use_count() > 1) impl_->schedule();
}

std::optional<Error> Registry::set_workspace(std::vector<std::filesystem::path> folders) {
  if (config().sandbox) {
    auto writable = impl_->machine.writable_folders(*config().sandbox, folders);
    if (auto* error = std::get_if<Error>(&writable)) return std::move(*error);
  }
  client_->workspace = std::move(folders);
  if (impl_->table.has_spare_for(*client_)) start_ahead();
  return std::nullopt;
}

void Registry::start_ahead() {
  // Later, so that whatever the caller is about to send does not wait for a fork.
  impl_->loop.post([impl = impl_.get(), client = client_] {
    if (client->presence && impl->router.needs_first_shell(*client)) impl->table.start_spare(*client);
    impl->schedule();
  });
}

void Registry::open(OpenRequest request, Call<ShellInfo> call) {
  call = while_present(client_, std::move(call));
  // First, so that a stall from here on is seen as one.
  impl_->schedule();
  auto opened = impl_->table.open(std::move(request), *client_, call.sandbox);
  if (auto* error = std::get_if<Error>(&opened)) return impl_->reply_soon<ShellInfo>(std::move(call), *error);
  const Time limit = call.arrived.value_or(impl_->loop.real_now()) + config().max_wait;
  impl_->openings.push_back({client_, std::get<0>(opened), std::move(call), limit});
}

void Registry::execute(ExecuteRequest request, Call<CommandResult> call) {
  if (auto error = settle_place(request))
    return impl_->reply_soon<CommandResult>(while_present(client_, std::move(call)), std::move(*error));
  impl_->submit(client_, std::move(request), std::move(call));
}

std::optional<Error> Registry::settle_place(ExecuteRequest& request) {
  Placement placement{request.shell, request.inside, request.vouches_for_prompt};
  auto error = impl_->router.settle_place(placement, *client_);
  request.shell = placement.shell;
  request.inside = placement.inside;
  request.vouches_for_prompt = placement.vouches_for_prompt;
  return error;
}

void Registry::use_file(FileRequest request, Call<CommandResult> call) {
  if (auto error = settle_place(request))
    return impl_->reply_soon<CommandResult>(while_present(client_, std::move(call)), std::move(*error));
  impl_->submit(client_, std::move(request), std::move(call));
}

std::optional<Error> Registry::settle_place(FileRequest& request) {
  return std::visit([this](auto& work) { return impl_->router.settle_place(work, *client_); }, request.work);
}

void Registry::send_input(InputRequest request, Call<CommandResult> call) {
  impl_->submit(client_, std::move(request), std::move(call));
}

void Registry::read(ReadRequest request, Call<CommandResult> call) {
  if (request.shell.empty()) impl_->router.hand_over_to(*client_);
  impl_->submit(client_, std::move(request), std::move(call));
}

void Registry::interrupt(std::string_view shell, Call<CommandResult> call) {
  impl_->submit(client_, InterruptRequest{std::string(shell)}, std::move(call));
}

void Registry::close(std::string_view shell, Call<std::string> call) {
  call = while_present(client_, std::move(call));
  auto found = impl_->table.find_readable(shell);
  if (auto* error = std::get_if<Error>(&found))
    return impl_->reply_soon<std::string>(std::move(call), *error);
  impl_->schedule();
  const auto closing = std::get<0>(found);
  if (client_->bearings && client_->bearings->far_shell == closing->id()) client_->bearings->in_doubt = false;
  const Time limit = call.arrived.value_or(impl_->loop.real_now()) + config().max_wait;
  impl_->closings.push_back({closing->id(), std::move(call), limit});
  impl_->table.close(closing, [impl = impl_.get(), is_gone = impl_->closings.back().is_gone] {
    *is_gone = true;
    impl->schedule();
  });
}

std::vector<std::string> Registry::lasting_jobs(std::string_view shell) {
  const auto found = impl_->table.find(shell);
  return found.index() == 0 ? std::get<0>(found)->root().lasting_jobs() : std::vector<std::string>();
}

std::vector<ShellInfo> Registry::list() {
  auto shells = peek();
  for (const ShellTable::Entry& entry : impl_->table.entries()) {
    if (status_of(*entry.shell) == ShellStatus::waiting_for_input) entry.shell->level().lift_timeout();
  }
  return shells;
}

std::vector<ShellInfo> Registry::peek() {
  for (const ShellTable::Entry& entry : impl_->table.entries()) {
    if (!entry.shell->running()) continue;
    entry.shell->refresh();
    impl_->schedule();
  }
  return impl_->table.list();
}

std::vector<Announcement> Registry::take_announcements() {
  std::vector<Announcement> all;
  for (const auto& shell : impl_->table.readable()) {
    if (shell->running()) impl_->schedule();
    shell->root().look_at_jobs(impl_->loop.now());
    if (impl_->loop.now() - shell->commons().console.looked() >= announcement_look_gap) shell->refresh();
    for (const auto& [command, event, since] : news_of(*shell)) {
      if (!command->concerns(client_->presence) || impl_->queue.awaits(*command)) continue;
      auto cursor = command->feed->announce(event);
      if (!cursor) continue;
      all.push_back({shell->id(), command->id,
                     command->end ? command->end->status : CommandStatus::waiting_for_input,
                     command->exit_code(), command->feed->has_reported_end()});
      if (client_->origin) client_->delivery.add(command->feed, std::move(cursor));
    }
  }
  return all;
}

std::shared_ptr<const Delivery> Registry::take_delivery() {
  return client_->delivery.empty() ? nullptr
                                   : std::make_shared<Delivery>(std::exchange(client_->delivery, {}));
}

void Registry::redeliver(const Delivery& lost) {
  lost.rewind();
  impl_->schedule();
}

void Registry::hold_results(bool held) {
  client_->results_held = held;
  impl_->schedule();
}

Outcome<Destination> Registry::destination(const std::optional<std::string>& shell,
                                           const std::optional<std::string>& directory) {
  if (!shell) impl_->router.hand_over_to(*client_);
  const ShellDriver* driver = Router::origin(*client_);
  Destination destination;
  if (shell) {
    auto found = impl_->table.find(*shell);
    if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
    Shell& named = *std::get<0>(found);
    driver = &named.location();
    if (const auto running = named.running()) destination.command = running->text;
    if (named.level().command()) {
      destination.hides_input = named.commons().console.hides_input(named.level().tty());
      destination.at_prompt = named.commons().console.at_shell_prompt(named.level().tty());
    }
  }
  if (driver == nullptr && client_->config.via) return Destination{directory.value_or("")};
  destination.directory = driver != nullptr ? driver->directory() : client_->folders().front().string();
  if (driver != nullptr) destination.inside = driver->spec().place;
  if (directory) {
    auto resolved = (driver != nullptr ? driver->machine() : impl_->machine)
                        .resolve_directory(*directory, destination.directory);
    if (auto* error = std::get_if<Error>(&resolved)) return std::move(*error);
    destination.directory = std::get<std::string>(resolved);
  }
  return destination;
}

std::vector<std::filesystem::path> Registry::workspace_of(std::string_view shell_id) const {
  for (const ShellTable::Entry& entry : impl_->table.entries()) {
    if (entry.shell->id() == shell_id) return entry.workspace;
  }
  return {};
}

void Registry::watch(Observer& observer) {
  impl_->observers.push_back(&observer);
}

void Registry::unwatch(Observer& observer) {
  std::erase(impl_->observers, &observer);
}

Outcome<std::string> Registry::repaint(std::string_view shell) {
  auto found = impl_->table.find(shell);
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  return std::get<0>(found)->commons().console.terminal().repaint();
}

bool Registry::type(std::string_view shell, std::string_view bytes) {
  const auto found = impl_->attend_to(shell);
  return found && found->type(bytes);
}

bool Registry::stop_for_person(std::string_view shell, int command_id) {
  const auto found = impl_->attend_to(shell);
  return found && shell_registry::stop_for_person(*found, command_id);
}

Outcome<Scrollback> Registry::scrollback(std::string_view shell, std::optional<Scrollback::Mark> before,
                                         std::size_t max_bytes) const {
  auto found = impl_->table.find_readable(shell);
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  return shell_registry::scrollback(std::get<0>(found)->commons().history, before, max_bytes);
}

Outcome<Prompt> Registry::take_up_prompt(std::string_view shell) {
  impl_->schedule();
  auto found = impl_->table.find(shell);
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  return shell_registry::take_up_prompt(*std::get<0>(found));
}

bool Registry::still_asks(const Prompt& prompt) {
  const auto found = impl_->attend_to(prompt.shell_id);
  return found && shell_registry::still_asks(*found, prompt);
}

bool Registry::answer(const Prompt& prompt, std::string_view line) {
  const auto found = impl_->attend_to(prompt.shell_id);
  return found && shell_registry::answer(*found, prompt, line);
}

void Registry::remove_at_exit(const std::filesystem::path& path) {
  impl_->host->files().remove_at_exit(path);
}

const Config& Registry::config() const {
  return client_->config;
}

Legacy Registry::legacy() const {
  return {impl_->table.last_number(), client_->bearings && client_->bearings->in_doubt};
}

std::optional<int> Registry::shell_number(std::string_view id) {
  return ShellTable::number_of(id);
}

std::vector<std::string> Registry::supported_shells() {
  std::vector<std::string> names;
  for (const Dialect* dialect : local_dialects()) names.emplace_back(dialect->name());
  return names;
}

std::vector<std::string> Registry::available_shells() const {
  auto names = supported_shells();
  const Variables environment = client_->environment();
  std::erase_if(names,
                [&](const std::string& name) { return !impl_->machine.find_shell(name, environment, ""); });
  return names;
}

}  // namespace shell_registry
