#include "tests/unit/shell_registry/host/fake_host.hpp"

namespace shell_registry::testing {

using Signals = std::vector<std::string>;

TEST_CASE("A command is stopped at 15 s, and its output so far is returned") {
  World world;
  auto& call = world.execute({.command = "make"});
  world.pty(1).print("partial\r\n");
  world.pass(15s - 1ms);
  CHECK(world.pty(1).signals.empty());
  CHECK_FALSE(call.answered());

  world.pass(1ms);
  CHECK(call->status == CommandStatus::timed_out);
  CHECK(call->shell_status == ShellStatus::idle);
  CHECK(call->output.text == "partial\n");
  CHECK_FALSE(call->exit_code);
}

TEST_CASE("Force rises only as far as it must") {
  const Signals expected = GENERATE(Signals{"INT"}, Signals{"INT", "TERM"}, Signals{"INT", "TERM", "KILL"});
  World world;
  auto& call = world.execute({.command = "stubborn"});
  world.pty(1).yields_to = expected.back();
  world.pass(20s);
  CHECK(world.pty(1).signals == expected);
  CHECK(call->status == CommandStatus::timed_out);
}

TEST_CASE("A process that can't be signalled is named, and may end later") {
  World world;
  auto& call = world.execute({.command = "sudo apt"});
  world.pty(1).yields_to = "nothing";
  world.pty(1).owned_by_root = true;
  world.pass(20s);
  CHECK(call->status == CommandStatus::running);
  CHECK(call.notes<notice::Unstoppable>());

  auto& again = world.interrupt("shell-1");
  world.pass(5s);
  CHECK(again.notes<notice::Unstoppable>());
  auto& later = world.read({.shell = "shell-1", .timeout = 10s});
  CHECK_FALSE(later.answered());
  world.pty(1).finish();
  world.pass();
  CHECK(later->shell_status == ShellStatus::idle);
}

TEST_CASE("A shell that will not come back is killed") {
  World world;
  auto& call = world.execute({.command = "wedge"});
  world.pty(1).yields_to = "nothing";
  world.pass(20s);
  CHECK(call->status == CommandStatus::crashed);
  CHECK(call.notes<notice::ShellKilled>());
}

TEST_CASE("An interactive command has 45 s, and is then left running") {
  World world;
  auto& call = world.execute({.command = "npm init", .interactive = true});
  world.pass(45s - 1ms);
  CHECK_FALSE(call.answered());
  world.pass(1ms);
  CHECK(call->status == CommandStatus::running);
  world.pass(1h);
  CHECK(world.pty(1).signals.empty());
}

TEST_CASE("No call waits over 50 s, and the command's timeout still stands") {
  World world;
  auto& call = world.execute({.command = "make", .timeout = 600s});
  world.pass(50s);
  CHECK(call->status == CommandStatus::running);
  CHECK(call.notes<notice::WaitLimit>());
  world.pass(550s);
  CHECK(world.read({.shell = "shell-1"})->status == CommandStatus::timed_out);
}

TEST_CASE("A background command, or one whose pattern matched, has no timeout") {
  World world;
  CHECK(world.execute({.command = "serve", .background = true})->status == CommandStatus::running);
  auto& call = world.execute({.command = "serve", .wait_for = pattern("ready")});
  world.pty(2).print("ready on 3000\r\n");
  world.pass(1h);
  CHECK(call->matched == true);
  CHECK(world.pty(1).signals.empty());
  CHECK(world.pty(2).signals.empty());
}

TEST_CASE("Cancelling an execute call interrupts; cancelling a read does not") {
  World world;
  auto& execute = world.execute({.command = "make"});
  execute.canceller.request_stop();
  world.pass(1s);
  CHECK_FALSE(execute.answered());
  CHECK(world.read({.shell = "shell-1"})->status == CommandStatus::interrupted);

  world.execute({.command = "serve", .background = true});
  auto& read = world.read({.shell = "shell-1", .timeout = 10s});
  read.canceller.request_stop();
  world.pass(1min);
  CHECK_FALSE(read.answered());
  CHECK(world.pty(1).signals.empty());
}

TEST_CASE("Start-up files that hang cost 10 s, and none of the command's time") {
  World world;
  world.host.prepare = [](FakePty& pty) { pty.hangs_in_rc = true; };
  auto& call = world.execute({.command = "make"});
  world.pass(10s + 14s);
  CHECK(world.pty(1).ended);
  world.pty(2).finish();
  world.pass();
  CHECK(call->shell_id == "shell-1");
  CHECK(call->status == CommandStatus::completed);
  CHECK(call.notes<notice::StartedWithoutRc>());
}

TEST_CASE("A line that the shell lost is sent again, but not for ever") {
  World world;
  world.complete({});
  world.pty(1).drops_lines = 1;
  world.pty(1).drops_recoveries = 1;
  world.execute({.command = "again", .background = true});
  world.pass(1s);
  CHECK(world.pty(1).command == "again");
  world.pty(1).finish();
  world.pass();

  world.pty(1).drops_lines = 99;
  auto& call = world.execute({.command = "never"});
  world.pass(1s);
  CHECK(call.error<error::Failed>());
}

}  // namespace shell_registry::testing
