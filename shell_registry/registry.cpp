#include "shell_registry/registry.hpp"

#include <algorithm>
#include <list>
#include <utility>

#include "base/posix/programs.hpp"
#include "shell_registry/core/departed_clients.hpp"
#include "shell_registry/core/dispatcher.hpp"
#include "shell_registry/core/undo.hpp"
#include "shell_registry/host/posix/posix_host.hpp"
#include "shell_registry/sandbox/confinement.hpp"

namespace shell_registry {
namespace {

void run_undo(const std::vector<std::function<void()>>& steps) {
  for (const auto& step : steps) step();
}

/// A call that says nothing once its client has left, and whose result then stays unread.
template <class T>
Call<T> while_present(const std::shared_ptr<ClientScope>& client, Call<T> call) {
  call.reply = [client, reply = std::move(call.reply)](Outcome<T> outcome) {
    if (!client->presence) return run_undo(std::exchange(client->undo, {}));
    reply(std::move(outcome));
    client->undo.clear();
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
  using Replies = std::vector<std::function<void()>>;
  using OnCancel = std::stop_callback<std::function<void()>>;

  struct Opening {
    std::shared_ptr<Shell> shell;
    Call<ShellInfo> call;
    Time limit;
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

  void submit(const std::shared_ptr<ClientScope>& client, Dispatcher::Request request,
              Call<CommandResult> call) {
    // The reply owns the callback, so that it lasts as long as the call.
    auto on_cancel = std::make_shared<OnCancel>(call.cancel, [this] { schedule(); });
    call.reply = [reply = std::move(call.reply), on_cancel](auto outcome) { reply(std::move(outcome)); };
    dispatcher.submit(*client, std::move(request), while_present(client, std::move(call)));
    // Now, so that calls of every kind take effect in the order in which they were made.
    dispatcher.start_calls(loop.now());
    schedule();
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
    Time wake = dispatcher.start_calls(now);
    for (const ShellTable::Entry& entry : table.entries()) {
      const bool was_stopping = entry.shell->stopping();
      wake = std::min(wake, entry.shell->advance(now, dispatcher.attends(*entry.shell)));
      if (was_stopping && !entry.shell->stopping()) wake = now;
    }
    // A read of any shell may have been waiting for what the shells have just found.
    wake = std::min(wake, dispatcher.start_calls(now));
    wake = std::min(wake, finish_openings(now, replies));
    wake = std::min(wake, dispatcher.finish_calls(now, replies));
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
      if (shell.opening() && !shell.start_failure() && !shell.closed() && now < opening.limit) {
        wake = std::min(wake, opening.limit);
        return false;
      }
      ShellInfo info = shell.info();
      info.notices = shell.take_notices();
      info.findings = shell.take_findings();
      const auto outcome = shell.start_failure() ? Outcome<ShellInfo>(*shell.start_failure()) : info;
      replies.emplace_back([reply = std::move(opening.call.reply), outcome] { reply(outcome); });
      return true;
    });
    return wake;
  }

  std::unique_ptr<Host> host;
  Config config;
  EventLoop& loop = host->loop();
  Machine& machine = host->machine();
  Observers observers;
  ShellTable table{*host, config, observers};
  DepartedClients departed{table};
  Dispatcher dispatcher{*host, table};
  std::list<Opening> openings;
  bool scheduled = false;
};

Registry::Registry(boost::asio::io_context& io, Config config)
    : Registry(make_posix_host(io), std::move(config)) {
  if (impl_->config.sandbox) require_sandbox(*impl_->config.sandbox);
}

Registry::Registry(std::unique_ptr<Host> host, Config config)
    : impl_(std::make_shared<Impl>(std::move(host), std::move(config))),
      client_(std::make_shared<ClientScope>(ClientScope{impl_->machine, impl_->config})) {}

Registry::Registry(Registry& other, ClientSettings client)
    : impl_(other.impl_),
      client_(std::make_shared<ClientScope>(
          ClientScope{impl_->machine, std::move(client.config),
                      ClientScope::Origin{std::move(client.environment), client.directory}})) {
  client_->config.max_shells = impl_->config.max_shells;
  client_->config.idle_timeout = impl_->config.idle_timeout;
  client_->config.max_spool_bytes = impl_->config.max_spool_bytes;
  client_->config.max_total_spool_bytes = impl_->config.max_total_spool_bytes;
}

Registry::~Registry() {
  client_->presence.reset();
  impl_->dispatcher.drop_calls(*client_);
  impl_->departed.add(client_);
  if (impl_.use_count() > 1) impl_->schedule();
}

std::optional<Error> Registry::set_workspace(std::vector<std::filesystem::path> folders) {
  if (config().sandbox) {
    auto writable = impl_->machine.writable_folders(*config().sandbox, folders);
    if (auto* error = std::get_if<Error>(&writable)) return std::move(*error);
  }
  client_->workspace = std::move(folders);
  return std::nullopt;
}

void Registry::open(OpenRequest request, Call<ShellInfo> call) {
  call = while_present(client_, std::move(call));
  auto opened = impl_->table.open(std::move(request), *client_, false);
  if (auto* error = std::get_if<Error>(&opened)) return impl_->reply_soon<ShellInfo>(std::move(call), *error);
  const Time limit = call.arrived.value_or(impl_->loop.now()) + config().max_wait;
  impl_->openings.push_back({std::get<0>(opened), std::move(call), limit});
  impl_->schedule();
}

void Registry::execute(ExecuteRequest request, Call<CommandResult> call) {
  if (!request.shell) impl_->departed.hand_over_to(*client_);
  impl_->submit(client_, std::move(request), std::move(call));
}

void Registry::send_input(InputRequest request, Call<CommandResult> call) {
  impl_->submit(client_, std::move(request), std::move(call));
}

void Registry::read(ReadRequest request, Call<CommandResult> call) {
  if (request.shell.empty()) impl_->departed.hand_over_to(*client_);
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
  impl_->table.close(closing, [impl = impl_.get(), call = std::move(call), id = closing->id()] {
    impl->reply_soon<std::string>(call, id);
  });
}

std::vector<ShellInfo> Registry::list() {
  auto shells = peek();
  for (const ShellTable::Entry& entry : impl_->table.entries()) {
    if (entry.shell->status() == ShellStatus::waiting_for_input) entry.shell->lift_timeout();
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
    if (!client_->follows(*shell)) continue;
    const bool was_running = shell->running() != nullptr;
    const std::size_t before = all.size();
    shell->announce(all, [&](int command_id) { return impl_->dispatcher.reports(*shell, command_id); });
    for (std::size_t index = before; client_->origin && index < all.size(); ++index) {
      if (const auto command = shell->command(all[index].command_id); command.index() == 0)
        client_->undo.push_back(undo_for_announcement(std::get<0>(command)));
    }
    if (was_running) impl_->schedule();
  }
  return all;
}

std::function<void()> Registry::take_undo() {
  if (client_->undo.empty()) return nullptr;
  return [weak = std::weak_ptr(impl_), steps = std::exchange(client_->undo, {})] {
    const auto impl = weak.lock();
    if (!impl) return;
    run_undo(steps);
    impl->schedule();
  };
}

void Registry::hold_results(bool held) {
  client_->results_held = held;
  impl_->schedule();
}

Outcome<Destination> Registry::destination(const std::optional<std::string>& shell,
                                           const std::optional<std::string>& directory) {
  if (!shell) impl_->departed.hand_over_to(*client_);
  const ShellDriver* current = client_->current ? client_->current->home() : nullptr;
  if (!shell && current == nullptr && client_->config.via) return Destination{directory.value_or("")};
  const Machine* machine = current != nullptr ? &current->machine() : &impl_->machine;
  Destination destination{.directory = client_->current_directory(),
                          .inside = current != nullptr ? current->spec().place : std::nullopt};
  if (shell) {
    auto found = impl_->table.find(*shell);
    if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
    const Shell& named = *std::get<0>(found);
    destination = {named.directory(), named.info().command, named.hides_input(), named.info().inside};
    machine = &named.machine();
  }
  if (directory) {
    auto resolved = machine->resolve_directory(*directory, destination.directory);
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

Outcome<std::string> Registry::repaint(std::string_view shell) {
  auto found = impl_->table.find(shell);
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  return std::get<0>(found)->console().terminal().repaint();
}

bool Registry::type(std::string_view shell, std::string_view bytes) {
  const auto found = impl_->table.find(shell);
  impl_->schedule();
  return found.index() == 0 && std::get<0>(found)->type(bytes);
}

void Registry::remove_at_exit(const std::filesystem::path& path) {
  impl_->host->files().remove_at_exit(path);
}

const Config& Registry::config() const {
  return client_->config;
}

std::vector<std::string> Registry::supported_shells() {
  std::vector<std::string> names;
  for (const Dialect* dialect : all_dialects()) names.emplace_back(dialect->name());
  return names;
}

std::vector<std::string> Registry::installed_shells() {
  auto names = supported_shells();
  std::erase_if(names, [](const std::string& name) { return !base::find_program(name); });
  return names;
}

std::vector<std::string> Registry::available_shells() const {
  auto names = supported_shells();
  std::erase_if(names, [&](const std::string& name) { return !client_->find_shell(name); });
  return names;
}

}  // namespace shell_registry
