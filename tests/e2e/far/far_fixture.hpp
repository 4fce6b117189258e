#pragma once

#include <string>
#include <vector>

#include "tests/e2e/machines/machine.hpp"
#include "tests/support/harness/sshd.hpp"

namespace far_shells {

using harness::Client;
using harness::eventually;
using harness::has;
using harness::Json;
using harness::read_file;
using harness::says;
using harness::write_file;

/// The arguments for a command inside shell-1, and `more`.
Json inside(Json more = Json::object());
/// Requires that the command is refused, and returns the error.
std::string refusal(Client& server, const std::string& command, Json arguments = inside());
/// Runs a command that ends at a prompt.
void enter(Client& server, const std::string& launcher, Json arguments = Json::object());

/// Requires exact text, exit codes, state, questions, stops and `tty: false` of the shell inside shell-1.
void require_exact(Client& server);

/// A server, and an sshd for it to reach.
class SshFixture : public machines::Machine {
 public:
  /// Whether sshd is installed. Reports a skip if not.
  [[nodiscard]] static bool possible() { return machines::installed({harness::Sshd::program}); }

  explicit SshFixture(std::vector<std::string> flags = {"--no-rc"}) : server(start(std::move(flags))) {}

  /// The command that leads to `shell` in the far home.
  [[nodiscard]] std::string ssh(const std::string& shell = "bash",
                                std::vector<std::string> options = {}) const;

  const harness::Sshd sshd;
  const std::filesystem::path& far_home = sshd.far.home;
  Client& server;
};

}  // namespace far_shells
