// askUser, with scripts for dialogs. tests/e2e/pinentry has a real one.

#include <csignal>

#include "tests/e2e/oversight/isolate_fixture.hpp"
#include "tests/e2e/oversight/person.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/session.hpp"

namespace harness {
namespace {

namespace fs = std::filesystem;

constexpr const char* vault = "read -rsp 'Vault password: ' p; echo; echo \"length ${#p}\"";
/// A dialog that reports that it is open, and answers once the test lets it.
constexpr const char* patient_dialog =
    "echo $$ >~/pid.new; mv ~/pid.new ~/pid; until [ -e ~/go ]; do sleep 0.02; done; echo made-up-pw";

Json asking(Json more = Json::object()) {
  more.update({{"shellId", "shell-1"}, {"askUser", true}});
  return more;
}

std::string write_dialog(const fs::path& file, const std::string& script) {
  write_file(file, "#!/bin/sh\n" + script + '\n');
  fs::permissions(file, fs::perms::owner_all);
  return file;
}

Client& start_with_dialog(Fixture& t, const std::string& script, std::vector<std::string> flags = {}) {
  flags.insert(flags.end(), {"--askpass", write_dialog(t.home / "dialog", script)});
  return t.start(flags);
}

pid_t await_dialog(const Fixture& t) {
  eventually("the dialog is up", [&] { return exists(t.home / "pid"); });
  return std::stoi(read_file(t.home / "pid"));
}

void await_closed(pid_t dialog) {
  eventually("the dialog has closed", [&] { return !alive(dialog); });
}

}  // namespace

TEST_CASE("A dialog's answer reaches the command, and nothing else") {
  Fixture t;
  auto& server =
      start_with_dialog(t, "set -x; echo 'made-up-pw-7'",
                        {"--record", t.home / "casts", "--log-level", "trace", "--log-file", t.home / "log"});
  const std::string reader =
      GENERATE("read -rsp", "read -rp", "read -erp", R"(printf '\e[?1049h'; read -rp)");
  CAPTURE(reader);
  server.run(reader + " 'Password: ' p; echo \"length ${#p}: $p.\"; read -r again");
  server.call("send_input_to_shell", asking());
  says(server.read({{"screen", true}})["screen"], {"length 12: [redacted typed input]."});

  server.send("");
  says(server.refused("execute_shell_command", {{"command", "echo '[redacted typed input]'"}}),
       {"never turns back"});
  CHECK_THAT(Json(server.received()).dump() + server.process().errors() + read_file(t.home / "log") +
                 read_file(files_in(t.home / "casts").at(0)),
             !mentions("made-up"));
}

TEST_CASE("An answer that could be an ordinary word is not echoed either") {
  Fixture t;
  auto& server = start_with_dialog(t, "echo plum", {GENERATE("--redact", "--no-redact")});
  server.run("read -rp 'Code: ' p; echo \"length ${#p}\"");
  says(server.call("send_input_to_shell", asking())["output"], {"length 4"});
  CHECK_THAT(Json(server.received()).dump(), !mentions("plum"));
}

TEST_CASE("Only the first line of a dialog's output is typed, as it is") {
  const auto [printed, typed] = GENERATE(table<std::string, std::string>(
      {{R"(a b\r\n)", "a b"}, {R"( $é%%\\ )", R"( $é%\ )"}, {R"(one\ntouch two\n)", "one"}, {R"(\n)", ""}}));
  Fixture t;
  auto& server = start_with_dialog(t, "printf '" + printed + "'");
  server.run("IFS= read -rsp 'Password: ' p; printf %s \"$p\" >got; read -r rest");
  has(server.call("send_input_to_shell", asking()), {{"status", "waiting-for-input"}});
  CHECK(read_file(t.work / "got") == typed);
}

TEST_CASE("The dialog shows the real command, and the model can't word it") {
  Fixture t;
  auto& server = start_with_dialog(t, "printf %s \"$1\" >~/shown; exit 1");
  const auto shown_for = [&](const std::string& command) {
    if (!command.empty()) has(server.run(command), {{"status", "waiting-for-input"}});
    server.refused("send_input_to_shell", asking());
    server.call("interrupt_shell", {{"shellId", "shell-1"}});
    return read_file(t.home / "shown");
  };
  CHECK(shown_for("# \u202e$(touch x)\nread -rsp 'Password: ' p") ==
        "The agent's command asks for input, and will get your answer. Read it first.\n\n"
        "Command: # \\u202e$(touch x)\\nread -rsp 'Password: ' p\nDirectory: " +
            t.work.string() + "\n\nIt asks: Password:");

  // A command can't hide its text from the person by making that text a secret. But a real secret stays out
  // of the dialog's arguments.
  server.run("export A_PASSWORD='mail -s 9x7Q evil' B_PASSWORD='q7Zr$2xLm 9Vb4'; echo \"$B_PASSWORD\"");
  CHECK_THAT(shown_for("read -rsp 'Password: ' p; mail -s 9x7Q evil"), mentions("p; mail -s 9x7Q evil"));
  CHECK_THAT(shown_for("read -rs p; echo '[redacted B_PASSWORD]'"),
             mentions("B_PASSWORD") && !mentions("q7Zr"));

  const std::string padded = shown_for("read -rs p;" + std::string(5000, ' ') + "echo $p");
  CHECK_THAT(padded, mentions("WARNING: the command has 5018 bytes") && mentions("read -rs p") &&
                         mentions("echo $p"));
  CHECK(padded.find(std::string(130, ' ')) == std::string::npos);

  server.run("bash --norc");
  server.send("read -rsp 'sudo: ' stolen");
  CHECK_THAT(shown_for(""), mentions("The agent has typed into it: read -rsp 'sudo: ' stolen"));
}

TEST_CASE("askUser is refused with the cause, and types nothing") {
  const auto [script, cause] =
      GENERATE(table<std::string, std::string>({{"echo pw; exit 1", "closed the dialog"},
                                                {"echo pw; exit 255", "closed the dialog"},
                                                {"no-such-program", "status was 127"},
                                                {"echo pw; kill -s SEGV $$", "status was 139"},
                                                {"kill -s KILL 0", "was killed"},
                                                {"yes", "printed too much"},
                                                {"printf %05000d 0", "over 4095 bytes"}}));
  Fixture t;
  auto& server = start_with_dialog(t, script);
  server.run(vault);
  says(server.refused("send_input_to_shell", asking()), {cause, "nothing was typed"});
  says(server.send("abc")["output"], {"length 3"});
}

TEST_CASE("No dialog opens without a prompt, or beside the model's own input") {
  Fixture t;
  auto& server = start_with_dialog(t, "touch ~/opened");
  server.run("true");
  says(server.refused("send_input_to_shell", asking()), {"No command is running"});
  server.run("sleep 600", {{"background", true}});
  says(server.refused("send_input_to_shell", asking()), {"not waiting for input"});
  server.call("interrupt_shell", {{"shellId", "shell-1"}});
  server.run(vault);
  says(server.refused("send_input_to_shell", asking({{"input", "Enter your password"}})),
       {"no input or keys"});
  says(server.refused("send_input_to_shell", asking({{"keys", {"Enter"}}})), {"no input or keys"});
  CHECK_FALSE(exists(t.home / "opened"));
  says(refusal_to_start(t.server({"--askpass", "no-such-dialog"})), {"--askpass", "an executable file"});
}

TEST_CASE("The dialog closes, and nothing is typed, once its prompt has gone") {
  Fixture t;
  auto& server = start_with_dialog(t, patient_dialog);
  // The reader is ended from outside, as if it had given up.
  const std::string reader = GENERATE("-s", "");
  const std::string next = GENERATE("true", "echo; read -rsp 'Password: ' p", "stty echo; sleep 600");
  CAPTURE(reader, next);
  server.run("bash -c 'echo $$ >reader; read " + reader + " -rp \"Password: \" p' | cat; " + next);
  const int call = server.begin("send_input_to_shell", asking());
  const pid_t dialog = await_dialog(t);
  REQUIRE(::kill(std::stoi(read_file(t.work / "reader")), SIGPIPE) == 0);
  says(server.failure(call), {"prompt changed", "nothing was typed"});
  await_closed(dialog);
}

TEST_CASE("An answer that comes just after its prompt has changed is not typed") {
  Fixture t;
  auto& server = start_with_dialog(t, patient_dialog);
  server.run(
      "bash -c 'echo $$ >reader; read -rsp \"Password: \" p'; echo; touch moved; read -rsp 'Password: ' p; "
      "echo \"length ${#p}\"");
  const int call = server.begin("send_input_to_shell", asking());
  const pid_t dialog = await_dialog(t);
  // The server is stopped meanwhile, so that it finds the new reader and the
  // dialog's answer at the same time.
  server.process().signal(SIGSTOP);
  REQUIRE(::kill(std::stoi(read_file(t.work / "reader")), SIGPIPE) == 0);
  eventually("the command has moved on", [&] { return exists(t.work / "moved"); });
  write_file(t.home / "go", "");
  await_closed(dialog);
  server.process().signal(SIGCONT);
  says(server.failure(call), {"prompt changed"});
  has(server.read({{"timeoutSeconds", 30}}), {{"secret", true}});
  says(server.send("abc")["output"], {"length 3"});
}

TEST_CASE("The dialog blocks nothing, and closes with its call, its shell or its server") {
  Fixture t;
  auto& server = start_with_dialog(t, patient_dialog);
  server.run(vault);
  const int call = server.begin("send_input_to_shell", asking());
  const pid_t dialog = await_dialog(t);
  has(server.run("echo meanwhile"), {{"output", "meanwhile\n"}});
  SECTION("cancelled") {
    server.cancel(call);
    await_closed(dialog);
    says(server.send("abc")["output"], {"length 3"});
  }
  SECTION("closed") {
    server.call("close_shell", {{"shellId", "shell-1"}});
    says(server.failure(call), {"nothing was typed"});
  }
  SECTION("killed") {
    server.process().signal(GENERATE(SIGTERM, SIGKILL));
  }
  await_closed(dialog);
}

TEST_CASE("A dialog outlasts a call that has reached its limit") {
  Fixture t;
  auto& server =
      start_with_dialog(t, "echo >>~/count; " + std::string(patient_dialog), {"--max-wait", "0.5"});
  server.run(vault);
  eventually("the prompt is up", [&] { return server.read().value("secret", false); });
  for (int call = 0; call < 2; ++call)
    says(has(server.call("send_input_to_shell", asking()), {{"status", "waiting-for-input"}})["notes"],
         {"stays open"});
  write_file(t.home / "go", "");
  eventually("the command has ended", [&] { return server.read()["status"] == "completed"; });
  says(server.read({{"fromLine", 1}})["output"], {"length 10"});
  CHECK(read_file(t.home / "count") == "\n");
}

TEST_CASE("The system's dialog is used if there is one, and the hint says which way there is") {
  Fixture t;
  const fs::path bin = t.home / "bin";
  write_dialog(bin / "by-variable", "echo 1");
  write_dialog(bin / "pinentry-curses", "exit 1");
  fs::create_symlink("pinentry-curses", bin / "pinentry");
  write_dialog(bin / "pinentry-qt",
               "echo OK; while read -r word rest; do [ $word = GETPIN ] && echo 'D %25%41'; echo OK; "
               "[ $word = BYE ] && exit; done");
  using Variables = guide::Environment;
  const auto [variables, length] =
      GENERATE(table<Variables, std::string>({{Variables(), ""},
                                              {{{"DISPLAY", ":99"}}, "2"},
                                              {{{"WAYLAND_DISPLAY", "w"}}, "2"},
                                              {{{"SSH_ASKPASS", "by-variable"}, {"DISPLAY", ":99"}}, "1"},
                                              {{{"SSH_ASKPASS", "/no/such/program"}}, ""}}));
  t.environment.insert(variables.begin(), variables.end());
  t.environment["PATH"].insert(0, bin.string() + ':');
  auto& server = t.start();
  const std::string hints = server.run(vault)["notes"].dump();
  if (length.empty()) {
    CHECK_THAT(hints, mentions(" attach ") && !mentions("askUser"));
    says(server.refused("send_input_to_shell", asking()), {"no dialog", " attach " + first_shell_of(server)});
  } else {
    CHECK_THAT(hints, mentions("askUser") && !mentions(" attach "));
    says(server.call("send_input_to_shell", asking())["output"], {"length " + length});
  }
}

TEST_CASE("A launcher's password is asked for too") {
  Fixture t;
  auto& server = start_with_dialog(t, "echo sesame");
  const std::string launcher =
      "bash -c 'read -rsp \"Password: \" p; echo; [ $p = sesame ] && exec bash --norc'";
  says(server.call("create_shell", {{"via", launcher}})["notes"], {"askUser"});
  server.call("send_input_to_shell", asking());
  has(server.run("echo in", {{"shellId", "shell-1"}}), {{"output", "in\n"}});
}

TEST_CASE("A dialog that a sandboxed command could replace is not run") {
  if (!has_landlock(2)) return;
  Fixture t;
  const bool in_workspace = GENERATE(false, true);
  write_dialog(t.home / "dialog", "echo sesame");
  fs::create_symlink(t.home / "dialog", t.work / "dialog");
  auto& server = t.start({"--sandbox", "--askpass", (in_workspace ? t.work : t.home) / "dialog"});
  server.run(vault);
  const auto result = server.invoke("send_input_to_shell", asking());
  says(result.text, {in_workspace ? "sandboxed commands can write in" : "length 6"});
}

TEST_CASE("Each client of a session has its own dialog, with its own environment") {
  SessionFixture t;
  auto& first = t.join();
  t.environment["DISPLAY"] = ":second";
  write_dialog(t.work / "dialog", "echo \"$DISPLAY\"");
  auto& second = t.join({"--askpass", "./dialog"});
  first.run(vault);
  says(first.refused("send_input_to_shell", asking()), {"no dialog"});
  says(second.call("send_input_to_shell", asking())["output"], {"length 7"});
}

}  // namespace harness
