#pragma once

// One suite runs on every shell. Each shell's file adds its rows: how it says the things that the suite
// needs.

#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace shells {

using harness::has;
using harness::Json;
using harness::says;

struct Row {
  /// A name in PATH, or `$TOOLS/NAME` for one in the folder that SHELL_REGISTRY_TEST_TOOLS names.
  std::string program;
  std::string type;

  /// Sets the variable `kept` to "yes", and defines a function `greet` that prints "hello ARGUMENT".
  std::string define;
  /// Reads a line from the terminal into the variable `answer`.
  std::string ask;
  /// Prints the environment variable FROM_CALLER.
  std::string print_environment = "echo $FROM_CALLER";
  /// Never ends, and starts no process.
  std::string spin;
  /// Starts `sleep 600` as a job, and writes its pid to the file `job`.
  std::string start_job;
  std::vector<std::string> syntax_errors;
  /// Commands that do their worst to the shell. After each, the next command must work as if nothing had
  /// happened.
  std::vector<std::string> wedges;
  /// The same, for commands that never end by themselves.
  std::vector<std::string> stubborn;
  /// It is reached through a real ssh, with `--via`.
  bool far = false;
};

/// Define one at namespace scope to add rows.
struct AddRows {
  explicit AddRows(const std::vector<Row>& rows);
};

/// The rows whose shell is installed. The others are reported as skipped.
const std::vector<Row>& installed_rows();
/// Those, and then Debian's bash, zsh and dash once more as far shells.
std::vector<Row> local_and_far_rows();

/// A server whose default shell is this one, without start-up files.
class ShellFixture : public harness::Fixture {
 public:
  explicit ShellFixture(const std::string& program, std::vector<std::string> flags = {});

  explicit ShellFixture(const Row& row);

  /// Requires that the command ran in the first shell.
  Json run(const std::string& command, Json arguments = Json::object());
  /// Runs a command that prints "begun" and never ends, and interrupts it.
  void interrupt_when_begun(const std::string& command);

  harness::Client& client;
};

/// What bash, zsh and sh say alike.
Row bourne_row(const std::string& program, const std::string& type,
               const std::vector<std::string>& more_wedges);

}  // namespace shells

/// Runs the rest of the test once for each installed shell, and for each that can be driven over ssh.
#define FOR_EACH_SHELL(name) FOR_EACH_ROW(name, shells::local_and_far_rows())
#define FOR_EACH_LOCAL_SHELL(name) FOR_EACH_ROW(name, shells::installed_rows())
#define FOR_EACH_ROW(name, rows)                       \
  const shells::Row name = GENERATE(from_range(rows)); \
  CAPTURE((name).program, (name).far)
