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
    /// Empty if the server takes no more connections.
    base::Descriptor socket;
  };

  /// Makes the folder, though not a missing home. Refuses one that someone else could have prepared.
  SocketFolder();

  [[nodiscard]] base::Descriptor listen(const std::string& file) const;
  /// Returns an empty descriptor, with `errno` set, unless a process of this user takes the connection.
  [[nodiscard]] base::Descriptor connect(const std::string& file) const;
  /// Connects to this user's servers on this machine, and removes the sockets of those that are gone.
  [[nodiscard]] std::vector<Reached> reach_servers() const;

 private:
  base::Descriptor folder_;
};

/// Has a caller prove that it is outside any sandbox, by making a file with a random name in the socket
/// folder. A confined command has the user's uid and can connect, but it can't make a file there. The
/// destructor removes the file, on either side.
class Challenge {
 public:
  /// Throws std::system_error unless the token is hexadecimal, since it becomes part of a path.
  explicit Challenge(std::string token = base::random_digits());
  Challenge(const Challenge&) = delete;
  ~Challenge() { std::ignore = take_proof(); }

  [[nodiscard]] const std::string& token() const { return token_; }
  /// Makes the file. Throws std::system_error, which says that `commands` can't be used in a sandbox.
  void meet(const std::string& commands) const;
  /// Removes the file, and says whether it was there.
  [[nodiscard]] bool take_proof() const noexcept;

 private:
  std::string token_;
};

/// Whether the other end of a socket is a process of this user.
bool is_own_peer(int socket);

}  // namespace server::ipc
