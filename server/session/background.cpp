#include "server/session/background.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <list>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>

#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/strings.hpp"
#include "server/attach/listener.hpp"
#include "server/parts.hpp"
#include "server/session/client.hpp"
#include "server/session/lifetime.hpp"
#include "server/session/link.hpp"

namespace server::session {
namespace {

using AsioDescriptor = boost::asio::posix::stream_descriptor;
using shell_registry::Clock;

constexpr std::ptrdiff_t max_clients = 32;
/// Connections that have not joined yet. Past this the oldest is closed, so that idle ones keep nobody out.
constexpr std::ptrdiff_t max_not_joined = 32;

/// A connection to the session's socket.
struct Caller {
  Caller(boost::asio::io_context& io, base::Descriptor accepted)
      : socket(io, accepted.get()), wire(accepted.release(), max_link_message_bytes) {}
  Caller(const Caller&) = delete;
  ~Caller() {
    if (!client) attach::SocketFolder::remove_proof(token);
  }

  /// The messages are small, and a front reads at once. One that misses its goodbye finds its input ended.
  void send(const Message& message) {
    wire.queue(message);
    wire.flush();
  }

  AsioDescriptor socket;
  attach::Wire wire;
  std::string token = attach::SocketFolder::make_token();
  /// Once it has joined.
  std::unique_ptr<Client> client;
};

class Background final : public shell_registry::Observer {
 public:
  explicit Background(BackgroundSetup& setup);
  void run();

  void on_finished(std::string_view /*shell_id*/, shell_registry::CommandStatus /*status*/,
                   int /*exit_code*/) override {
    lifetime_.command_ended = Clock::now();
    if (!ending_ && count_clients() == 0) look_at(Clock::now());
  }

 private:
  using CallerPtr = std::shared_ptr<Caller>;

  void admit(base::Descriptor socket);
  void await_request(const CallerPtr& caller);
  void handle(const CallerPtr& caller, const Message& request);
  void join(const CallerPtr& caller, const Message& request);
  void stop(const CallerPtr& caller);
  void drop(const CallerPtr& caller);
  void pass_on_log();
  void look_at(shell_registry::Time time);
  void end(const std::string& reason);
  [[nodiscard]] std::ptrdiff_t count_clients() const {
    return std::ranges::count_if(callers_, [](const CallerPtr& caller) { return caller->client != nullptr; });
  }

