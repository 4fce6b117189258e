#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/support/harness/fixture.hpp"

namespace harness {

/// The version of the kernel's Landlock, or -1.
[[nodiscard]] long landlock_abi();
/// Whether the kernel's Landlock has at least this version. Reports a skip if not.
[[nodiscard]] bool has_landlock(int abi);
/// Whether this machine has what --isolate needs. Reports a skip if not.
[[nodiscard]] bool can_isolate();

/// The folders of a user who is not root, whoever runs the tests.
class OrdinaryUser : public Fixture {
 public:
  /// OpenSSH's programs refuse to run for a user who has no name.
  enum class Account { nameless, named };

  explicit OrdinaryUser(Account account = Account::nameless);

  [[nodiscard]] guide::Launch server_launch(std::vector<std::string> flags) const;
  Client& start_server(std::vector<std::string> flags = {"--isolate"}, guide::ClientOptions options = {});
  /// Runs a command that must succeed in a shell with no sandbox, and returns its output. Tests make their
  /// targets this way, so that the user owns them and only the sandbox can keep a command from them.
  std::string outside(const std::string& command);

  /// Runs Python outside, and leaves what it has opened in a job. Returns what it has printed.
  std::string keep_open(const std::string& code);
  /// Serves ~/site on a free port outside, and returns `address`:port. Each path that is asked for is added
  /// to the file ~/asked. Programs use no proxy for 127.0.0.1, but they do for the rest of loopback.
  std::string serve_site(const std::string& address = "127.0.0.2");

  /// Requires that `confined` fails at each command. Then each must succeed outside, which shows that the
  /// sandbox was the cause.
  void require_stopped(Client& confined, const std::vector<std::string>& commands);

  /// A copy of the server, since the user may be unable to reach the build folder.
  const std::string program = home / "shell-registry";

 private:
  std::optional<guide::User> user_;
  Client* unconfined_ = nullptr;
};

/// A command that runs the code, which has `os`, `sys` and all of `socket`.
std::string in_python(const std::string& code);
/// Requires that the command succeeds, and returns its output.
std::string output_of(Client& server, const std::string& command, const Json& arguments = {});
/// Requires that the command ends with an error, and returns its result.
Json failure_of(Client& server, const std::string& command, const Json& arguments = {});

}  // namespace harness
