#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/call.hpp"
#include "shell_registry/notes.hpp"

namespace shell_registry {

using Variables = std::map<std::string, std::string, std::less<>>;

/// What a shell's sandbox does around each command, and what it has to tell. The base class stands for no
/// sandbox.
class ShellSandbox {
 public:
  virtual ~ShellSandbox() = default;

  /// Variables that the shell needs in order to work in the sandbox, whatever its start-up files say.
  [[nodiscard]] virtual Variables variables() const { return {}; }

  /// Call these around each step that may run the caller's code.
  virtual void begin_command(std::string_view /*text*/) {}
  virtual void end_command() {}

  virtual std::vector<Note> take_notes() { return {}; }
  /// Each holds up a connection until it is answered.
  virtual std::vector<HostQuestion> take_questions() { return {}; }
};

}  // namespace shell_registry
