#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"
#include "tests/support/harness/leftovers.hpp"

namespace machines {

using harness::alive;
using harness::Client;
using harness::eventually;
using harness::has;
using harness::Json;
using harness::read_file;
using harness::says;
using harness::write_file;
using Words = std::vector<std::string>;

/// Scratch folders that stand for somebody's machine.
class Machine : public harness::Fixture {
 public:
  /// The numbers that commands have written to the file `pids` in the workspace.
  [[nodiscard]] std::vector<pid_t> pids() const;
  /// Waits until no process has this home, TMPDIR is empty and the home holds no socket.
  void require_nothing_left() const;
};

/// A machine with a user who is not root, and system files of its own. Programs see those in a mount
/// namespace, so the real machine stays as it is.
class GuestMachine : public Machine {
 public:
  static constexpr const char* user_name = "guest";
  static constexpr const char* password = "open sesame";

  /// Whether a guest machine can be made here. Reports a skip if not.
  [[nodiscard]] static bool possible();
  GuestMachine();

  /// Runs `command` as root in a new namespace, after the shell commands in `mounts`.
  [[nodiscard]] guide::Launch as_root(Words command, const std::string& mounts = ":") const;
  /// The server as the guest, in such a namespace.
  Client& start_as_guest(Words flags = {}, const std::string& mounts = ":");
  /// Changes a soft limit of the guest's process. `resource` is as prlimit names it.
  void limit(pid_t pid, const std::string& resource, long value) const;

  const guide::User user;
  /// A copy of the server, since the guest may be unable to reach the build folder.
  const std::string program = root / "shell-registry";
};

/// Whether all these files exist. Reports a skip if not.
[[nodiscard]] bool installed(std::initializer_list<std::filesystem::path> files);

/// Requires exact output, exit codes, lasting state, a prompt and an interrupt of the shell `id`.
void require_working(Client& server, const std::string& id = "shell-1");

}  // namespace machines
