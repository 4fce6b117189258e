#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "shell_registry/config.hpp"

namespace server {

enum class Confirm { never, destructive, always };
enum class LogLevel { trace, debug, info, warn, error, off };

/// Options by name, without the dashes. A flag has an empty value.
using Settings = std::multimap<std::string, std::string>;

struct Options {
  /// These make sense only together, as `Config::sandbox`.
  struct Confinement {
    bool sandbox = false;
    bool isolate = false;
    std::vector<std::filesystem::path> writable;
    std::vector<std::filesystem::path> sockets;
    shell_registry::Isolation isolation;
  };

  /// The options that were given. A session's process makes all the fields below again from these.
  Settings settings;
  shell_registry::Config registry;
  /// Empty: the client's roots, else the current directory.
  std::vector<std::filesystem::path> workspace;
  bool brief = false;
  Confirm confirm = Confirm::never;
  /// The rules of --allow and --deny, as they were given.
  std::vector<std::string> allow;
  std::vector<std::string> deny;
  /// The path of the program that shows the dialog of `askUser`.
  std::optional<std::string> askpass;
  bool no_redact = false;
  /// --redact overrules --no-redact, so `no_redact` is then false.
  bool redact = false;
  Confinement confinement;
  std::optional<std::filesystem::path> record;
  std::optional<std::string> session;
  shell_registry::Duration linger = std::chrono::hours(1);
  LogLevel log_level = LogLevel::warn;
  std::optional<std::filesystem::path> log_file;
};

/// `shell-registry list`
struct List {};

/// `shell-registry attach`
struct Attach {
  std::string shell;
  bool read_only = false;
};

/// `shell-registry stop`
struct Stop {
  std::string session;
};

/// The options that `setup` is given for the server that the clients will start, as they were typed.
struct EntryOptions {
  std::vector<std::string> words;
  /// There was a `--`, so they take the place of an entry's options. Otherwise they are added to those.
  bool replace_old = false;
};

/// `shell-registry setup`
struct Setup {
  std::vector<std::string> clients;
  EntryOptions options;
  bool print = false;
  bool remove = false;
  bool replace = false;
};

/// `shell-registry doctor`
struct Doctor {
  shell_registry::Config registry;
};

/// `shell-registry keep-shell`, which only a client's launcher runs, inside its sandbox.
struct KeepShell {
  static constexpr const char* command = "keep-shell";
};

/// Help, the version, or a mistake.
struct Exit {
  int status;
  std::string message;
};

using Invocation = std::variant<Options, List, Attach, Stop, Setup, Doctor, KeepShell, Exit>;

/// Reads the SHELL_REGISTRY_* variables too. A flag overrides its variable, and an unknown one is a mistake.
Invocation parse_command_line(int argc, const char* const* argv);

/// Why a server would not start with these arguments, which may hold a client's variables.
std::optional<std::string> why_server_refuses(const std::vector<std::string>& arguments);

/// Where a person's `list` and `attach` find running servers. It follows from HOME alone, which clients pass
/// on.
std::filesystem::path socket_folder_path();

}  // namespace server
