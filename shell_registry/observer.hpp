#pragma once

#include <string_view>

#include "shell_registry/results.hpp"

namespace shell_registry {

/// Follows what happens in the shells, to log, record or show it. It must not call back into the registry.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_opened(const ShellInfo& /*shell*/) {}
  virtual void on_command(std::string_view /*shell_id*/, std::string_view /*command*/) {}
  /// Raw terminal bytes, split anywhere, without marks or the echo of hidden input.
  virtual void on_output(std::string_view /*shell_id*/, std::string_view /*bytes*/) {}
  /// Raw bytes that are the echo of what a person has typed. The screen and the transcript have `mask` in
  /// their place.
  virtual void on_echo(std::string_view shell_id, std::string_view mask, std::string_view /*echo*/) {
    on_output(shell_id, mask);
  }
  /// What was sent to a command. Never hidden input, nor what a person typed. Behind a relay such as ssh,
  /// text counts as hidden until it has been echoed.
  virtual void on_input(std::string_view /*shell_id*/, std::string_view /*bytes*/) {}
  /// The command has ended, and the terminal's modes are back at their defaults.
  virtual void on_finished(std::string_view /*shell_id*/, CommandStatus /*status*/, int /*exit_code*/) {}
  virtual void on_closed(std::string_view /*shell_id*/) {}
};

}  // namespace shell_registry
