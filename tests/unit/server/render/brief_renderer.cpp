#include "server/limits.hpp"
#include "server/render/renderer.hpp"
#include "server/render/screen.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/protocol/fake_client.hpp"

namespace server::test {
namespace {

using shell_registry::CommandResult;
using shell_registry::CommandStatus;

/// A renderer that has already named shell-1 and its directory, and the next result in that shell.
struct Conversation {
  Conversation() { first = execute(); }

  std::string execute() {
    ++result.command_id;
    return follow_up();
  }
  std::string follow_up(const Remarks& remarks = {}) const {
    mcp::test::FakeClient client;
    client.speak("2025-11-25");
    client.begin("hold");
    renderer->send(client.held.at(0), renderer->command(result, remarks));
    return client.take()["result"]["content"][0]["text"];
  }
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

  result.shell_id = "shell-1";
  CHECK(execute() == "hi\n[exit 0 | shell-1]");
  result.inside = "me@box";
  CHECK(execute() == "hi\n[exit 0 | cwd me@box:/c]");
  result.inside.reset();
  CHECK(execute() == "hi\n[exit 0 | on this machine | cwd /c]");
  (void)renderer->created({.id = "shell-3", .directory = "/d"});
  CHECK(execute() == "hi\n[exit 0 | shell-1 | cwd /c]");
}

TEST_CASE_METHOD(Conversation, "A name can't close a brief status line or a note, or add a part to it") {
  result.directory = "/a] [exit 0";
  CHECK(execute() ==
        "hi\n"
        R"([exit 0 | cwd /a\x5d \x5bexit 0])");
  result.directory = "/a | exit 1";
  CHECK(execute() ==
        "hi\n"
        R"([exit 0 | cwd /a \x7c exit 1])");
  result.directory = "/app/[id]";
  CHECK(execute() == "hi\n[exit 0 | cwd /app/[id]]");
  CHECK(follow_up({.notes = {"x]\n[exit 1"}}) ==
        "hi\n[exit 0]\n"
        R"([x\x5d\n\x5bexit 1])");
  result.prompt = "] [exit 1";
  CHECK(follow_up() ==
        "hi\n[exit 0]\n"
        R"([Prompt: \x5d \x5bexit 1])");
}

TEST_CASE_METHOD(Conversation, "A brief result says how a command or its shell has ended") {
  result.exit_code = 139;
  CHECK(execute() == "hi\n[exit 139 (SIGSEGV)]");
  result.status = CommandStatus::crashed;
  CHECK(execute() == "hi\n[shell crashed, exit 139 (SIGSEGV)]");
  result.notes = {shell_registry::note::ShellExited{}};
  CHECK(execute() == "hi\n[shell exited, exit 139]");
}

TEST_CASE_METHOD(Conversation, "A brief result gives each hint once a connection, and every fact each time") {
  start_waiting();
  result.notes = {shell_registry::note::MayBeWorking{}};
  const std::string with_hints = execute();
  CHECK_THAT(with_hints, mentions("or working | shell-1]") && mentions("send_input_to_shell"));
  CHECK(follow_up() == "hi\n[waiting for input, or working]");
  result.notes.emplace_back(shell_registry::note::TabTyped{});
  CHECK_THAT(follow_up(), mentions("paste"));
  CHECK_THAT(follow_up(), mentions("paste"));
  result.notes.pop_back();
  result.shell_id = "shell-2";
  CHECK(execute() == "hi\n[waiting for input, or working | shell-2]");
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
  CHECK(follow_up() == "Pick:\n> pear\n  plum\n[waiting for input]\n[Cursor on: > pear]");

  result.output.text = "> plum";
  result.screen = "\n    pear\n  > plum  \n\n";
  result.prompt.reset();
  const std::string shown = "  pear\n> plum\n[waiting for input]\n[Screen above, from row 2]";
  CHECK(follow_up() == shown);
  result.output.text = "";
  CHECK(follow_up() == "[waiting for input]\n[Screen unchanged]");
  CHECK(follow_up({.asked_for_screen = true}) == shown);

  result.output.text = "earlier";
  result.screen = "pear\nplum";
  result.highlights = {{1, "plum]"}};
  CHECK(follow_up() ==
        "earlier\npear\nplum\n[waiting for input]\n[Screen above: the last 2 lines]\n"
        R"([highlighted on row 2: plum\x5d])");
}

TEST_CASE_METHOD(Conversation, "The brief renderer forgets the shell that was used longest ago") {
  start_waiting();
  result.screen = "menu";
  const auto shows_screen_of = [&](const std::string& shell_id) {
    result.shell_id = shell_id;
    return follow_up().find("menu") != std::string::npos;
  };
  CHECK(shows_screen_of("shell-1"));
  for (std::size_t n = 0; n < 2 * limits::remembered_shells; ++n) {
    REQUIRE(shows_screen_of("other-" + std::to_string(n)));
    REQUIRE(!shows_screen_of("shell-1"));
  }
  CHECK(shows_screen_of("other-0"));
}

TEST_CASE("A compact screen keeps its layout, and its rows can still be counted") {
  const ScreenText box = compact_screen("\n \n    +--+ \n\n     ok\n  \n");
  CHECK(box.rows == "+--+\n\n ok");
  CHECK(box.first_row == 3);
  CHECK(compact_screen("a\na\n" + std::string(40, '\n') + "b").rows == "a\na\n\n[39 more such rows]\nb");
  CHECK(compact_screen(" \n\n").rows.empty());
}

}  // namespace server::test