  const std::string& name_;
  const Options& options_;
  const OptionTexts safety_ = safety_options(options_);
  Log log_{options_.log_level, options_.log_file};
  boost::asio::io_context io_{1};
  boost::asio::signal_set signals_{io_, SIGTERM, SIGINT, SIGHUP};
  AsioDescriptor log_pipe_;
  boost::asio::steady_timer timer_{io_};
  /// Until a client has joined and left, this is the time that the first one has to join.
  Lifetime lifetime_{.linger = link_timeout, .client_left = Clock::now()};
  bool has_had_client_ = false;
  bool ending_ = false;
  std::optional<std::string> restart_note_;
  WatchedShells shells_{io_, options_, log_};
  std::list<CallerPtr> callers_;
  attach::Listener listener_{io_, [this](base::Descriptor socket) { admit(std::move(socket)); }};
};

Background::Background(BackgroundSetup& setup)
    : name_(setup.name), options_(setup.options), log_pipe_(io_, setup.log_pipe.release()) {
  shell_registry::Registry& registry = shells_.registry;
  shells_.watch(options_, [&registry](std::string_view shell_id) { return registry.workspace_of(shell_id); });
  shells_.attach_server.serve_session(name_, [this] { return count_clients(); });
  registry.watch(*this);
  registry.remove_at_exit(setup.claim.socket_file);
  if (setup.claim.last_session_died) restart_note_ = restart_note(name_);
  listener_.start(std::move(setup.claim.listener));
  admit(base::Descriptor(std::exchange(setup.first_client, -1)));
}

void Background::run() {
  signals_.async_wait(
      [this](boost::system::error_code, int number) { end("signal " + std::to_string(number)); });
  log_.write(LogLevel::info, "serving the session " + name_ + ", version " SHELL_REGISTRY_VERSION);
  pass_on_log();
  look_at(Clock::now());
  io_.run();
}

void Background::admit(base::Descriptor socket) {
  const auto has_not_joined = [](const CallerPtr& caller) { return !caller->client; };
  if (std::ranges::count_if(callers_, has_not_joined) == max_not_joined)
    callers_.erase(std::ranges::find_if(callers_, has_not_joined));
  try {
    const CallerPtr& caller = callers_.emplace_back(std::make_shared<Caller>(io_, std::move(socket)));
    caller->send(
        {Kind::challenge,
         {std::string(link_version), caller->token, std::to_string(getpid()), SHELL_REGISTRY_VERSION}});
    await_request(caller);
  } catch (const std::runtime_error& failure) {
    log_.write(LogLevel::warn, std::string("a server was turned away: ") + failure.what());
  }
}

void Background::await_request(const CallerPtr& caller) {
  const auto on_readable = [this, weak = std::weak_ptr(caller)](boost::system::error_code) {
    const CallerPtr ready = weak.lock();
    if (!ready) return;
    ready->wire.receive();
    const auto request = ready->wire.take();
    // A front that has joined says nothing more. Its link closes when it exits, or is killed.
    if (ready->wire.ended() || (request && ready->client)) return drop(ready);
    await_request(ready);
    if (request) handle(ready, *request);
  };
  caller->socket.async_wait(AsioDescriptor::wait_read, on_readable);
}

void Background::handle(const CallerPtr& caller, const Message& request) {
  try {
    if (!attach::SocketFolder::remove_proof(caller->token))
      throw std::runtime_error("It got no proof that this command is outside a sandbox.");
    if (request.kind == Kind::stop && request.field(0) == name_) return stop(caller);
    if (request.kind != Kind::join) throw std::runtime_error("It did not understand the request.");
    join(caller, request);
  } catch (const std::runtime_error& failure) {
    caller->send({Kind::refusal, {the_session(name_) + " refused. " + failure.what()}});
    drop(caller);
  }
}

void Background::join(const CallerPtr& caller, const Message& request) {
  Greeting greeting = Greeting::decode(request, options_);
  if (greeting.session != name_)
    throw std::runtime_error("The two names have the same digest. Choose another.");
  if (const auto difference = describe_difference(safety_, greeting.safety)) {
    throw std::runtime_error(
        "Its safety options differ. " + *difference +
        " Give the same options, choose another name, or end the session and its shells with " +
        stop_command(name_) + ".");
  }
  if (count_clients() == max_clients)
    throw std::runtime_error("It has " + base::counted(max_clients, "client") + " already.");

  const auto overruled = describe_overruled(shared_options(options_), greeting.shared);

  const auto on_end = [this, weak = std::weak_ptr(caller)] {
    boost::asio::post(io_, [this, weak] {
      const CallerPtr finished = weak.lock();
      if (!finished) return;
      finished->send({Kind::goodbye});
      drop(finished);
    });
  };
  caller->client = std::make_unique<Client>(io_, shells_, std::move(greeting),
                                            caller->wire.take_descriptors(), restart_note_, on_end);
  caller->send({Kind::welcome});
  if (overruled)
    caller->send({Kind::log, {"shell-registry: " + the_session(name_) + ' ' + *overruled + '\n'}});
  has_had_client_ = true;
  timer_.cancel();
  log_.write(LogLevel::info, "a client has joined");
}

void Background::stop(const CallerPtr& caller) {
  for (const CallerPtr& other : callers_) {
    if (other->client)
      other->send({Kind::goodbye, {"shell-registry: " + the_session(name_) + " has been stopped.\n"}});
  }
  caller->send({Kind::welcome});
  // Left open on purpose: `stop` waits for the link to close, which it then does only as this process exits.
  caller->socket.release();
  end("stop");
}

void Background::drop(const CallerPtr& caller) {
  callers_.remove(caller);
  if (!has_had_client_ && callers_.empty()) return end("no client has joined");
  if (!caller->client) return;
  lifetime_.linger = caller->client->linger();
  lifetime_.client_left = Clock::now();
  log_.write(LogLevel::info, "a client has left");
  if (count_clients() == 0) look_at(Clock::now());
}

void Background::pass_on_log() {
  log_pipe_.async_wait(AsioDescriptor::wait_read, [this](boost::system::error_code cancelled) {
    if (cancelled) return;
    std::array<char, 16 << 10> text;
    const ssize_t size = read(log_pipe_.native_handle(), text.data(), text.size());
    for (const CallerPtr& caller : callers_) {
      if (size <= 0 || !caller->client) continue;
      caller->wire.flush();
      if (caller->wire.unsent() == 0) caller->send({Kind::log, {std::string(text.data(), size)}});
    }
    pass_on_log();
  });
}

/// Never at once, since an observer may not call the registry.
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
  log_.write(LogLevel::info, "stopping: " + reason);
  ending_ = true;
  io_.stop();
}

}  // namespace

void run_background(BackgroundSetup setup) {
  Background(setup).run();
}

}  // namespace server::session
