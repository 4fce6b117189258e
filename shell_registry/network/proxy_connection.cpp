#include "shell_registry/network/proxy_connection.hpp"

#include <utility>

#include "shell_registry/network/body_filter.hpp"
#include "shell_registry/network/dialable.hpp"

namespace shell_registry::network {
namespace {

bool has_ended(const Socket::Received& received) {
  return received.kind == Socket::Received::Kind::end || received.kind == Socket::Received::Kind::failure;
}

/// A handshake's messages are short, and a new socket has room for them.
bool send_whole(Socket& socket, std::string_view message) {
  return socket.send(message) == message.size();
}

}  // namespace

ProxyConnection::ProxyConnection(ProxyContext& context, Socket client, std::function<void()> close)
    : context_(context), client_(std::move(client)), close_(std::move(close)), timer_(context.io) {
  timer_.set(limits().handshake, close_);
  client_.when_readable([this] { read_handshake(); });
}

ProxyConnection::~ProxyConnection() {
  if (is_served_) --context_.served;
}

void ProxyConnection::read_handshake() {
  const Socket::Received received = client_.receive();
  if (has_ended(received)) return close();
  std::string reply;
  const Handshake::State state = handshake_.read(received.bytes, reply);
  if (state == Handshake::State::malformed) return send_last(reply);
  if (!send_whole(client_, reply)) return close();
  if (state == Handshake::State::complete) return check_rules();
  client_.when_readable([this] { read_handshake(); });
}

void ProxyConnection::check_rules() {
  if (context_.served >= limits().connections) return refuse(Refusal::Cause::too_many_connections);
  ++context_.served;
  is_served_ = true;
  if (rules().allows(target())) return choose_route();
  if (context_.settings->ask) return ask();
  refuse(Refusal::Cause::not_listed);
}

void ProxyConnection::ask() {
  timer_.set(limits().answer, [this] { refuse(Refusal::Cause::not_answered); });
  // The answer takes effect on a later turn, so that whoever gives it is not called back meanwhile.
  const auto answer =
      answer_.arm([this](bool allowed) { timer_.set_soon([this, allowed] { take_answer(allowed); }); });
  const auto settings = context_.settings;
  settings->ask(Target(target()), answer);
}

void ProxyConnection::take_answer(bool allowed) {
  if (allowed) own_rules_ = context_.settings->rules;
  if (allowed && own_rules_->add(target().text())) return choose_route();
  refuse(Refusal::Cause::not_listed);
}

void ProxyConnection::choose_route() {
  upstream_ = context_.upstreams.choose(target(), !handshake_.request().plain);
  if (upstream_ != nullptr && !upstream_->server) return blame_upstream("is not given as http://HOST:PORT");
  // An address that only `*` allows still goes through a lookup, which checks that it is not one of this
  // machine's own.
  std::vector<Address> addresses = literal_addresses(next_hop().host);
  if (!addresses.empty() && (upstream_ != nullptr || rules().lists(target())))
    return dial(std::move(addresses));

  timer_.set(limits().lookup, [this] { take_lookup({}); });
  if (!context_.lookups.start(next_hop().host,
                              lookup_.arm([this](const Lookup& found) { take_lookup(found); })))
    refuse(Refusal::Cause::too_many_connections);
}

void ProxyConnection::take_lookup(const Lookup& lookup) {
  if (upstream_ != nullptr)
    return lookup.found.empty() ? blame_upstream("could not be resolved") : dial(lookup.found);
  if (lookup.found.empty()) return refuse(Refusal::Cause::not_resolved);
  if (!lookup.own)
    return refuse(Refusal::Cause::unreachable, "this machine's own addresses could not be listed");
  std::vector<Address> addresses = dialable(lookup.found, target().port, rules(), *lookup.own);
  if (!addresses.empty()) return dial(std::move(addresses));
  refuse(Refusal::Cause::private_address, Target{lookup.found.front().text(), target().port}.text());
}

void ProxyConnection::dial(std::vector<Address> addresses) {
  timer_.cancel();
  dialer_.emplace(context_.io, std::move(addresses), next_hop().port, limits(), open_tcp_socket,
                  [this](std::optional<Socket> server, std::error_code error) {
                    if (server) return take_server(std::move(*server));
                    if (upstream_ != nullptr)
                      return blame_upstream("could not be reached: " + error.message());
                    refuse(Refusal::Cause::unreachable, error.message());
                  });
}

void ProxyConnection::take_server(Socket server) {
  server_ = std::move(server);
  if (upstream_ == nullptr || handshake_.request().plain) return start_relay();
  if (!send_whole(*server_, connect_head(target(), *upstream_))) return blame_upstream("hung up");
  timer_.set(limits().dial, [this] { blame_upstream("did not answer"); });
  server_->when_readable([this] { read_upstream_reply(); });
}

void ProxyConnection::read_upstream_reply() {
  const Socket::Received received = server_->receive();
  if (has_ended(received)) return blame_upstream("hung up");
  from_upstream_ += received.bytes;
  const auto length = head_length(from_upstream_);
  if (!length && from_upstream_.size() < max_head_bytes)
    return server_->when_readable([this] { read_upstream_reply(); });

  const auto status = length ? parse_status(from_upstream_.substr(0, *length)) : std::nullopt;
  if (!status) return blame_upstream("did not answer in HTTP");
  if (*status / 100 != 2) return blame_upstream("answered with status " + std::to_string(*status));
  from_upstream_.erase(0, *length);
  start_relay();
}

void ProxyConnection::start_relay() {
  timer_.cancel();
  Relay::Side client{std::move(client_), handshake_.acceptance() + std::exchange(from_upstream_, {})};
  Relay::Side server{std::move(*server_), handshake_.take_early_bytes()};
  if (const auto& plain = handshake_.request().plain) {
    client.filter = body_filter(plain->body_bytes);
    server.filter = response_filter();
    const std::string early_bytes = std::exchange(server.unsent, forwarded_head(*plain, upstream_));
    if (!early_bytes.empty() && client.filter->pass(early_bytes, server.unsent) == Filter::State::malformed)
      return close();
  }
  relay_.emplace(context_.io, std::move(client), std::move(server), limits(), close_);
}

void ProxyConnection::refuse(Refusal::Cause cause, std::string detail) {
  answer_.cancel();
  lookup_.cancel();
  server_.reset();
  if (std::exchange(is_served_, false)) --context_.served;

  Refusal refusal{target(), cause, std::move(detail)};
  // The client is told on a later turn, which never comes if `on_refusal` destroys the proxy.
  timer_.set_soon([this, reply = handshake_.rejection(refusal)] { send_last(reply); });
  if (const auto settings = context_.settings; settings->on_refusal) settings->on_refusal(std::move(refusal));
}

void ProxyConnection::blame_upstream(const std::string& what) {
  refuse(Refusal::Cause::upstream_failed, "the proxy in " + upstream_->variable + ' ' + what);
}

void ProxyConnection::send_last(const std::string& reply) {
  if (!send_whole(client_, reply)) return close();
  client_.finish_sending();
  timer_.set(limits().handshake, close_);
  await_hangup();
}

/// Closing while an upload comes in would reset the connection, and the client might never read the reply.
void ProxyConnection::await_hangup() {
  client_.when_readable([this] { has_ended(client_.receive()) ? close() : await_hangup(); });
}

void ProxyConnection::close() {
  std::exchange(close_, nullptr)();
}

}  // namespace shell_registry::network
