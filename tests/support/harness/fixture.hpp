#pragma once

#include <list>
#include <source_location>
#include <string>
#include <vector>

#include "guides/runner/client/client.hpp"
#include "guides/runner/client/scratch.hpp"

namespace harness {

using guide::Client;
using guide::eventually;
using guide::Json;
using guide::read_file;
using guide::Seconds;
using guide::write_file;

/// The path of a program of this build.
[[nodiscard]] std::string built(const std::string& program = "shell-registry");

/// Scratch folders, and the servers started in them:
///
///     Fixture t;
///     auto& server = t.start({"--timeout", "2"});
///     has(server.run("echo hi"), {{"output", "hi\n"}, {"exitCode", 0}});
class Fixture : public guide::Scratch {
 public:
  /// Many tests stop a command by a short timeout. So timeouts stop commands here, and with little grace.
  Fixture();
  /// Restores the real timeout behaviour and grace, for the servers that are started afterwards.
  void use_defaults();

  /// How `start` would start the built server, to be changed and passed to `connect`.
  [[nodiscard]] guide::Launch server(std::vector<std::string> flags = {}) const;
  Client& start(std::vector<std::string> flags = {}, guide::ClientOptions options = {});
  Client& connect(const guide::Launch& launch, guide::ClientOptions options = {});

 private:
  std::list<Client> clients_;
};

/// Requires that `wanted` is a subset of `result`, as `guide::match` defines it, and returns `result`.
Json has(Json result, const Json& wanted, std::source_location where = std::source_location::current());

/// Requires that the program fails, and returns its stderr.
std::string refusal_to_start(const guide::Launch& launch);

/// Requires each phrase in a string, or in one of an array's strings, in any letter case.
void says(const Json& text, std::initializer_list<std::string> phrases,
          std::source_location where = std::source_location::current());

/// What `seq FIRST LAST` prints.
[[nodiscard]] std::string seq(int first, int last);

/// Whether the process exists and is no zombie.
[[nodiscard]] bool alive(pid_t pid);

}  // namespace harness
