#pragma once

// What is typed to a shell that has nothing but its terminal, such as one behind ssh. init.far.sh is the
// other side, and prints these marks, with a nonce of its own:
//
//   H;OPTIONS;KIND   a shell has read the probe, and waits for the script
//   Z                the probe's line has ended: without H before it, the shell is of no use
//   I;NAME;VALUE     one fact about the far side
//   G                input is discarded until the server's word
//   R;PID;TIME       a line has arrived and runs. Its processes are younger than that one
//   J;PID;PARENT;TIME;TRAITS;NAME   one process in a list of those on the shell's terminal. TRAITS has `p` if
//                    it reads a pipe, and `n` if nohup has started it
//   L;WHOLE          the end of that list. WHOLE is empty if there was no cause to make one
//   Q                a signal has come: is the command to stop?
//   P;NUMBER         all that was written to that pipe has been printed
//   S;CHECKPOINT     the shell's state follows. CHECKPOINT is empty if it is saved between commands
//   D;HEX            a piece of it
//   W;HEX            its directory, if that has control characters in its name
//   Y                the shell has exited, but its process stays until its jobs have ended or Ctrl-C is typed
//
// After the probe, no line and no tail of one does anything in another shell, should it get there.

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "shell_registry/dialects/dialect.hpp"

namespace shell_registry::far {

/// The dialects' scripts take this name of a state file to mean D marks.
constexpr std::string_view state_file = "/terminal";

/// Follows the installation, and comes back as the fact `tildes`, shorter by one for each ssh on the way.
constexpr std::string_view tildes = "~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~";

struct Pipe {
  std::string path;
  int number = 0;
};

std::string probe(std::string_view nonce);
/// For the fields of an H mark. Null if that shell can't be driven.
const Dialect* dialect_for(std::string_view hello);
/// The two answers to the mark H. `dismissal` sends the shell back to its prompt, and `installation` has it
/// load the script.
std::string dismissal();
std::string installation(std::string_view nonce, const Dialect& dialect, int cols, int rows,
                         std::chrono::nanoseconds grace);
/// Gives the shell its dialect's script, which a local one would find in its environment.
std::string script_assignment(std::string_view script);

/// Asks for another G.
std::string gate_check(std::string_view nonce);
/// At the gate: sends `signal` to the `targets`, and asks for an L. There is a list if there are targets, or
/// if one of the `watched` has ended.
std::string job_check(std::string_view nonce, std::span<const int> watched, std::string_view signal = {},
                      std::span<const int> targets = {});
/// Opens the gate, and has the shell run `line`. An L comes before its end mark, with a list if the line has
/// left a process, or if one of the `watched` has ended.
std::string delivery(std::string_view nonce, const Dialect& dialect, std::string_view line,
                     const std::optional<Pipe>& pipe, std::span<const int> watched = {});
/// What to type to stop a command: gently, or `by_force`.
std::string_view stop_keys(bool by_force);
/// The answer to the mark Q.
std::string answer(std::string_view nonce, bool stop);

}  // namespace shell_registry::far
