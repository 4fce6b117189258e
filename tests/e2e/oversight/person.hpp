#pragma once

#include <string>
#include <vector>

#include <termios.h>

#include "base/posix/descriptor.hpp"
#include "shell_registry/terminal/terminal.hpp"
#include "tests/support/harness/fixture.hpp"

namespace harness {

/// Somebody who runs `shell-registry attach ARGUMENTS...` in a terminal.
class Person {
 public:
  Person(const Fixture& t, std::vector<std::string> arguments,
         shell_registry::Size size = {.cols = 200, .rows = 51});

  /// Waits for the text, and returns the screen that has it.
  std::string sees(const std::string& text);
  void types(std::string_view keys) const;
  void resizes(shell_registry::Size size) const;
  /// Waits for the end, requires that the terminal is as it was, and returns the exit status.
  int leaves();
  /// Whether the terminal's screen and modes are those from before the viewer started.
  [[nodiscard]] bool restored();

  [[nodiscard]] guide::Process& process() { return process_; }
  /// Every byte that the terminal has been sent.
  [[nodiscard]] const std::string& received() const { return received_; }

 private:
  guide::Launch seat(guide::Launch launch, shell_registry::Size size);
  void look();

  base::Descriptor master_;
  base::Descriptor slave_;
  termios modes_{};
  shell_registry::Terminal screen_;
  std::string received_;
  guide::Process process_;
};

/// Runs `shell-registry list`.
guide::Finished list_shells(const Fixture& t);
std::filesystem::path rendezvous_of(const Fixture& t);
/// The folder's files in order of name, or none if there is no such folder.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);
/// What `list` calls the server's first shell.
std::string first_shell_of(Client& server);

}  // namespace harness
