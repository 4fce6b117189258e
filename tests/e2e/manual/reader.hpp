#pragma once

#include <filesystem>
#include <string>

#include "tests/support/harness/fixture.hpp"

namespace manual {

/// Someone who tries the manual's examples, in a home that has the project which those work on.
class Reader : private harness::Fixture {
 public:
  Reader();

  /// Does what one line of an example says, and returns what is then shown:
  ///
  ///     $ shell-registry --sandbox           Becomes the server, if a call follows. An earlier one is
  ///     killed. > read_file {"path": "a"}            Calls a tool, of a server with --brief if none has been
  ///     started. $ shell-registry list                Runs to its end.
  ///
  /// The home is shown as /home/me, and this machine as me@box.
  std::string follow(const std::string& line, bool call_follows);

 private:
  void add_program(const std::filesystem::path& file, const std::string& script) const;
  [[nodiscard]] guide::Launch in_project(const std::string& command) const;
  void start_server(const std::string& command);
  std::string call_tool(std::string_view call);

  const std::filesystem::path project_ = home / "app";
  harness::Client* server_ = nullptr;
};

}  // namespace manual
