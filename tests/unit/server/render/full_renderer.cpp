#include <csignal>

#include "base/quoting.hpp"
#include "server/limits.hpp"
#include "server/render/errors.hpp"
#include "server/render/exit_codes.hpp"
#include "server/render/renderer.hpp"
#include "server/tools/approval.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"
#include "tests/support/protocol/fake_client.hpp"

namespace server::test {
namespace {

using harness::has;
using harness::Json;
using harness::says;
using shell_registry::CommandResult;
using shell_registry::CommandStatus;

CommandResult plain_result() {
  return {.shell_id = "shell-2",
          .shell_type = "bash",
          .directory = "/b",
          .command_id = 3,
          .duration = std::chrono::milliseconds(12),
          .output = {.text = "hi\n"}};
}

/// The text, and the structured content.
std::pair<std::string, Json> rendered(const CommandResult& result, const Remarks& remarks = {}) {
  mcp::test::FakeClient client;
  client.speak("2025-11-25");
  client.begin("hold");
  const auto renderer = make_full_renderer();
  renderer->send(client.held.at(0), renderer->command(result, remarks));
  const Json reply = client.take().at("result");
  return {reply["content"][0]["text"], reply["structuredContent"]};
}

}  // namespace

TEST_CASE("A plain result is a status line and the output, with no field that doesn't apply") {
  auto result = plain_result();
  result.exit_code = 1;
  result.directory_before = "/a";
  const auto [text, fields] = rendered(result);
  CHECK(text ==
        "Completed with exit code 1 | shell-2 (bash, idle) | command 3, 12 ms | cwd /b (was /a)\n\nhi\n");
  CHECK(fields ==
        Json::parse(R"({"shellId": "shell-2", "shellType": "bash", "commandId": 3, "status": "completed",
      "shellStatus": "idle", "exitCode": 1, "cwd": "/b", "cwdBefore": "/a", "durationMs": 12, "output": "hi\n"})"));
}

TEST_CASE("The text says whether the command still runs") {
  const auto [status, words] = GENERATE(table<CommandStatus, std::string>({
      {CommandStatus::running, "Background Command Started, still running"},
      {CommandStatus::waiting_for_input, "Still running, waiting for input"},
      {CommandStatus::timed_out, "Timed out and was stopped"},
      {CommandStatus::interrupted, "Interrupted and stopped"},
      {CommandStatus::crashed, "Shell crashed"},
  }));
  auto result = plain_result();
  result.status = status;
  CHECK(rendered(result, {.started_in_background = true}).first.starts_with(words));
}

TEST_CASE("Both forms of a result are complete, and fit the schema") {
  auto result = plain_result();
  result.status = CommandStatus::waiting_for_input;
  result.output.extent = {.total_lines = 900, .omitted_lines = 800, .next_line = 51, .file = "/spool/3"};
  result.output.loss = {.bytes = 77, .system_error = "No space left on device"};
  result.prompt = "Key:";
  result.secret = true;
  result.screen = "top of screen";
  result.matched = false;
  result.notes = {shell_registry::note::JobOutput{2}};
  const auto [text, fields] = rendered(result, {.notes = hazard_notes(find_hazard("mkfs"))});

  const auto attach = "attach " + std::to_string(getpid()) + ":shell-2";
  for (const Json& form : {Json(text), fields["notes"]}) {
    says(form, {"destructive", "commandId 2", "77 bytes", "No space left", "commandId 3 and fromLine 51",
                "send_input_to_shell", attach});
  }
  says(text, {"900 lines", "800 omitted", "Start of the output: /spool/3", "Key:", "top of screen",
              "did not match"});
  has(fields, {{"totalLines", 900},
               {"omittedLines", 800},
               {"outputFile", "/spool/3"},
               {"prompt", "Key:"},
               {"secret", true},
               {"screen", "top of screen"},
               {"matched", false}});
  const Json declared = Json::parse(command_schema())["properties"];
  for (const auto& field : fields.items()) CHECK((field.key() == "notes" || declared.contains(field.key())));
}

TEST_CASE("The text does not repeat output that is on the screen") {
  auto result = plain_result();
  result.screen = "Pick:\n> pear\n  plum";
  result.prompt = "> pear ";
  result.output.text = "> pear  \n\n  plum";
  CHECK(rendered(result).first.ends_with("/b\n[Screen below]\n[Cursor on: > pear]\n\nPick:\n> pear\n  plum"));
  CHECK(rendered(result).second["output"] == result.output.text);
  result.output.text = "  plum\n  plum\n";
  CHECK_THAT(rendered(result).first,
             mentions("[Screen below: the last 3 lines]") && mentions("\n\n  plum\n  plum\nPick:"));
}

TEST_CASE("All that follows the first blank line of a full result is the output") {
  auto result = plain_result();
  result.output.text = "[A note]\n\nCompleted with exit code 0";
  result.output.extent = {.total_lines = 9, .omitted_lines = 6, .next_line = 2, .file = "/a\n\nb"};
  result.prompt = "Key:";
  const std::string text = rendered(result, {.notes = {"One\n\nnote."}}).first;
  CHECK(text.substr(text.find("\n\n") + 2) == result.output.text);
  says(text, {"6 omitted", "[Prompt: Key:]", R"([One\n\nnote.])"});
}

TEST_CASE("A full result names a signal, and tells a deliberate exit from a crash") {
  auto result = plain_result();
  result.exit_code = 137;
  CHECK(rendered(result).first.starts_with("Completed with exit code 137 (SIGKILL) |"));
  CHECK(rendered(result).second["signal"] == "SIGKILL");

  result.status = CommandStatus::crashed;
  result.shell_status = shell_registry::ShellStatus::crashed;
  CHECK(rendered(result).first.starts_with("Shell crashed: it ended with exit code 137 (SIGKILL) |"));
  result.notes = {shell_registry::note::ShellExited{}};
  const auto [text, fields] = rendered(result);
  CHECK(text.starts_with("Shell exited with exit code 137 | shell-2 (bash, exited) |"));
  CHECK(fields["status"] == "crashed");
}

TEST_CASE("Only an exit code that a fatal signal gives is named, and only as far as it is known") {
  for (const int code : {0, 11, 128, 128 + SIGTSTP, 255}) CHECK(!signal_name(code, false));
  CHECK(signal_name(128 + SIGBUS, false) == "SIGBUS");
  CHECK(signal_name(128 + SIGBUS, true) == "signal " + std::to_string(SIGBUS));
  CHECK(signal_name(141, true) == "SIGPIPE");
}

TEST_CASE("The largest output and screen fit in one reply") {
  const auto widest = [](std::size_t count) {
    std::string text;
    while (count-- > 0) text += "🙂";
    return text;
  };
  auto result = plain_result();
  result.output.text = widest(limits::output_chars);
  result.screen =
      widest(std::size_t{shell_registry::max_offered_size.cols + 1} * shell_registry::max_offered_size.rows);
  CHECK(rendered(result).first.size() > result.output.text.size());
}

TEST_CASE("A name or path can't forge a line of a result") {
  auto result = plain_result();
  result.directory = "/a\nCompleted\x1b[2J\xff";
  const auto [text, fields] = rendered(result);
  CHECK_THAT(text, mentions(R"(cwd /a\nCompleted\x1b[2J\xff)"));
  CHECK(fields["cwd"] == "/a\nCompleted\x1b[2J\uFFFD");

  const shell_registry::ShellInfo shell{
      .id = "shell-1", .name = "a\nb", .command = std::string(1'000'000, '\n')};
  const auto refusal = explain(shell_registry::error::UnknownShell{.asked = "\r", .available = {shell}});
  CHECK(std::ranges::count(refusal, '\n') == 3);
  CHECK(refusal.size() < 2000);
}

TEST_CASE("Everything in a question shows") {
  CHECK(base::visible("é漢🙂 \\") == "é漢🙂 \\");
  CHECK(base::visible("\xe2\x80\xae\xe2\x80\xac\u200b\u0085\x7f\xe2\x82") ==
        R"(\u202e\u202c\u200b\u0085\x7f\xe2\x82)");
}

TEST_CASE("A word for a shell is quoted when it has to be") {
  CHECK(base::shell_word("/usr/bin/shell-registry") == "/usr/bin/shell-registry");
  CHECK(base::shell_word("/it's $here") == R"('/it'"'"'s $here')");
}

}  // namespace server::test
