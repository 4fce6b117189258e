#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "shell_registry/errors.hpp"

namespace shell_registry {

/// What a ShellDriver has learnt from its shell.
namespace event {

struct Started {
  bool without_rc;
  bool in_directory;
};
/// All that had to come before the command is done, and the shell has been given it.
struct Submitted {};
/// The command has begun: what is printed from here on is its output.
struct Began {};
struct Printed {
  std::string bytes;
};
/// Output that came through the pipe. Valid until more is read.
struct Piped {
  std::string_view bytes;
};
struct Finished {
  int exit_code;
};
/// The command did not run; nor will any other, if the shell has not started.
struct Refused {
  Error error;
};
/// These two are to be told with the next result.
struct Noticed {
  Notice notice;
};
struct Found {
  Finding finding;
};
struct Exited {
  int exit_code;
};

// These three come from a DriverStack.
/// The shell at whose prompt the running command stands takes commands from now on.
struct Entered {};
struct NotEntered {
  Error error;
};
/// The innermost shell has ended, or can no longer be reached.
struct Left {
  std::string place;
  int exit_code;
  /// No part of the latest command had been typed.
  bool before_command;
};

}  // namespace event

using DriverEvent = std::variant<event::Started, event::Submitted, event::Began, event::Printed, event::Piped,
                                 event::Finished, event::Refused, event::Noticed, event::Found, event::Exited,
                                 event::Entered, event::NotEntered, event::Left>;

}  // namespace shell_registry
