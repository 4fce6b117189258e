#include "server/attach/attach_server.hpp"

#include <algorithm>
#include <utility>

#include <sys/socket.h>

#include "base/quoting.hpp"
#include "server/limits.hpp"
#include "server/record/captions.hpp"
#include "server/render/results.hpp"

namespace server::attach {
namespace {

using Stream = boost::asio::posix::stream_descriptor;

constexpr std::ptrdiff_t max_viewers = 16;
/// Connections that have proved nothing. The oldest makes way, so that idle ones lock nobody out.
constexpr std::ptrdiff_t max_strangers = 32;
constexpr std::size_t max_request_bytes = 64 << 10;
/// A viewer with more than this on its way is behind.
constexpr std::size_t max_unsent_bytes = 128 << 10;
constexpr std::size_t max_shown_command_bytes = 16 << 10;
/// After running out of descriptors.
constexpr auto accept_pause = std::chrono::milliseconds(250);

}  // namespace

struct Gallery::Visitor {
  enum class Stage { stranger, proven, watching, behind, leaving };

  Visitor(const Stream::executor_type& executor, Descriptor accepted)
      : socket(executor, accepted.get()), wire(accepted.release(), max_request_bytes) {}
  ~Visitor() {
    if (stage == Stage::stranger) Rendezvous::remove_proof(token);
  }

