#pragma once

// What is typed to a shell that has nothing but its terminal, such as one behind ssh. init.far.sh is the
// other side, and prints these marks, with a nonce of its own:
//
//   H;OPTIONS;KIND   a shell has read the probe, and waits for the script
//   Z                the probe's line has ended: without H before it, the shell is of no use
//   I;NAME;VALUE     one fact about the far side
//   G;JOB            input is discarded until the server's word. JOB is empty unless the latest job lives
//   R                a line has arrived and runs
//   Q                a signal has come: is the command to stop?
//   P;NUMBER         all that was written to that pipe has been printed
//   D;HEX            a piece of the shell's state
//
// After the probe, no line and no tail of one does anything in another shell, should it get there.

#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/dialects/dialect.hpp"

namespace shell_registry::far {

/// The dialects' scripts take this name of a state file to mean D marks.
constexpr std::string_view state_file = "/terminal";

struct Pipe {
  std::string path;
  int number = 0;
};

std::string probe(std::string_view nonce);
/// For the fields of an H mark. Null if that shell can't be driven.
const Dialect* dialect_for(std::string_view hello);
/// The answer to H: this sends the shell back to its prompt, and the next has it load the script.
std::string dismissal();
std::string installation(std::string_view nonce, const Dialect& dialect, int cols, int rows);
/// Gives the shell its dialect's script, which a local one would find in its environment.
std::string script_assignment(std::string_view script);

/// Asks for another G.
std::string gate_check(std::string_view nonce);
/// Opens the gate, and has the shell run `line`.
std::string delivery(std::string_view nonce, const Dialect& dialect, std::string_view line,
                     const std::optional<Pipe>& pipe);
/// What to type to stop a command: gently, or `by_force`.
std::string_view stop_keys(const Dialect& dialect, bool by_force);
std::string answer(std::string_view nonce, bool stop);

}  // namespace shell_registry::far
