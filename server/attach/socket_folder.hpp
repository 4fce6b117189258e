#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/posix/descriptor.hpp"

namespace server::attach {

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

  // A confined command has the user's uid and can connect, but it can't make a file here.

  static std::string make_token();
  /// Whether the peer had made the file that proves it is not confined.
  static bool remove_proof(std::string_view token) noexcept;

 private:
  base::Descriptor folder_;
};

/// The file that meets a server's challenge. It is removed again, if the server has not done that.
class Proof {
 public:
  /// Throws std::system_error, which says that `commands` are not for those in a sandbox.
  Proof(std::string token, const std::string& commands);
  Proof(const Proof&) = delete;
  ~Proof() { SocketFolder::remove_proof(token_); }

 private:
  std::string token_;
};

/// Whether the other end of a socket is a process of this user.
bool is_own_peer(int socket);

}  // namespace server::attach
