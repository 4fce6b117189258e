#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/support/harness/fixture.hpp"

namespace harness {

/// Whether this machine has what --isolate needs. Reports a skip if not.
[[nodiscard]] bool can_isolate();

/// The folders of a user who is not root, whoever runs the tests.
class OrdinaryUser : public Fixture {
 public:
  OrdinaryUser();

  [[nodiscard]] guide::Launch server_launch(std::vector<std::string> flags) const;
  Client& start_server(std::vector<std::string> flags = {"--isolate"});
  /// Runs a command that must succeed in a shell with no sandbox, and returns its output. It makes what the
  /// confined commands aim at, so that those would be allowed to reach it.
  std::string outside(const std::string& command);

  /// Requires that `confined` fails at each command. Then each must succeed outside, which shows that the
  /// sandbox was the cause.
  void require_stopped(Client& confined, const std::vector<std::string>& commands);

  /// A copy of the server, since the user may be unable to reach the build folder.
  const std::string program = home / "shell-registry";

 private:
  std::optional<guide::User> user_;
  Client* unconfined_ = nullptr;
};

/// Requires that the command succeeds, and returns its output.
std::string output_of(Client& server, const std::string& command, const Json& arguments = {});
/// Requires that the command ends with an error, and returns its result.
Json failure_of(Client& server, const std::string& command, const Json& arguments = {});

}  // namespace harness
