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
/// To be told with the next result.
struct Noted {
  Note note;
};
struct Exited {
  int exit_code;
};

}  // namespace event

using DriverEvent = std::variant<event::Started, event::Submitted, event::Began, event::Printed, event::Piped,
                                 event::Finished, event::Refused, event::Noted, event::Exited>;

}  // namespace shell_registry
