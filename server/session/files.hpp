#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/posix/descriptor.hpp"
#include "server/ipc/socket_folder.hpp"

namespace server::session {

/// Between tries, while another process has the claim but does not listen.
inline constexpr std::chrono::milliseconds claim_retry_pause{2};

/// `given`, unless that is "auto": then the path of the first workspace folder, or of the current directory.
std::string session_name(const std::string& given, const std::vector<std::filesystem::path>& workspace = {});

/// The right to be a session's background process. It lasts while any process has `lock` open.
struct Claim {
  /// Call this on an orderly end. A lock file that stays tells the next server that the session has died.
  void remove_files() const;
  /// The file that passes the number of the latest shell on to that next server.
  [[nodiscard]] std::filesystem::path number_file() const {
    return std::filesystem::path(lock_file).replace_extension("number");
  }

  base::Descriptor lock;
  base::Descriptor listener;
  std::filesystem::path lock_file;
  std::filesystem::path socket_file;
  bool last_session_died = false;
};

/// A session's lock file and socket in the socket folder. The lock file holds the socket's name. Each
/// background process names its socket anew, since a dead process's guardian may remove the old name late.
/// All of this throws std::system_error.
///
/// The files' stem is a digest of the session's name, which may be any text, and of the host's name, since
/// machines may share a home. But a Mac changes its host name with its network. So the socket's name also has
/// a tag that does not depend on the host name, and a running session is still found by that tag.
class SessionFiles {
 public:
  explicit SessionFiles(const std::string& name);

  /// Whether the session runs, or has left its lock file behind.
  [[nodiscard]] bool exist() const;
  /// Returns an empty descriptor unless a process of this user listens.
  [[nodiscard]] base::Descriptor connect() const;
  /// Nothing if another process has the claim. Removes a dead session's socket.
  [[nodiscard]] std::optional<Claim> claim() const;
  /// The error for a session that can be neither reached nor claimed.
  [[nodiscard]] std::runtime_error unreachable(const std::string& name) const;

 private:
  /// The stem of the session if it was started under an earlier name of this machine, and otherwise `usual`.
  [[nodiscard]] std::string find_stem(const std::string& usual) const;
  /// The socket that the lock file names, if it names one.
  [[nodiscard]] std::optional<std::string> socket_in(const base::Descriptor& lock) const;

  ipc::SocketFolder folder_;
  std::string socket_tag_;
  std::string stem_;
  std::filesystem::path lock_file_;
};

}  // namespace server::session
