#include "server/limits.hpp"
#include "server/render/renderer.hpp"
#include "server/render/screen.hpp"
#include "tests/support/catch.hpp"

namespace server::test {
namespace {

using shell_registry::CommandResult;
using shell_registry::CommandStatus;

/// A renderer that has already named shell-1 and its directory, and the next result in that shell.
struct Conversation {
  Conversation() { first = execute(); }

  std::string execute() {
    ++result.command_id;
    return follow_up({.shell = Remarks::Shell::current});
  }
  std::string follow_up(const Remarks& remarks = {}) const { return renderer->command(result, remarks).text; }
  void start_waiting() {
    result.status = CommandStatus::waiting_for_input;
    result.exit_code.reset();
  }

  std::unique_ptr<Renderer> renderer = make_brief_renderer();
  CommandResult result{.shell_id = "shell-1", .directory = "/a", .exit_code = 0, .output = {.text = "hi\n"}};
  std::string first;
};

}  // namespace

TEST_CASE_METHOD(Conversation, "A brief result names the shell and directory only when they are news") {
  CHECK(first == "hi\n[exit 0 | shell-1 | cwd /a]");
  CHECK(execute() == "hi\n[exit 0]");
  result.directory = "/b\n";
  CHECK(execute() == "hi\n[exit 0 | cwd /b\\n]");
  CHECK(execute() == "hi\n[exit 0]");
  CHECK(follow_up({.shell = Remarks::Shell::any}) == "hi\n[exit 0 | shell-1 command 4]");

  CHECK(renderer->created({.id = "shell-2", .type = "sh", .directory = "/c"}).text ==
        "Created shell-2 (sh) in /c");
  result.shell_id = "shell-2";
  result.directory = "/c";
  CHECK(follow_up() == "hi\n[exit 0]");
  CHECK(execute() == "hi\n[exit 0 | shell-2]");
}

TEST_CASE_METHOD(Conversation, "A brief result gives each hint once a command, and every fact each time") {
  start_waiting();
  result.notes = {shell_registry::note::MayBeWorking{}};
  const std::string with_hints = execute();
  CHECK_THAT(with_hints, mentions("or working | shell-1]") && mentions("send_input_to_shell"));
  CHECK(follow_up() == "hi\n[waiting for input, or working]");
  result.notes.emplace_back(shell_registry::note::TabTyped{});
  CHECK_THAT(follow_up(), mentions("paste"));
  CHECK_THAT(follow_up(), mentions("paste"));
  result.notes.pop_back();
  CHECK(execute() == with_hints);
}

TEST_CASE_METHOD(Conversation, "A brief result that is cut has all that it takes to read on") {
  result.output.extent = {.total_lines = 900, .omitted_lines = 800, .next_line = 51, .file = "/spool/2"};
  CHECK(execute() ==
        "hi\n[exit 0 | shell-1 command 2 | 900 lines in all, more from line 51]\n"
        "[Get more with read_shell_output (fromLine or grep), or from /spool/2]");
  CHECK(follow_up() == "hi\n[exit 0 | 900 lines in all, more from line 51]");
}

TEST_CASE_METHOD(Conversation, "A brief result shows a screen only for what it adds") {
  start_waiting();
  execute();
  result.output.text = "Pick:\n> pear\n  plum\n";
  result.screen = "> pear\n  plum\n\n";
  result.prompt = "> pear";
  CHECK(follow_up() == "Pick:\n> pear\n  plum\n[Cursor on: > pear]\n[waiting for input]");

  result.output.text = "> plum";
  result.screen = "\n    pear\n  > plum  \n\n";
  result.prompt.reset();
  const std::string shown = "[Screen, from row 2:]\n  pear\n> plum\n[waiting for input]";
  CHECK(follow_up() == shown);
  result.output.text = "";
  CHECK(follow_up() == "[Screen unchanged]\n[waiting for input]");
  CHECK(follow_up({.asked_for_screen = true}) == shown);
}

TEST_CASE_METHOD(Conversation, "The brief renderer forgets the shell that was used longest ago") {
  for (std::size_t n = 0; n < 2 * limits::remembered_shells; ++n) {
    (void)renderer->created({.id = "other-" + std::to_string(n), .directory = "/a"});
    REQUIRE(execute() == "hi\n[exit 0]");
  }
  result.shell_id = "other-0";
  CHECK(follow_up() == "hi\n[exit 0 | cwd /a]");
}

TEST_CASE("A compact screen keeps its layout, and its rows can still be counted") {
  CHECK(compact_screen("\n \n    +--+ \n\n     ok\n  \n") + highlight_lines({{4, "ok"}}) ==
        "[Screen, from row 3:]\n+--+\n\n ok\n[highlighted on row 5: ok]");
  CHECK(compact_screen("a\na\n" + std::string(40, '\n') + "b") ==
        "[Screen:]\na\na\n\n[39 more such rows]\nb");
  CHECK(compact_screen(" \n\n") == "[Screen:]");
}

}  // namespace server::test
