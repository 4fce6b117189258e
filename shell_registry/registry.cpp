#include "shell_registry/registry.hpp"

#include <utility>

#include "shell_registry/core/engine.hpp"
#include "shell_registry/host/local/local_host.hpp"
#include "shell_registry/shell/person.hpp"
#include "shell_registry/shell/reports.hpp"

namespace shell_registry {
namespace {

/// Announcements go with every result, so a running command is looked at no more often than this for them.
constexpr Duration announcement_look_gap = std::chrono::milliseconds(100);

}  // namespace

Registry::Registry(boost::asio::io_context& io, const Config& config)
    : Registry(make_local_host(io, config), config) {}

Registry::Registry(std::unique_ptr<Host> host, Config config)
    : engine_(std::make_shared<Engine>(std::move(host), std::move(config))),
      client_(std::make_shared<ClientScope>(ClientScope{engine_->machine, engine_->config})) {}

Registry::Registry(Registry& other, ClientSettings client)
    : engine_(other.engine_),
      client_(std::make_shared<ClientScope>(
          ClientScope{engine_->machine, std::move(client.config),
                      ClientScope::Origin{std::move(client.environment), client.directory.string()}})) {
  client_->config.max_shells = engine_->config.max_shells;
  client_->config.grace = engine_->config.grace;
  client_->config.idle_timeout = engine_->config.idle_timeout;
  client_->config.max_spool_bytes = engine_->config.max_spool_bytes;
  client_->config.max_total_spool_bytes = engine_->config.max_total_spool_bytes;
  engine_->table.number_after(client.carryover.last_shell_number);
  if (client.carryover.place_in_doubt) client_->bearings = {.in_doubt = true};
}

Registry::Registry(Registry& trunk, Branch /*tag*/)
    : engine_(trunk.engine_),
      client_(std::make_shared<ClientScope>(ClientScope{.machine = engine_->machine,
                                                        .config = trunk.client_->config,
                                                        .origin = trunk.client_->origin,
                                                        .workspace = trunk.client_->workspace,
                                                        .route = Route(),
                                                        .auto_opened = trunk.client_->auto_opened,
                                                        .is_branch = true})) {}

Registry::~Registry() {
  client_->presence.reset();
  engine_->queue.drop_calls(*client_);
  engine_->router.on_departure(*client_);
  if (engine_.use_count() > 1) engine_->schedule();
}

std::optional<Error> Registry::set_workspace(std::vector<std::filesystem::path> folders) {
  if (config().sandbox) {
    auto writable = engine_->machine.writable_folders(*config().sandbox, folders);
    if (auto* error = std::get_if<Error>(&writable)) return std::move(*error);
  }
  client_->workspace = std::move(folders);
  if (engine_->table.has_spare_for(*client_)) start_ahead();
  return std::nullopt;
}

void Registry::start_ahead() {
  // The shell starts on a later turn, so that whatever the caller is about to send does not wait for a fork.
  engine_->loop.post([engine = engine_.get(), client = client_] {
    if (client->presence && engine->router.needs_first_shell(*client)) engine->table.start_spare(*client);
    engine->schedule();
  });
}

void Registry::open(OpenRequest request, Call<ShellInfo> call) {
  engine_->open(client_, std::move(request), std::move(call));
}

void Registry::execute(ExecuteRequest request, Call<CommandResult> call) {
  if (auto error = settle_place(request)) return engine_->refuse(client_, std::move(*error), std::move(call));
  engine_->submit(client_, std::move(request), std::move(call));
}

std::optional<Error> Registry::settle_place(ExecuteRequest& request) {
  Placement placement{request.shell, request.inside, request.vouches_for_prompt};
  auto error = engine_->router.settle_place(placement, *client_);
  request.shell = placement.shell;
  request.inside = placement.inside;
  request.vouches_for_prompt = placement.vouches_for_prompt;
  return error;
}

void Registry::use_file(FileRequest request, Call<CommandResult> call) {
  if (auto error = settle_place(request)) return engine_->refuse(client_, std::move(*error), std::move(call));
  engine_->submit(client_, std::move(request), std::move(call));
}

std::optional<Error> Registry::settle_place(FileRequest& request) {
  return std::visit([this](auto& work) { return engine_->router.settle_place(work, *client_); },
                    request.work);
}

void Registry::send_input(InputRequest request, Call<CommandResult> call) {
  engine_->submit(client_, std::move(request), std::move(call));
}

void Registry::read(ReadRequest request, Call<CommandResult> call) {
  if (request.shell.empty()) engine_->router.hand_over_to(*client_);
  engine_->submit(client_, std::move(request), std::move(call));
}

void Registry::interrupt(std::string_view shell, Call<CommandResult> call) {
  engine_->submit(client_, InterruptRequest{std::string(shell)}, std::move(call));
}

void Registry::close(std::string_view shell, Call<std::string> call) {
  engine_->close(client_, shell, std::move(call));
}

std::vector<std::string> Registry::lasting_jobs(std::string_view shell) {
  const auto found = engine_->table.find(shell);
  return found.index() == 0 ? std::get<0>(found)->root().lasting_jobs() : std::vector<std::string>();
}

std::vector<ShellInfo> Registry::list() {
  auto shells = peek();
  for (const ShellTable::Entry& entry : engine_->table.entries()) {
    if (status_of(*entry.shell) == ShellStatus::waiting_for_input) entry.shell->level().lift_timeout();
  }
  return shells;
}

std::vector<ShellInfo> Registry::peek() {
  for (const ShellTable::Entry& entry : engine_->table.entries()) {
    if (!entry.shell->running()) continue;
    entry.shell->refresh();
    engine_->schedule();
  }
  return engine_->table.list();
}

std::vector<Announcement> Registry::take_announcements() {
  std::vector<Announcement> all;
  for (const auto& shell : engine_->table.readable()) {
    if (shell->running()) engine_->schedule();
    shell->root().look_at_jobs(engine_->loop.now());
    if (engine_->loop.now() - shell->commons().console.looked() >= announcement_look_gap) shell->refresh();
    for (const auto& [command, event, since] : news_of(*shell)) {
      if (!command->concerns(client_->presence) || engine_->queue.awaits(*command)) continue;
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
  engine_->schedule();
}

void Registry::hold_results(bool held) {
  client_->results_held = held;
  engine_->schedule();
}

Outcome<Destination> Registry::destination(const std::optional<std::string>& shell,
                                           const std::optional<std::string>& directory) {
  if (!shell) engine_->router.hand_over_to(*client_);
  const ShellDriver* driver = Router::origin(*client_);
  Destination destination;
  if (shell) {
    auto found = engine_->table.find(*shell);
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
    auto resolved = (driver != nullptr ? driver->machine() : engine_->machine)
                        .resolve_directory(*directory, destination.directory);
    if (auto* error = std::get_if<Error>(&resolved)) return std::move(*error);
    destination.directory = std::get<std::string>(resolved);
  }
  return destination;
}

std::vector<std::filesystem::path> Registry::workspace_of(std::string_view shell_id) const {
  for (const ShellTable::Entry& entry : engine_->table.entries()) {
    if (entry.shell->id() == shell_id) return entry.workspace;
  }
  return {};
}

void Registry::watch(Observer& observer) {
  engine_->observers.push_back(&observer);
}

void Registry::unwatch(Observer& observer) {
  std::erase(engine_->observers, &observer);
}

Outcome<std::string> Registry::repaint(std::string_view shell) {
  auto found = engine_->table.find(shell);
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  return std::get<0>(found)->commons().console.terminal().repaint();
}

bool Registry::type(std::string_view shell, std::string_view bytes) {
  const auto found = engine_->attend_to(shell);
  return found && found->type(bytes);
}

bool Registry::stop_for_person(std::string_view shell, int command_id) {
  const auto found = engine_->attend_to(shell);
  return found && shell_registry::stop_for_person(*found, command_id);
}

Outcome<Scrollback> Registry::scrollback(std::string_view shell, std::optional<Scrollback::Mark> before,
                                         std::size_t max_bytes) const {
  auto found = engine_->table.find_readable(shell);
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  return shell_registry::scrollback(std::get<0>(found)->commons().history, before, max_bytes);
}

Outcome<Prompt> Registry::take_up_prompt(std::string_view shell) {
  engine_->schedule();
  auto found = engine_->table.find(shell);
  if (auto* error = std::get_if<Error>(&found)) return std::move(*error);
  return shell_registry::take_up_prompt(*std::get<0>(found));
}

bool Registry::still_asks(const Prompt& prompt) {
  const auto found = engine_->attend_to(prompt.shell_id);
  return found && shell_registry::still_asks(*found, prompt);
}

bool Registry::answer(const Prompt& prompt, std::string_view line) {
  const auto found = engine_->attend_to(prompt.shell_id);
  return found && shell_registry::answer(*found, prompt, line);
}

void Registry::remove_at_exit(const std::filesystem::path& path) {
  engine_->host->files().remove_at_exit(path);
}

const Config& Registry::config() const {
  return client_->config;
}

Carryover Registry::carryover() const {
  return {engine_->table.last_number(), client_->bearings && client_->bearings->in_doubt};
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
                [&](const std::string& name) { return !engine_->machine.find_shell(name, environment, ""); });
  return names;
}

}  // namespace shell_registry