  Stream socket;
  Wire wire;
  Stage stage = Stage::stranger;
  std::string token = Rendezvous::make_token();
  std::string shell_id;
  bool writing = false;
};

void Gallery::overlook(shell_registry::Registry& registry, const Workspace& workspace) {
  registry_ = &registry;
  workspace_ = &workspace;
  registry.remove_at_exit(rendezvous_folder() / name_.file());
  registry.watch(*this);
}

void Gallery::listen() {
  std::error_code ignored;
  if (listener_.is_open() && is_socket(rendezvous_folder() / name_.file(), ignored)) return;
  try {
    const Rendezvous rendezvous;
    std::ignore = rendezvous.reach_servers();  // To clear away what a power cut has left.
    Descriptor socket = rendezvous.listen(name_);
    listener_ = Stream(listener_.get_executor(), socket.get());
    socket.release();
    pause_.cancel();
    await_visitors();
  } catch (const std::runtime_error& failure) {
    if (!std::exchange(warned_, true))
      log_.write(LogLevel::warn, std::string("list and attach can't reach this server: ") + failure.what());
  }
}

void Gallery::await_visitors() {
  listener_.async_wait(Stream::wait_read, [this](const boost::system::error_code& cancelled) {
    if (cancelled) return;
    Descriptor socket(accept4(listener_.native_handle(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
    if (!socket && errno != EAGAIN) {
      pause_.expires_after(accept_pause);
      return pause_.async_wait([this](const boost::system::error_code& replaced) {
        if (!replaced) await_visitors();
      });
    }
    if (socket && is_own_peer(socket.get())) admit(std::move(socket));
    await_visitors();
  });
}

void Gallery::admit(Descriptor socket) {
  const auto is_stranger = [](const Visit& visitor) { return visitor->stage == Visitor::Stage::stranger; };
  if (std::ranges::count_if(visitors_, is_stranger) == max_strangers)
    visitors_.erase(std::ranges::find_if(visitors_, is_stranger));
  try {
    const Visit& visitor =
        visitors_.emplace_back(std::make_shared<Visitor>(listener_.get_executor(), std::move(socket)));
    send(visitor, {Kind::challenge, {std::string(wire_version), visitor->token}});
    when_ready(visitor, Stream::wait_read, &Gallery::read);
  } catch (const std::runtime_error& failure) {
    log_.write(LogLevel::warn, std::string("a viewer was turned away: ") + failure.what());
  }
}

void Gallery::when_ready(const Visit& visitor, Stream::wait_type wait, void (Gallery::*then)(const Visit&)) {
  visitor->socket.async_wait(wait, [this, weak = std::weak_ptr(visitor), then](boost::system::error_code) {
    if (const Visit still_here = weak.lock()) (this->*then)(still_here);
  });
}

void Gallery::read(const Visit& visitor) {
  visitor->wire.receive();
  while (const auto request = visitor->wire.take()) obey(visitor, *request);
  if (!visitor->wire.ended()) return when_ready(visitor, Stream::wait_read, &Gallery::read);
  visitors_.remove(visitor);
}

void Gallery::write(const Visit& visitor) {
  if (visitor->stage == Visitor::Stage::behind && visitor->wire.unsent() == 0) repaint(visitor);
  visitor->wire.flush();
  visitor->writing = false;
  if (visitor->wire.unsent() > 0 || visitor->stage == Visitor::Stage::behind) return write_soon(visitor);
  if (visitor->stage == Visitor::Stage::leaving) visitors_.remove(visitor);
}

/// Never at once: an observer may not ask the registry for a screen, and output is better sent in bulk.
void Gallery::write_soon(const Visit& visitor) {
  if (!std::exchange(visitor->writing, true)) when_ready(visitor, Stream::wait_write, &Gallery::write);
}

void Gallery::obey(const Visit& visitor, const Message& request) {
  using enum Visitor::Stage;
  switch (visitor->stage) {
    case stranger:
      if (request.kind != Kind::list || !Rendezvous::remove_proof(visitor->token))
        return see_off(visitor, Kind::refusal, "it got no proof that this command is outside a sandbox");
      visitor->stage = proven;
      return send(visitor, listing());
    case proven:
      if (request.kind != Kind::watch) return see_off(visitor, Kind::refusal, "it did not understand");
      if (std::ranges::count_if(visitors_, [](const Visit& other) { return !other->shell_id.empty(); }) >=
          max_viewers) {
        return see_off(visitor, Kind::refusal, "it has " + counted(max_viewers, "viewer") + " already");
      }
      visitor->shell_id = request.field(0);
      visitor->stage = behind;
      return write_soon(visitor);
    case watching:
    case behind:
      if (request.kind == Kind::repaint) {
        visitor->stage = behind;
        write_soon(visitor);
      } else if (request.kind == Kind::keys && !registry_->type(visitor->shell_id, request.field(0)) &&
                 visitor->wire.unsent() <= max_unsent_bytes) {
        send(visitor, {Kind::not_typed});
      }
      return;
    case leaving:
      return;
  }
}

void Gallery::send(const Visit& visitor, const Message& message) {
  visitor->wire.queue(message);
  write_soon(visitor);
}

void Gallery::see_off(const Visit& visitor, Kind kind, const std::string& why) {
  visitor->stage = Visitor::Stage::leaving;
  send(visitor, {kind, {why}});
}

template <class Make>
void Gallery::broadcast(std::string_view shell_id, const Make& make) {
  for (const Visit& visitor : visitors_) {
    if (visitor->stage != Visitor::Stage::watching || visitor->shell_id != shell_id) continue;
    send(visitor, make());
    if (visitor->wire.unsent() > max_unsent_bytes) visitor->stage = Visitor::Stage::behind;
  }
}

void Gallery::repaint(const Visit& visitor) {
  // In this order, because listing may deliver output.
  const auto shells = registry_->list();
  const auto shell = std::ranges::find(shells, visitor->shell_id, &shell_registry::ShellInfo::id);
  if (shell == shells.end()) return on_closed(visitor->shell_id);
  Message screen{Kind::screen,
                 {std::to_string(shell->size.cols), std::to_string(shell->size.rows),
                  std::get<std::string>(registry_->repaint(shell->id))}};
  if (shell->command) screen.fields.push_back(mcp::clip(*shell->command, max_shown_command_bytes));
  visitor->stage = Visitor::Stage::watching;
  send(visitor, screen);
}

Message Gallery::listing() const {
  std::vector<std::string> folders(workspace_->folders().begin(), workspace_->folders().end());
  Message shells{Kind::shells};
  for (const auto& shell : registry_->list()) {
    shells.fields.insert(
        shells.fields.end(),
        {shell.id, shell.name, name_of(shell.status), mcp::join(folders, ":"), shell.directory,
         mcp::clip(shell.command.value_or(""), limits::listed_command_bytes)});
  }
  return shells;
}

void Gallery::on_opened(const shell_registry::ShellInfo& shell) {
  listen();
  // Whoever came early has seen what the start-up files printed.
  for (const Visit& visitor : visitors_) {
    if (visitor->shell_id == shell.id) obey(visitor, {Kind::repaint});
  }
}

void Gallery::on_command(std::string_view shell_id, std::string_view command) {
  broadcast(shell_id, [&] { return Message{Kind::command, {mcp::clip(command, max_shown_command_bytes)}}; });
}

void Gallery::on_output(std::string_view shell_id, std::string_view bytes) {
  broadcast(shell_id, [&] { return Message{Kind::output, {std::string(bytes)}}; });
}

void Gallery::on_finished(std::string_view shell_id, shell_registry::CommandStatus status, int exit_code) {
  broadcast(shell_id, [&] { return Message{Kind::finished, {ending_caption(status, exit_code)}}; });
}

void Gallery::on_closed(std::string_view shell_id) {
  for (const Visit& visitor : visitors_) {
    if (visitor->shell_id == shell_id && visitor->stage != Visitor::Stage::leaving)
      see_off(visitor, Kind::goodbye, "The shell has been closed.");
  }
}

}  // namespace server::attach
