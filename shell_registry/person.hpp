#pragma once

// What the registry shows a person who looks at a shell that a caller is using.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/results.hpp"

namespace shell_registry {

/// One wait of one command for input.
struct Prompt {
  std::string shell_id;
  int command_id = 0;
  /// Changes whenever the command prints or gets input.
  std::uint64_t number = 0;
  bool hides_input = false;
  /// The program is blocked on the terminal. If false, it only watches the terminal, and may be working too.
  bool certain = false;

  /// The line at the cursor or, if that is blank, the last one above it.
  std::string text;
  /// The command as the caller wrote it. It is not redacted, since a caller can make any text a secret, and
  /// must not be able to hide a command that way.
  std::string command;
  /// The end of what callers have typed into the command, which may be a shell or a REPL.
  std::string typed;
  std::string directory;
  /// user@host, if the command runs in an inner or far shell.
  std::optional<std::string> inside;
  /// Its caller's commands run in a sandbox, be it the registry's or a client's.
  bool confined = false;
};

/// A stretch of a shell's past: its commands and their clean text.
struct Scrollback {
  /// A place between two bytes of one command's text.
  struct Mark {
    int command_id = 0;
    std::uint64_t offset = 0;
  };
  struct Passage {
    /// The start of the command, if `text` is the start of its output.
    std::optional<std::string> command;
    std::string text;
    /// Some of the output before `text` was not kept.
    bool follows_gap = false;
    /// Set only if the command has ended, and `text` is the end of its output.
    std::optional<CommandStatus> status;
    int exit_code = 0;
  };

  /// Oldest first.
  std::vector<Passage> passages;
  /// Where the first passage starts, if anything older is kept.
  std::optional<Mark> start;
};

}  // namespace shell_registry
