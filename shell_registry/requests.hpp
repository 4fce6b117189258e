#pragma once

// What a caller can ask of the registry. Wherever a `shell` is named, an id or a name will do.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/config.hpp"
#include "shell_registry/output/pattern.hpp"
#include "shell_registry/terminal/keys.hpp"
#include "shell_registry/terminal/size.hpp"

namespace shell_registry {

struct OpenRequest {
  std::optional<std::string> name;
  std::optional<std::string> program;
  /// May be relative to the workspace or start with ~.
  std::optional<std::string> directory;
  /// NAME=value.
  std::vector<std::string> environment;
  std::optional<bool> no_rc;
  Size size;
  /// A live, crashed or cleaned-up shell whose state the new one gets, and by default its program too.
  std::optional<std::string> from;
  /// A local command that ends at a shell's prompt, such as `ssh host`. The new shell lives there, and
  /// `directory` and `environment` apply there.
  std::optional<std::string> via;
  /// If false, the shell is outside `Call::sandbox`, and yet takes the calls that have the same policy.
  bool sandboxed = true;
};

struct ExecuteRequest {
  std::string command;
  /// Without one, the registry picks a shell or opens one.
  std::optional<std::string> shell;
  /// May be relative to the shell's directory or start with ~. The shell stays there.
  std::optional<std::string> directory;
  bool interactive = false;
  bool background = false;
  std::optional<Duration> timeout;
  std::optional<OnTimeout> on_timeout;
  std::optional<Pattern> wait_for;
  bool silence = false;
  std::optional<std::size_t> max_chars;
  /// If false, stdin is empty, stdout and stderr are one pipe, and job control is off.
  bool tty = true;
  /// With `shell`, true means that the program which runs there is a shell at its prompt, and that the
  /// command is for that inner shell. Without `shell`, true means the far shell that was last used, and false
  /// this machine. After a result from a far shell, a request must give `shell` or `inside`.
  std::optional<bool> inside;
  /// If false, `inside` types no probe into a program that has not been seen at a shell's prompt.
  bool vouches_for_prompt = true;
  /// What a person is shown for `command`, if the caller has filled secrets into that.
  std::optional<std::string> as_written;
};

struct InputRequest {
  std::string shell;
  /// Typed first. A caller that wants Enter after it puts that in `keys`.
  std::string text;
  /// Sends `text` as one bracketed paste, if the program has asked for those.
  bool paste = false;
  std::vector<Key> keys;
  bool secret = false;
  std::optional<Pattern> wait_for;
  /// How long to wait for the effect; `Config::interactive_timeout` by default.
  std::optional<Duration> timeout;
};

struct ReadRequest {
  /// If empty: the oldest end or question that no result has reported, in any shell, or else the next to
  /// come.
  std::string shell;
  /// Which command to read. The shell's latest by default.
  std::optional<int> command_id;
  /// From 1; negative counts from the end.
  std::optional<std::int64_t> from_line;
  std::optional<std::size_t> max_lines;
  std::optional<Pattern> grep;
  /// How many lines to add on each side of a match of `grep`.
  std::size_t context = 0;
  bool screen = false;
  std::optional<Pattern> wait_for;
  /// How long to wait. By default the call does not wait, but with `wait_for` or without `shell` it waits for
  /// `Config::interactive_timeout`.
  std::optional<Duration> timeout;
  std::optional<std::size_t> max_chars;
};

}  // namespace shell_registry
