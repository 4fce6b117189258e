#pragma once

// Clients and servers on loopback, which share one loop with what they test.

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/posix/descriptor.hpp"
#include "shell_registry/network/loop.hpp"
#include "shell_registry/network/proxy.hpp"

namespace shell_registry::network::test {

class Loop {
 public:
  Loop();
  ~Loop();

  boost::asio::io_context& io() { return *io_; }
  /// Returns how many handlers have run. Fails the test if the condition never holds.
  std::size_t run_until(const std::function<bool()>& condition);
  /// Runs what is ready.
  void settle();

 private:
  std::unique_ptr<boost::asio::io_context> io_;
};

/// Empty if this machine lacks the address. Dialling it is refused until it listens.
base::Descriptor bound_socket(const std::string& address = "127.0.0.1", std::uint16_t port = 0);
base::Descriptor listening(base::Descriptor bound = bound_socket(), int backlog = 128);
std::uint16_t port_of(const base::Descriptor& socket);
base::Descriptor connected_to(std::uint16_t port, const std::string& address = "127.0.0.1");
/// Bytes in which a lost or repeated piece shows.
std::string numbered_bytes(std::size_t size);

/// One end of a connection. It reads only while it waits for something.
class Peer {
 public:
  Peer(Loop& loop, base::Descriptor socket);

  /// Bytes that don't fit in the socket are sent later, while the loop runs.
  void send(std::string_view bytes);
  /// Reads `size` bytes, or fewer if the stream ends first.
  std::string read(std::size_t size);
  std::string read_head();
  std::string read_to_end() { return read(std::string::npos); }
  /// Reads to the end, and says whether that was a failure.
  bool is_reset();
  Socket& socket() { return *socket_; }
  void close() { socket_.reset(); }

 private:
  void flush();

  Loop& loop_;
  std::optional<Socket> socket_;
  std::string unsent_;
  std::string unread_;
  std::optional<Socket::Received::Kind> ending_;
};

class MockServer {
 public:
  explicit MockServer(Loop& loop, base::Descriptor bound = bound_socket());

  Peer& accept();
  [[nodiscard]] bool was_dialled() const;
  /// `host:port`.
  [[nodiscard]] std::string at(const std::string& host) const { return host + ':' + std::to_string(port); }

  const std::uint16_t port;

 private:
  Loop& loop_;
  Socket socket_;
  std::deque<Peer> peers_;
};

/// A proxy for which every name is 127.0.0.1, and a server there.
struct Rig {
  Rig();

  void allow(const std::string& rule);
  /// Allows `host` at the server's port, and the server's address.
  std::string allow_server(const std::string& host = "mock.test");
  void start();
  Peer& connect();
  /// Sends CONNECT.
  Peer& request_tunnel(const std::string& target, const std::string& early_bytes = "");
  /// The client's end, and the server's.
  std::pair<Peer&, Peer&> open_tunnel(const std::string& target);
  /// Checks that `client` is refused, and returns why.
  Refusal refusal_of(Peer& client);
  [[nodiscard]] std::vector<std::string> resolved_names() const;

  Loop loop;
  MockServer server{loop};
  ProxySettings settings;
  std::optional<Proxy> proxy;
  std::uint16_t proxy_port = 0;
  std::vector<Refusal> refusals;

 private:
  struct NameLog;
  std::shared_ptr<NameLog> names_;
  std::deque<Peer> clients_;
};

}  // namespace shell_registry::network::test
