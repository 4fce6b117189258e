#pragma once

// Why a call could not be carried out. Every one of these means that nothing ran.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "shell_registry/results.hpp"

namespace shell_registry {
namespace error {

struct UnknownShell {
  std::string asked;
  std::vector<ShellInfo> available;
  /// Its last directory, if it was cleaned up.
  std::optional<std::string> cleaned_up_in;
};
struct TooManyShells {
  std::vector<ShellInfo> open;
};
struct Busy {
  ShellInfo shell;
};
struct Crashed {
  std::string shell_id;
  int exit_code;
};
/// The program is missing, is no known shell, or never answered.
struct NoIntegration {
  std::string program;
  std::string cause;
};
struct BadDirectory {
  std::string path;
  std::string cause;
};
/// The name is in use, or looks like an id.
struct BadName {
  std::string name;
  std::string cause;
};
/// Input was sent to a shell in which no command runs.
struct NotRunning {
  std::string shell_id;
};
/// `oldest` to `latest` are still kept; both are 0 if the shell has run nothing.
struct UnknownCommand {
  int asked;
  int oldest;
  int latest;
};
/// The request can't be met as it stands, or the system refused. `cause` is a full sentence.
struct Failed {
  std::string cause;
};

}  // namespace error

using Error = std::variant<error::UnknownShell, error::TooManyShells, error::Busy, error::Crashed,
                           error::NoIntegration, error::BadDirectory, error::BadName, error::NotRunning,
                           error::UnknownCommand, error::Failed>;

template <class T>
using Outcome = std::variant<T, Error>;

}  // namespace shell_registry
