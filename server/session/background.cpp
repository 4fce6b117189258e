#include "server/session/background.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <functional>
#include <memory>
#include <stdexcept>
#include <utility>

#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/quoting.hpp"
#include "server/ipc/gate.hpp"
#include "server/options/joining.hpp"
#include "server/parts.hpp"
#include "server/session/client.hpp"
#include "server/session/lifetime.hpp"
#include "server/session/session_caller.hpp"

namespace server::session {
namespace {

using AsioDescriptor = boost::asio::posix::stream_descriptor;
using shell_registry::Clock;

constexpr std::ptrdiff_t max_clients = 32;

class Background final : public shell_registry::Observer {
 public:
  explicit Background(BackgroundSetup& setup);
  void run();

  void on_finished(std::string_view /*shell_id*/, shell_registry::CommandStatus /*status*/,
                   int /*exit_code*/) override {
    lifetime_.command_ended = Clock::now();
    if (!io_.stopped() && count_clients() == 0) look_at(Clock::now());
  }

 private:
  /// A peer gets its `Client` when it joins. Messages to a peer are sent without waiting for room: they are
  /// small, and a front reads at once. A front that misses its goodbye still ends, since its stdin has ended.
  using Gate = ipc::Gate<std::unique_ptr<Client>>;
  using PeerPtr = Gate::PeerPtr;

  void handle(const PeerPtr& peer, const Message& request);
  void join(const PeerPtr& peer, const Greeting& greeting);
  void stop(const PeerPtr& peer);
  void on_gone(const PeerPtr& peer);
  void pass_on_log();
  void look_at(shell_registry::Time time);
  void end(const std::string& reason);
  [[nodiscard]] std::ptrdiff_t count_clients() const {
    return std::ranges::count_if(gate_.peers(), [](const PeerPtr& peer) { return peer->state != nullptr; });
  }

