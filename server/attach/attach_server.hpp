#pragma once

#include <list>
#include <memory>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/posix/descriptor.hpp"
#include "server/attach/socket_folder.hpp"
#include "server/attach/wire.hpp"
#include "server/log.hpp"
#include "server/workspace/workspace.hpp"
#include "shell_registry/registry.hpp"

namespace server::attach {

/// The server's side of `list` and `attach`. It listens from the first shell on, and never waits for a
/// viewer: one that falls behind misses output, and gets the screen afresh once it has caught up.
class AttachServer final : public shell_registry::Observer {
 public:
  AttachServer(boost::asio::io_context& io, Log& log) : log_(log), listener_(io), pause_(io) {}

  void serve(shell_registry::Registry& registry, const Workspace& workspace);

  void on_opened(const shell_registry::ShellInfo& shell) override;
  void on_command(std::string_view shell_id, std::string_view command) override;
  void on_output(std::string_view shell_id, std::string_view bytes) override;
  void on_finished(std::string_view shell_id, shell_registry::CommandStatus status, int exit_code) override;
  void on_closed(std::string_view shell_id) override;

 private:
  struct Peer;
  using PeerPtr = std::shared_ptr<Peer>;

  void listen();
  void await_peers();
  void admit(base::Descriptor socket);
  void when_ready(const PeerPtr& peer, boost::asio::posix::descriptor_base::wait_type wait,
                  void (AttachServer::*then)(const PeerPtr&));
  void read(const PeerPtr& peer);
  void write(const PeerPtr& peer);
  void write_soon(const PeerPtr& peer);

  void handle(const PeerPtr& peer, const Message& request);
  void send(const PeerPtr& peer, const Message& message);
  void disconnect(const PeerPtr& peer, Kind kind, const std::string& why);
  /// `make` is called only if somebody watches the shell.
  template <class Make>
  void broadcast(std::string_view shell_id, const Make& make);
  void repaint(const PeerPtr& peer);
  [[nodiscard]] Message listing() const;

  Log& log_;
  shell_registry::Registry* registry_ = nullptr;
  const Workspace* workspace_ = nullptr;
  SocketName name_ = SocketName::for_this_process();
  boost::asio::posix::stream_descriptor listener_;
  boost::asio::steady_timer pause_;
  std::list<PeerPtr> peers_;
  bool warned_ = false;
};

}  // namespace server::attach
