#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "base/posix/descriptor.hpp"

namespace shell_registry {

/// Sees to it that sessions and files do not outlive this process. The destructor covers an orderly end.
/// For SIGKILL there is a small process in a session of its own, which acts when its socket to us closes.
class Guardian {
 public:
  Guardian() = default;
  Guardian(const Guardian&) = delete;
  ~Guardian();

  /// Starts the process unless it is running, and says whether it had to. Throws std::system_error.
  bool ensure_running();
  [[nodiscard]] int pid() const { return pid_; }

  void add_session(int session);
  /// Call this before reaping the session's leader: until then its id can't be reused.
  void drop_session(int session);
  void add_path(const std::filesystem::path& path);

 private:
  void apply(const std::string& message);
  void send_to_child(const std::string& message);
  void kill_child();
  [[noreturn]] void run_child(int socket);
  void clean_up();

  std::set<int> sessions_;
  std::set<std::filesystem::path> paths_;
  base::Descriptor socket_;
  int pid_ = 0;
};

}  // namespace shell_registry
