#pragma once

// One suite runs on every shell. Each shell's file adds its rows: how it says the things that the suite
// needs.

#include <functional>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace shells {

using harness::has;
using harness::Json;
using harness::says;

struct Row {
  /// A name in PATH, or `$TOOLS/NAME` for one in the folder that SR_TEST_TOOLS names.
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
  /// It is reached with `--via`, through a real ssh or another launcher.
  bool far = false;
};

/// Define one at namespace scope to run the suite on a shell. `name` goes into the titles of its cases.
struct AddRow {
  enum Reach { local, also_far };

  AddRow(const std::string& name, const Row& row, Reach reach = local);
};

/// Makes a test case of `body` for each row that `suits`. The macros below define these.
struct AddCase {
  AddCase(const char* title, void (*body)(const Row&), const std::function<bool(const Row&)>& suits);
};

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

// Each of these takes the place of TEST_CASE, and its body gets `row`.
#define FOR_EACH_SHELL(title) FOR_EACH_ROW(title, true, __COUNTER__)
#define FOR_EACH_LOCAL_SHELL(title) FOR_EACH_ROW(title, !row.far, __COUNTER__)
#define FOR_EACH_VERSION_OF(shell, title) FOR_EACH_ROW(title, row.type == (shell) && !row.far, __COUNTER__)

// The second macro lets __COUNTER__ expand.
#define FOR_EACH_ROW(title, suits, number) NUMBERED_CASE(title, suits, number)
#define NUMBERED_CASE(title, suits, number)                                                               \
  static void shell_case_##number(const shells::Row& row);                                                \
  static const shells::AddCase add_case_##number(title, shell_case_##number,                              \
                                                 []([[maybe_unused]] const auto& row) { return suits; }); \
  static void shell_case_##number(const shells::Row& row)
