#include "server/attach/attach_server.hpp"

#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "server/limits.hpp"
#include "server/mirror/captions.hpp"
#include "server/mirror/mirror.hpp"
#include "server/render/statuses.hpp"

namespace server::attach {
namespace {

constexpr std::ptrdiff_t max_viewers = 16;
constexpr std::size_t max_request_bytes = 64 << 10;
/// A viewer with more than this on its way is behind.
constexpr std::size_t max_unsent_bytes = 128 << 10;

}  // namespace

AttachServer::AttachServer(boost::asio::io_context& io, Log& log)
    : log_(log),
      gate_(io, log,
            {.version = ipc::wire_version,
             .max_message_bytes = max_request_bytes,
             .refusal = "it got no proof that this command is outside a sandbox",
             .on_request = std::bind_front(&AttachServer::handle, this)}) {}

void AttachServer::serve(shell_registry::Registry& registry, WorkspaceOf workspace_of) {
  registry_ = &registry;
  workspace_of_ = std::move(workspace_of);
  registry.remove_at_exit(socket_folder_path() / name_.file());
  registry.watch(*this);
}

void AttachServer::serve_session(std::string name, std::function<std::ptrdiff_t()> count_clients) {
  session_ = std::move(name);
  count_clients_ = std::move(count_clients);
  listen();
}

void AttachServer::listen() {
  std::error_code ignored;
  if (gate_.listener().started() && is_socket(socket_folder_path() / name_.file(), ignored)) return;
  try {
    const ipc::SocketFolder folder;
    std::ignore = folder.reach_servers();  // This removes dead servers' sockets.
    gate_.listener().start(folder.listen(name_.file()));
  } catch (const std::runtime_error& failure) {
    if (!std::exchange(warned_, true))
      log_.warn("list and attach can't reach this server: {}", failure.what());
  }
}

void AttachServer::write(const PeerPtr& peer) {
  if (peer->state.stage == Stage::behind && peer->wire.unsent() == 0) repaint(peer);
  peer->wire.flush();
  peer->state.writing = false;
  if (peer->wire.unsent() > 0 || peer->state.stage == Stage::behind) return write_soon(peer);
  if (peer->state.stage == Stage::leaving) gate_.drop(peer);
}

/// Writes on a later turn of the loop. An observer may not ask the registry for a screen, and output is
/// cheaper to send in bulk.
void AttachServer::write_soon(const PeerPtr& peer) {
  if (!std::exchange(peer->state.writing, true))
    Gate::when_ready(peer, Gate::Socket::wait_write, std::bind_front(&AttachServer::write, this));
}

void AttachServer::handle(const PeerPtr& peer, const Message& request) {
  using enum Stage;
  switch (peer->state.stage) {
    case connected:
      if (request.kind != Kind::list) return disconnect(peer, Kind::refusal, "it did not understand");
      peer->state.stage = listed;
      return send(peer, listing());
    case listed:
      if (request.kind != Kind::watch) return disconnect(peer, Kind::refusal, "it did not understand");
      if (std::ranges::count_if(gate_.peers(), [](const PeerPtr& other) {
            return !other->state.shell_id.empty();
          }) >= max_viewers) {
        return disconnect(peer, Kind::refusal, "it has " + base::counted(max_viewers, "viewer") + " already");
      }
      peer->state.shell_id = request.field(0);
      peer->state.stage = behind;
      return write_soon(peer);
    case watching:
    case behind:
      if (request.kind == Kind::repaint) {
        peer->state.stage = behind;
        write_soon(peer);
      } else if (request.kind == Kind::keys && !registry_->type(peer->state.shell_id, request.field(0)) &&
                 peer->wire.unsent() <= max_unsent_bytes) {
        send(peer, {Kind::not_typed});
      }
      return;
    case leaving:
      return;
  }
}

void AttachServer::send(const PeerPtr& peer, const Message& message) {
  peer->wire.queue(message);
  write_soon(peer);
}

void AttachServer::disconnect(const PeerPtr& peer, Kind kind, const std::string& why) {
  peer->state.stage = Stage::leaving;
  send(peer, {kind, {why}});
}

template <class Make>
void AttachServer::broadcast(std::string_view shell_id, const Make& make) {
  for (const PeerPtr& peer : gate_.peers()) {
    if (peer->state.stage != Stage::watching || peer->state.shell_id != shell_id) continue;
    send(peer, make());
    if (peer->wire.unsent() > max_unsent_bytes) peer->state.stage = Stage::behind;
  }
}

void AttachServer::repaint(const PeerPtr& peer) {
  const auto snapshot = Snapshot::take(*registry_, registry_->peek(), peer->state.shell_id);
  if (!snapshot) return on_closed(peer->state.shell_id);
  Message screen{
      Kind::screen,
      {std::to_string(snapshot->size.cols), std::to_string(snapshot->size.rows), snapshot->repaint}};
  if (snapshot->command) screen.fields.push_back(*snapshot->command);
  peer->state.stage = Stage::watching;
  send(peer, screen);
}

ipc::Message AttachServer::listing() const {
  Message shells{Kind::shells};
  for (const auto& shell : registry_->peek()) {
    const auto workspace = workspace_of_(shell.id);
    const std::vector<std::string> folders(workspace.begin(), workspace.end());
    shells.fields.insert(
        shells.fields.end(),
        {shell.id, shell.name, name_of(shell.status), base::join(folders, ":"), shell.directory,
         base::clip(shell.command.value_or(""), limits::listed_command_bytes)});
  }
  if (count_clients_) shells.fields.insert(shells.fields.end(), {session_, std::to_string(count_clients_())});
  return shells;
}

void AttachServer::on_opened(const shell_registry::ShellInfo& shell) {
  listen();
  // A viewer that attached during start-up still shows what the start-up files printed, so redraw its screen.
  for (const PeerPtr& peer : gate_.peers()) {
    if (peer->state.shell_id == shell.id) handle(peer, {Kind::repaint});
  }
}

void AttachServer::on_command(std::string_view shell_id, std::string_view command) {
  broadcast(shell_id, [&] { return Message{Kind::command, {shown_command(command)}}; });
}

void AttachServer::on_output(std::string_view shell_id, std::string_view bytes) {
  broadcast(shell_id, [&] { return Message{Kind::output, {std::string(bytes)}}; });
}

void AttachServer::on_echo(std::string_view shell_id, std::string_view /*mask*/, std::string_view echo) {
  on_output(shell_id, echo);
}

void AttachServer::on_finished(std::string_view shell_id, shell_registry::CommandStatus status,
                               int exit_code) {
  broadcast(shell_id, [&] { return Message{Kind::finished, {ending_caption(status, exit_code)}}; });
}

void AttachServer::on_closed(std::string_view shell_id) {
  for (const PeerPtr& peer : gate_.peers()) {
    if (peer->state.shell_id == shell_id && peer->state.stage != Stage::leaving)
      disconnect(peer, Kind::goodbye, "The shell has been closed.");
  }
}

std::unique_ptr<AttachPoint> make_attach_point(boost::asio::io_context& io, Log& log) {
  return std::make_unique<AttachServer>(io, log);
}

}  // namespace server::attach
