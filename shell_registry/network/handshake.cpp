#include "shell_registry/network/handshake.hpp"

#include <cstdint>
#include <utility>

#include "base/ascii.hpp"
#include "shell_registry/network/address.hpp"
#include "shell_registry/network/limits.hpp"

namespace shell_registry::network {
namespace {

namespace socks {

constexpr char version = 5;
constexpr char no_authentication = 0;
constexpr char no_acceptable_method = '\xff';
constexpr char connect_command = 1;
constexpr char ipv4 = 1;
constexpr char name = 3;
constexpr char ipv6 = 4;

enum class Status : char {
  succeeded = 0,
  failure = 1,
  not_allowed = 2,
  host_unreachable = 4,
  unknown_command = 7,
  unknown_address_type = 8,
};

/// The address that the proxy dials from is given as 0.0.0.0:0. No client needs it.
std::string reply(Status status) {
  return {version, static_cast<char>(status), 0, ipv4, 0, 0, 0, 0, 0, 0};
}

}  // namespace socks

struct Explanation {
  socks::Status socks_status;
  std::string_view http_status;
  /// For X-Proxy-Error.
  std::string_view code;
  std::string sentence;
};

Explanation explain(const Refusal& refusal) {
  using enum Refusal::Cause;
  using enum socks::Status;
  const std::string target = refusal.target.text();
  const std::string remedy = " The user can allow it with --allow-host ";
  const std::string detail = refusal.detail.empty() ? "." : ": " + refusal.detail + '.';
  switch (refusal.cause) {
    case not_listed:
      return {not_allowed, "403 Forbidden", "not-listed",
              target + " is not an allowed host." + remedy + target};
    case not_answered:
      return {not_allowed, "403 Forbidden", "not-answered",
              target + " is not an allowed host, and the user did not answer." + remedy + target};
    case private_address:
      return {not_allowed, "403 Forbidden", "private-address",
              target + " leads to a private address, or to this machine." + remedy + refusal.detail};
    case not_resolved:
      return {host_unreachable, "502 Bad Gateway", "not-resolved",
              target + " could not be resolved" + detail};
    case unreachable:
      return {host_unreachable, "502 Bad Gateway", "unreachable", target + " could not be reached" + detail};
    case upstream_failed:
      return {failure, "502 Bad Gateway", "upstream-failed", target + " could not be reached" + detail};
    case too_many_connections:
      break;
  }
  return {failure, "503 Service Unavailable", "too-many-connections",
          target + " was not dialled, because this shell has too many connections."};
}

std::string error_response(std::string_view status, std::string_view code, const std::string& sentence) {
  const std::string body = "shell-registry: " + sentence + '\n';
  return "HTTP/1.1 " + std::string(status) + "\r\nX-Proxy-Error: " + std::string(code) +
         "\r\nContent-Type: text/plain\r\nContent-Length: " + std::to_string(body.size()) +
         "\r\nConnection: close\r\n\r\n" + body;
}

}  // namespace

Handshake::State Handshake::read(std::string_view bytes, std::string& reply) {
  unread_ += bytes;
  if (unread_.empty()) return State::reading;
  if (is_socks_) return read_socks_request(reply);
  return unread_[0] == socks::version ? read_socks_greeting(reply) : read_http(reply);
}

/// A greeting is the version, a count, and that many methods of authentication.
Handshake::State Handshake::read_socks_greeting(std::string& reply) {
  if (unread_.size() < 2 || unread_.size() < 2 + byte_at(1)) return State::reading;
  const bool acceptable = base::is_one_of(socks::no_authentication, unread_.substr(2, byte_at(1)));
  reply += {socks::version, acceptable ? socks::no_authentication : socks::no_acceptable_method};
  if (!acceptable) return State::malformed;
  unread_.erase(0, 2 + byte_at(1));
  is_socks_ = true;
  return read_socks_request(reply);
}

/// A request is the version, a command, a zero, a type of address, the address and the port. A name has its
/// length first.
Handshake::State Handshake::read_socks_request(std::string& reply) {
  const auto fail = [&](socks::Status status) {
    reply += socks::reply(status);
    return State::malformed;
  };
  if (unread_.size() < 5) return State::reading;
  if (unread_[0] != socks::version) return fail(socks::Status::failure);
  if (unread_[1] != socks::connect_command) return fail(socks::Status::unknown_command);
  const char type = unread_[3];
  if (type != socks::ipv4 && type != socks::ipv6 && type != socks::name)
    return fail(socks::Status::unknown_address_type);

  const std::size_t start = type == socks::name ? 5 : 4;
  const std::size_t end = start + (type == socks::name ? byte_at(4) : type == socks::ipv4 ? 4 : 16);
  if (unread_.size() < end + 2) return State::reading;
  const std::string address = unread_.substr(start, end - start);
  const auto host = type == socks::name ? normal_host(address) : Address::from_bytes(address).text();
  const auto port = static_cast<std::uint16_t>(byte_at(end) << 8 | byte_at(end + 1));
  if (!host || port == 0) return fail(socks::Status::failure);
  request_.target = {*host, port};
  unread_.erase(0, end + 2);
  return State::complete;
}

Handshake::State Handshake::read_http(std::string& reply) {
  const auto length = head_length(unread_);
  // Without the look at the first byte, a client that speaks TLS or SOCKS4 would wait for the time limit.
  const bool may_be_http = base::is_letter(unread_[0]);
  if (may_be_http && !length) {
    if (unread_.size() < max_head_bytes) return State::reading;
    reply += error_response("431 Request Header Fields Too Large", "head-too-long",
                            "The request's head is over " + std::to_string(max_head_bytes) + " bytes long.");
    return State::malformed;
  }
  auto request = may_be_http ? parse_request(std::string_view(unread_).substr(0, *length)) : std::nullopt;
  if (!request) {
    reply += error_response(
        "400 Bad Request", "malformed",
        "This proxy takes SOCKS5, CONNECT HOST:PORT, or a request for an absolute http:// URL.");
    return State::malformed;
  }
  request_ = std::move(*request);
  unread_.erase(0, *length);
  return State::complete;
}

std::string Handshake::take_early_bytes() {
  return std::exchange(unread_, {});
}

std::string Handshake::acceptance() const {
  if (is_socks_) return socks::reply(socks::Status::succeeded);
  return request_.plain ? "" : "HTTP/1.1 200 Connection established\r\n\r\n";
}

std::string Handshake::rejection(const Refusal& refusal) const {
  const auto [socks_status, http_status, code, sentence] = explain(refusal);
  if (is_socks_) return socks::reply(socks_status);
  const std::string response = error_response(http_status, code, sentence);
  const bool wants_body = !request_.plain || request_.plain->method != "HEAD";
  return wants_body ? response : response.substr(0, *head_length(response));
}

}  // namespace shell_registry::network
