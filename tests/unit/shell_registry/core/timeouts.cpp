#include "tests/unit/shell_registry/fakes/fake_registry.hpp"

namespace shell_registry::testing {

using Signals = std::vector<std::string>;

namespace {

const Config stopping{.on_timeout = OnTimeout::interrupt};

}  // namespace

TEST_CASE("A timeout ends the wait at 15 s, and the command goes on to its end") {
  FakeRegistry t;
  auto& call = t.execute({.command = "migrate"});
  t.pass(15s - 1ms);
  CHECK_FALSE(call.answered());
  t.pass(1ms);
  CHECK(call->status == CommandStatus::running);
  CHECK(call.notes<note::LeftRunning>());

  t.pass(1h);
  CHECK(t.shell(1).signals.empty());
  t.shell(1).finish();
  t.pass();
  CHECK(t.registry.list().at(0).status == ShellStatus::idle);
}

TEST_CASE("A stop sends TERM at half of the grace, and KILL at its end") {
  FakeRegistry t;
  t.execute({.command = "serve", .background = true});
  t.shell(1).yields_to = "KILL";
  t.interrupt("shell-1");
  t.pass(4900ms);
  CHECK(t.shell(1).signals == Signals{"INT"});
  t.pass(200ms);
  CHECK(t.shell(1).signals == Signals{"INT", "TERM"});
  t.pass(4800ms);
  CHECK(t.shell(1).signals == Signals{"INT", "TERM"});
  t.pass(200ms);
  CHECK(t.shell(1).signals == Signals{"INT", "TERM", "KILL"});
}

TEST_CASE("A stop hurries only a program that asks for input again") {
  using enum Activity::Input;
  const auto [activity, answer, hurried] = GENERATE(table<Activity, std::string, bool>({
      {{.input = reading}, "\r\n> ", true},
      {{.input = polling}, "\r\n> ", true},
      {{.input = polling}, "\r\nSaving... ", false},
      {{.input = reading, .ticking = true}, "\r\nSaving...\r\n", false},
  }));
  CAPTURE(answer);
  FakeRegistry t;
  auto& call = t.execute({.command = "repl"});
  t.shell(1).yields_to = "KILL";
  t.shell(1).activity = activity;
  t.shell(1).print("> ");
  t.pass(2s);
  REQUIRE(call->status == CommandStatus::waiting_for_input);

  auto& stop = t.interrupt("shell-1");
  t.shell(1).print(answer);
  t.pass(3s);
  CHECK(stop.answered() == hurried);
  CHECK(t.shell(1).signals.size() == (hurried ? 3 : 1));
}

TEST_CASE("If asked to, a timeout stops the command, and its output so far is returned") {
  FakeRegistry t(stopping);
  auto& call = t.execute({.command = "make"});
  t.shell(1).print("partial\r\n");
  t.pass(15s - 1ms);
  CHECK(t.shell(1).signals.empty());
  CHECK_FALSE(call.answered());

  t.pass(1ms);
  CHECK(call->status == CommandStatus::timed_out);
  CHECK(call->shell_status == ShellStatus::idle);
  CHECK(call->output.text == "partial\n");
  CHECK_FALSE(call->exit_code);
}

TEST_CASE("Force rises only as far as it must") {
  const Signals expected = GENERATE(Signals{"INT"}, Signals{"INT", "TERM"}, Signals{"INT", "TERM", "KILL"});
  FakeRegistry t(stopping);
  auto& call = t.execute({.command = "stubborn"});
  t.shell(1).yields_to = expected.back();
  t.pass(30s);
  CHECK(t.shell(1).signals == expected);
  CHECK(call->status == CommandStatus::timed_out);
}

TEST_CASE("A process that can't be signalled is named, and may end later") {
  FakeRegistry t(stopping);
  auto& call = t.execute({.command = "sudo apt"});
  t.shell(1).yields_to = "nothing";
  t.shell(1).owned_by_root = true;
  t.pass(30s);
  CHECK(call->status == CommandStatus::running);
  CHECK(call.notes<note::Unstoppable>());

  auto& again = t.interrupt("shell-1");
  t.pass(13s);
  CHECK(again.notes<note::Unstoppable>());
  auto& later = t.read({.shell = "shell-1", .timeout = 10s});
  CHECK_FALSE(later.answered());
  t.shell(1).finish();
  t.pass();
  CHECK(later->shell_status == ShellStatus::idle);
}

TEST_CASE("A shell that will not come back is killed") {
  FakeRegistry t(stopping);
  auto& call = t.execute({.command = "wedge"});
  t.shell(1).yields_to = "nothing";
  t.pass(30s);
  CHECK(call->status == CommandStatus::crashed);
  CHECK(call.notes<note::ShellKilled>());
}

TEST_CASE("An interactive command has 45 s, and is then left running") {
  FakeRegistry t(stopping);
  auto& call = t.execute({.command = "npm init", .interactive = true});
  t.pass(45s - 1ms);
  CHECK_FALSE(call.answered());
  t.pass(1ms);
  CHECK(call->status == CommandStatus::running);
  t.pass(1h);
  CHECK(t.shell(1).signals.empty());
}

TEST_CASE("No call waits over 50 s, and the command's timeout still stands") {
  FakeRegistry t(stopping);
  auto& call = t.execute({.command = "make", .timeout = 600s});
  t.pass(50s);
  CHECK(call->status == CommandStatus::running);
  CHECK(call.notes<note::WaitLimit>());
  t.pass(550s);
  CHECK(t.read({.shell = "shell-1"})->status == CommandStatus::timed_out);
}

TEST_CASE("A background command, or one whose pattern matched, has no timeout") {
  FakeRegistry t(stopping);
  CHECK(t.execute({.command = "serve", .background = true})->status == CommandStatus::running);
  auto& call = t.execute({.command = "serve", .wait_for = pattern("ready")});
  t.shell(2).print("ready on 3000\r\n");
  t.pass(1h);
  CHECK(call->matched == true);
  CHECK(t.shell(1).signals.empty());
  CHECK(t.shell(2).signals.empty());
}

TEST_CASE("Cancelling an execute call interrupts, and cancelling a read does not") {
  FakeRegistry t(stopping);
  auto& execute = t.execute({.command = "make"});
  execute.canceller.request_stop();
  t.pass(1s);
  CHECK_FALSE(execute.answered());
  CHECK(t.read({.shell = "shell-1"})->status == CommandStatus::interrupted);

  t.execute({.command = "serve", .background = true});
  auto& read = t.read({.shell = "shell-1", .timeout = 10s});
  read.canceller.request_stop();
  t.pass(1min);
  CHECK_FALSE(read.answered());
  CHECK(t.shell(1).signals.empty());
}

TEST_CASE("A stall of the server counts against no command, whenever it ends") {
  const Duration stall = GENERATE(Duration(14s + 1ms), 1h);
  FakeRegistry t({.on_timeout = OnTimeout::interrupt, .max_wait = 2h});
  auto& call = t.execute({.command = "migrate"});
  t.pass(1s);
  t.host.stall(stall);
  t.pass(13s);
  CHECK(t.shell(1).signals.empty());
  t.shell(1).finish(3);
  t.pass();
  CHECK(call->exit_code == 3);
  CHECK(call->duration == 14s + stall);
}

TEST_CASE("A timeout still comes after a stall") {
  FakeRegistry t(stopping);
  auto& call = t.execute({.command = "migrate"});
  t.host.stall(20s);
  t.pass(16s);
  CHECK(call->status == CommandStatus::timed_out);
}

TEST_CASE("A stall does not keep a call past the limit at which its client would cancel it") {
  FakeRegistry t;
  auto& call = t.execute({.command = "migrate", .timeout = 1h});
  t.host.stall(40s);
  t.pass(10s);
  CHECK(call.notes<note::WaitLimit>());

  auto& read = t.read({.shell = "shell-1", .timeout = 1h});
  t.host.stall(1min);
  t.pass(100ms);
  t.shell(1).finish();
  t.pass();
  CHECK(read->status == CommandStatus::completed);
}

TEST_CASE("A stall costs a shell neither its start-up files nor its life") {
  FakeRegistry t;
  t.complete({});
  t.host.prepare = [](FakeShell& shell) { shell.hangs_in_rc = true; };
  t.open();
  t.host.stall(1h);
  t.pass(5s);
  CHECK(t.host.shells.size() == 2);
  CHECK_FALSE(t.shell(1).ended);
}

TEST_CASE("Twice the usual number of shells have twice the time to start") {
  FakeRegistry t({.max_shells = 16});
  t.host.prepare = [](FakeShell& shell) { shell.hangs_in_rc = true; };
  for (int count = 0; count < 16; ++count) t.open();
  t.pass(2 * Config().startup_timeout - 1ms);
  CHECK(t.host.shells.size() == 16);
  t.pass(1ms);
  CHECK(t.host.shells.size() == 32);
}

TEST_CASE("Once a call has become a task, its shell is busy and holds nobody up") {
  FakeRegistry t;
  Pending<CommandResult> task;
  Call<CommandResult> call = task.call();
  call.max_wait = 1h;
  t.registry.execute({.command = "train", .timeout = 1h}, std::move(call));
  t.pass(49s);
  auto& early = t.read({.shell = "shell-1"});
  CHECK_FALSE(early.answered());
  t.pass(1s);
  CHECK(early->status == CommandStatus::running);
  CHECK(t.execute({.command = "next", .shell = "shell-1"}).error<error::Busy>());

  CHECK(t.complete({.directory = "/usr"})->shell_id == "shell-2");
  CHECK(t.complete({})->directory == "/usr");
  t.shell(1).finish(7);
  t.pass();
  CHECK(task->exit_code == 7);
}

}  // namespace shell_registry::testing
