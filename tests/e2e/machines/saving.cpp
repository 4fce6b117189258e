// However a program is ended, it gets the grace to save its work.

#include <csignal>
#include <functional>

#include "tests/e2e/machines/machine.hpp"

namespace machines {
namespace {

/// Writes a program that handles only the signal that it is given. It then prints more than a terminal holds,
/// and takes longer to save than the server waits before it exits. A second signal would spoil the file.
void write_saver(const Machine& machine) {
  write_file(machine.work / "saver", R"(
    trap 'trap - $1; echo half >data; seq 30000 && sleep 0.7 && echo whole >>data; exit' $1
    echo ready
    while :; do sleep 600 & wait; done)");
}

void start_saver(Client& server, const std::string& command, bool tty = true) {
  has(server.run(command, {{"background", true}, {"waitFor", "^ready"}, {"tty", tty}}), {{"matched", true}});
}

void require_saved(const Machine& machine) {
  CHECK(read_file(machine.work / "data") == "half\nwhole\n");
  CHECK_FALSE(exists(machine.work / "late"));
}

}  // namespace

TEST_CASE("close_shell lets a program save, and runs no more of its command") {
  const auto [command, tty] = GENERATE(table<std::string, bool>({{"sh saver TERM; touch late", true},
                                                                 {"sh saver TERM; touch late", false},
                                                                 {"exec sh saver TERM", true}}));
  CAPTURE(command, tty);
  Machine t;
  t.use_defaults();
  write_saver(t);
  auto& server = t.start({"--no-rc"});
  start_saver(server, command, tty);
  server.call("close_shell", {{"shellId", "shell-1"}});
  require_saved(t);
}

TEST_CASE("A program goes on saving after the server has gone") {
  using End = std::function<void(guide::Process&)>;
  const auto [how, tty, end] = GENERATE(table<std::string, bool, End>({
      {"end of input", true, &guide::Process::close_input},
      {"SIGKILL", true, [](auto& server) { server.signal_group(SIGKILL); }},
      {"SIGKILL", false, [](auto& server) { server.signal_group(SIGKILL); }},
  }));
  CAPTURE(how, tty);
  Machine t;
  t.use_defaults();
  write_saver(t);
  auto& server = t.start({"--no-rc"});
  start_saver(server, "sh saver TERM; touch late", tty);
  end(server.process());
  t.require_nothing_left();
  require_saved(t);
}

TEST_CASE("The server does not stay for a program that is saving") {
  Machine t;
  t.use_defaults();
  auto& server = t.start({"--no-rc", "--grace", "600"});
  start_saver(server,
              R"(mkfifo gate; sh -c 'trap "cat gate >data; exit" TERM; echo ready; sleep 600 & wait')");
  server.process().close_input();
  CHECK(server.process().wait() == 0);
  write_file(t.work / "gate", "saved");
  t.require_nothing_left();
  CHECK(read_file(t.work / "data") == "saved");
}

TEST_CASE("A stop lets a program save, even if its parent ends at once") {
  const std::string command = GENERATE(
      "sh saver INT", R"(python3 -c 'import os; os.spawnlp(os.P_WAIT, "sh", "sh", "saver", "INT")')");
  CAPTURE(command);
  Machine t;
  t.use_defaults();
  write_saver(t);
  auto& server = t.start({"--no-rc"});
  start_saver(server, command + "; touch late");
  has(server.call("interrupt_shell", {{"shellId", "shell-1"}}), {{"status", "interrupted"}});
  require_saved(t);
}

TEST_CASE("Neither a stop nor a close waits out the grace for a program that is saving nothing") {
  const std::string program =
      GENERATE("python3 -q", "bash --norc", "vim -u NONE", "sh -c 'trap \"\" INT; read a'");
  CAPTURE(program);
  Machine t;
  // The grace is far longer than a call may wait, so a call that waited it out would fail the test.
  auto& server = t.start({"--no-rc", "--grace", "600", "--max-wait", "20"});
  has(server.run("sleep 600 & " + program), {{"status", "waiting-for-input"}});
  has(server.call("interrupt_shell", {{"shellId", "shell-1"}}), {{"status", "interrupted"}});
  has(server.run(program), {{"status", "waiting-for-input"}, {"shellId", "shell-1"}});
  server.call("close_shell", {{"shellId", "shell-1"}});
  CHECK(leftovers::process_names(t) == Words{"shell-guardian", "shell-registry"});
}

}  // namespace machines
