#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "guides/runner/client/process.hpp"
#include "guides/runner/client/scratch.hpp"

namespace harness {

/// A port on loopback that nothing listens on.
[[nodiscard]] std::string free_loopback_port();

/// A real OpenSSH server on loopback, which lets this user in with a key. Its logins get the home and TMPDIR
/// of `far`, so they read and write nothing of the user's own.
class Sshd {
 public:
  static constexpr const char* program = "/usr/sbin/sshd";

  /// Throws std::runtime_error.
  Sshd();

  /// The words of an ssh command that gets there, with `options` before the host's name.
  [[nodiscard]] std::vector<std::string> ssh(std::vector<std::string> options = {}) const;
  /// The same as a line for a shell, with `far_command` if there is one.
  [[nodiscard]] std::string ssh_line(std::vector<std::string> options = {},
                                     const std::string& far_command = {}) const;

  const guide::Scratch far;
  const std::string port = free_loopback_port();

 private:
  std::optional<guide::Process> process_;
};

}  // namespace harness