  const std::string& name_;
  const Options& options_;
  Log log_{options_.log_level, options_.log_file};
  boost::asio::io_context io_{1};
  boost::asio::signal_set signals_{io_, SIGTERM, SIGINT, SIGHUP};
  AsioDescriptor log_pipe_;
  boost::asio::steady_timer timer_{io_};
  /// Until a client has joined and left, `linger` is the time that the first client has to join.
  Lifetime lifetime_{.linger = join_timeout, .client_left = Clock::now()};
  bool has_had_client_ = false;
  Succession succession_;
  WatchedShells shells_{io_, options_, log_};
  Gate gate_{
      io_,
      log_,
      {.version = session_version,
       .max_message_bytes = max_session_message_bytes,
       .refusal = the_session(name_) + " refused. It got no proof that this command is outside a sandbox.",
       .on_request = std::bind_front(&Background::handle, this),
       .on_gone = std::bind_front(&Background::on_gone, this)}};
};

Background::Background(BackgroundSetup& setup)
    : name_(setup.name),
      options_(setup.options),
      log_pipe_(io_, setup.log_pipe.release()),
      succession_(setup.claim.number_file(), setup.claim.last_session_died) {
  shell_registry::Registry& registry = shells_.registry;
  shells_.watch(options_, [&registry](std::string_view shell_id) { return registry.workspace_of(shell_id); });
  shells_.attach_point->serve_session(name_, [this] { return count_clients(); });
  registry.watch(*this);
  registry.remove_at_exit(setup.claim.socket_file);
  gate_.listener().start(std::move(setup.claim.listener));
  gate_.admit(base::Descriptor(std::exchange(setup.first_client, -1)));
}

void Background::run() {
  signals_.async_wait(
      [this](boost::system::error_code, int number) { end(fmt::format("signal {}", number)); });
  log_.info("serving the session {}, version " SHELL_REGISTRY_VERSION, name_);
  pass_on_log();
  look_at(Clock::now());
  io_.run();
}

void Background::handle(const PeerPtr& peer, const Message& request) try {
  // A front that has joined says nothing more. Its socket closes when it exits, or is killed.
  if (peer->state) return gate_.drop(peer);
  if (request.kind == Kind::stop && request.field(0) == name_) return stop(peer);
  if (request.kind != Kind::join) throw std::runtime_error("It did not understand the request.");
  join(peer, Greeting::decode(request));
} catch (const std::exception& failure) {
  peer->send({Kind::refusal, {the_session(name_) + " refused. " + failure.what()}});
  gate_.drop(peer);
}

void Background::join(const PeerPtr& peer, const Greeting& greeting) {
  if (greeting.session != name_)
    throw std::runtime_error("The two names have the same digest. Choose another.");
  const Joining joining(options_, greeting.settings);
  if (!joining.only_session.empty() || !joining.only_server.empty()) {
    throw std::runtime_error(
        fmt::format("Its safety options differ. {}{}Give the same options, choose another name, or {}",
                    joining.only_session.empty() ? "" : "Only the session has " + joining.only_session + ". ",
                    joining.only_server.empty() ? "" : "Only this server has " + joining.only_server + ". ",
                    how_to_stop(name_)));
  }
  if (count_clients() == max_clients)
    throw std::runtime_error(fmt::format("It has {} clients already.", max_clients));

  const auto on_end = [this, weak = std::weak_ptr(peer)] {
    boost::asio::post(io_, [this, weak] {
      const PeerPtr finished = weak.lock();
      if (!finished) return;
      finished->send({Kind::goodbye});
      gate_.drop(finished);
    });
  };
  peer->state = std::make_unique<Client>(io_, shells_, greeting, joining.options,
                                         peer->wire.take_descriptors(), succession_, on_end);
  peer->send({Kind::welcome});
  if (!joining.overruled.empty()) {
    peer->send(
        {Kind::log,
         {fmt::format(
             "shell-registry: {} keeps the settings that it was started with, so this has no effect: {}\n",
             the_session(name_), base::visible(joining.overruled))}});
  }
  has_had_client_ = true;
  timer_.cancel();
  log_.info("a client has joined");
}

void Background::stop(const PeerPtr& peer) {
  for (const PeerPtr& other : gate_.peers()) {
    if (other->state)
      other->send({Kind::goodbye, {"shell-registry: " + the_session(name_) + " has been stopped.\n"}});
  }
  peer->send({Kind::welcome});
  // `stop` waits for this socket to close. Leak it, so that it closes only when this process has exited.
  peer->socket.release();
  end("stop");
}

void Background::on_gone(const PeerPtr& peer) {
  if (!has_had_client_ && gate_.peers().empty()) return end("no client has joined");
  if (!peer->state) return;
  lifetime_.linger = peer->state->linger();
  lifetime_.client_left = Clock::now();
  log_.info("a client has left");
  if (count_clients() == 0) look_at(Clock::now());
}

void Background::pass_on_log() {
  log_pipe_.async_wait(AsioDescriptor::wait_read, [this](boost::system::error_code cancelled) {
    if (cancelled) return;
    std::array<char, 16 << 10> text;
    const ssize_t size = read(log_pipe_.native_handle(), text.data(), text.size());
    for (const PeerPtr& peer : gate_.peers()) {
      if (size <= 0 || !peer->state) continue;
      peer->wire.flush();
      if (peer->wire.unsent() == 0) peer->send({Kind::log, {std::string(text.data(), size)}});
    }
    pass_on_log();
  });
}

/// Checks at `time` whether the session is over. Even a check that is due goes through the timer, because
/// `on_finished` is an observer's method and may not call the registry.
void Background::look_at(shell_registry::Time time) {
  timer_.expires_at(time);
  timer_.async_wait([this](boost::system::error_code replaced) {
    if (replaced || count_clients() > 0) return;
    const bool command_runs = std::ranges::any_of(
        shells_.registry.peek(), [](const auto& shell) { return shell.command.has_value(); });
    const auto now = Clock::now();
    const auto next = lifetime_.next_look(now, command_runs);
    if (next <= now) return end("it has been without a client for long enough");
    look_at(next);
  });
}

void Background::end(const std::string& reason) {
  log_.info("stopping: {}", reason);
  io_.stop();
}

}  // namespace

void run_background(BackgroundSetup setup) {
  Background(setup).run();
}

}  // namespace server::session
