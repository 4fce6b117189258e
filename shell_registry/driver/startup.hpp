#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/dialects/dialect.hpp"
#include "shell_registry/host/machine.hpp"

namespace shell_registry {

/// How a shell that lives elsewhere is reached, and what it is to have there.
struct Via {
  std::string launcher;
  std::optional<std::string> directory;
  Variables variables;
};

/// What a client's shells inherit from it.
struct ClientEnvironment {
  Variables variables;
  /// Expires when the client has left.
  std::weak_ptr<const void> client;
};

/// All that is needed to start a shell.
struct ShellSpec {
  std::string id;
  std::string name;
  const Dialect* dialect = nullptr;
  std::string program;
  /// Where the shell starts. If empty, as for a far shell, it stays where it is.
  std::string directory;
  /// Set before the start-up files load, which may change them.
  Variables inherited;
  /// Expires when the client that `inherited` is from has left.
  std::weak_ptr<const void> client;
  /// Set before the start-up files load, and again after.
  Variables variables;
  /// Those of `variables` that the caller asked for. They also win over a state that is copied.
  std::vector<std::string> requested;
  Size size;
  bool load_rc = true;
  /// The caller did not choose this kind of shell, and so probably writes for bash.
  bool bash_habits = false;
  /// The state is saved again after the prompt hooks. Hooks such as direnv's set variables, and redaction
  /// must know those before the next command.
  bool saves_after_hooks = false;
  Duration startup_timeout{};
  Duration grace{};
  std::optional<Folders> writable;
  /// These two, and `writable`, are passed on in the `Launch`, which describes them.
  Sandbox sandbox;
  Folders workspace;
  /// The `ClientSandbox::policy` of the calls that it takes. Empty for calls that have none.
  std::string policy;
  /// Null if there is no policy, or the shell has been let out of it.
  std::shared_ptr<const ClientSandbox> client_sandbox;
  /// If set, this shell only runs the launcher.
  std::optional<Via> via;
  /// user@host, for a shell that a command has led to.
  std::optional<std::string> place;
  /// What to start instead, in this order, if `program` turns out to be too old.
  std::vector<ShellProgram> fallbacks;
  /// The user's $SHELL, if that was the first choice because nobody named another.
  std::optional<ShellProgram> login_shell;
};

/// What every shell gets, whatever its start-up files say.
Variables fixed_variables(const SystemTools& tools);

Launch launch_for(const ShellSpec& spec, bool load_rc);

/// The first step's text, which restores what start-up files must not change. `path` is the PATH they left.
std::string setup_text(const ShellSpec& spec, std::string_view path, const Variables& of_sandbox = {});

/// `current`, with the entries of `inherited` that it has lost. Those that stood before the system's folders
/// do so again, so that a virtualenv still wins over /usr/bin. What is new in front of them stays there.
std::string merge_path(std::string_view current, std::string_view inherited, char separator = ':');

}  // namespace shell_registry
