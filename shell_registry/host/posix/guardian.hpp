#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "base/posix/descriptor.hpp"
#include "shell_registry/host/posix/session_killer.hpp"

namespace shell_registry {

/// Sees to it that sessions and files do not outlive this process, even after SIGKILL. It is a small process
/// in a session of its own, which acts when its socket to us closes. So we can exit while programs still
/// save.
class Guardian {
 public:
  /// What must stay open for a session: where its programs write, and `Confinement::lifeline`.
  enum class Outlet : char { terminal = 't', pipe = 'p', lifeline = 'l' };

  Guardian() = default;
  Guardian(const Guardian&) = delete;
  /// Waits a moment for the cleanup, which then goes on without us.
  ~Guardian();

  /// Starts the process unless it is running, and says whether it had to. Throws std::system_error.
  bool ensure_running();
  [[nodiscard]] int pid() const { return pid_; }

  /// Adds a session, or replaces its orders.
  void set_orders(const SessionKiller::Orders& orders);
  [[nodiscard]] const SessionKiller::Orders& orders(int session) const { return sessions_.at(session); }
  [[nodiscard]] bool has_session(int session) const { return sessions_.contains(session); }
  [[nodiscard]] std::size_t session_count() const { return sessions_.size(); }
  /// Has the guardian keep the descriptor open too, and read it once we are gone. Pass -1 before you close
  /// the descriptor.
  void hold(int session, Outlet outlet, int descriptor);
  /// Call this before reaping the session's leader: until then its id can't be reused.
  void drop_session(int session);
  /// The file is removed before the sessions are ended, since the next server may want a socket's name.
  void add_file(const std::filesystem::path& path);
  /// The folder is removed after the sessions have ended, since programs may use it while they save.
  void add_folder(const std::filesystem::path& path);

 private:
  void apply(const std::string& message, int descriptor);
  void send_to_child(const std::string& message, int descriptor = -1);
  void kill_child();
  [[noreturn]] void run_child(int socket);
  void receive_until_closed(int socket);
  void remove_files();
  void clean_up();

  std::map<int, SessionKiller::Orders> sessions_;
  /// The descriptors that are kept open, by session and outlet. Only the child owns them.
  std::map<std::pair<int, Outlet>, int> held_;
  std::set<std::filesystem::path> files_;
  std::set<std::filesystem::path> folders_;
  base::Descriptor socket_;
  int pid_ = 0;
  bool is_child_ = false;
};

}  // namespace shell_registry
