#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "server/attach/attach_point.hpp"
#include "server/ipc/gate.hpp"
#include "server/log.hpp"
#include "shell_registry/registry.hpp"

namespace server::attach {

/// The server's side of `list` and `attach`. It listens from the first shell on, and never waits for a
/// viewer: one that falls behind misses output, and gets the screen afresh once it has caught up.
class AttachServer final : public AttachPoint, public shell_registry::Observer {
 public:
  AttachServer(boost::asio::io_context& io, Log& log);

  void serve(shell_registry::Registry& registry, WorkspaceOf workspace_of) override;
  void serve_session(std::string name, std::function<std::ptrdiff_t()> count_clients) override;

  void on_opened(const shell_registry::ShellInfo& shell) override;
  void on_command(std::string_view shell_id, std::string_view command) override;
  void on_output(std::string_view shell_id, std::string_view bytes) override;
  void on_echo(std::string_view shell_id, std::string_view mask, std::string_view echo) override;
  void on_finished(std::string_view shell_id, shell_registry::CommandStatus status, int exit_code) override;
  void on_closed(std::string_view shell_id) override;

 private:
  struct Viewing {
    enum class Stage { connected, listed, watching, behind, leaving };
    Stage stage = Stage::connected;
    std::string shell_id;
    bool writing = false;
  };
  using Stage = Viewing::Stage;
  using Gate = ipc::Gate<Viewing>;
  using PeerPtr = Gate::PeerPtr;
  using Message = ipc::Message;
  using Kind = ipc::Kind;

  void listen();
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
  WorkspaceOf workspace_of_;
  std::string session_;
  /// Empty outside a session.
  std::function<std::ptrdiff_t()> count_clients_;
  ipc::SocketName name_ = ipc::SocketName::for_this_process();
  Gate gate_;
  bool warned_ = false;
};

}  // namespace server::attach
