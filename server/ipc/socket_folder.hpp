#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "base/posix/descriptor.hpp"
#include "base/random.hpp"

namespace server::ipc {

/// A server's socket is named PID.TAG.HOST.BOOT.sock, since machines and PID namespaces may share a home.
struct SocketName {
  static SocketName for_this_process();
  static std::optional<SocketName> parse(const std::string& file);
  [[nodiscard]] std::string file() const;

  std::string pid;
  std::string tag;
  std::string host;
  std::string boot;
};

/// The private folder in which a user's servers listen. All of this throws std::system_error.
class SocketFolder {
 public:
  struct Reached {
    SocketName name;
    /// None if the server takes no more connections.
    base::Descriptor socket;
  };

  /// Makes the folder, though not a missing home. Refuses one that someone else could have prepared.
  SocketFolder();

  [[nodiscard]] base::Descriptor listen(const std::string& file) const;
  /// None, with `errno` set, unless a process of this user takes the connection.
  [[nodiscard]] base::Descriptor connect(const std::string& file) const;
  /// Connects to this user's servers on this machine, and removes the sockets of those that are gone.
  [[nodiscard]] std::vector<Reached> reach_servers() const;

 private:
  base::Descriptor folder_;
};

/// The name of a file that a caller must make in that folder. A confined command has the user's uid and can
/// connect, but it can't make a file there. Either side removes the file.
class Challenge {
 public:
  /// Throws std::system_error if that is no token.
  explicit Challenge(std::string token = base::random_digits());
  Challenge(const Challenge&) = delete;
  ~Challenge() { std::ignore = is_met(); }

  [[nodiscard]] const std::string& token() const { return token_; }
  /// Throws std::system_error, which says that `commands` are not for those in a sandbox.
  void meet(const std::string& commands) const;
  /// True at most once.
  [[nodiscard]] bool is_met() const noexcept;

 private:
  std::string token_;
};

/// Whether the other end of a socket is a process of this user.
bool is_own_peer(int socket);

}  // namespace server::ipc
