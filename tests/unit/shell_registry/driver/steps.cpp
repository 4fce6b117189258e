#include "tests/unit/shell_registry/fakes/fake_registry.hpp"

namespace shell_registry::testing {

TEST_CASE("Start-up files that hang cost 10 s, and none of the command's time") {
  FakeRegistry t;
  t.host.prepare = [](FakeShell& shell) { shell.hangs_in_rc = true; };
  auto& call = t.execute({.command = "make"});
  t.pass(10s + 14s);
  CHECK(t.shell(1).ended);
  t.shell(2).finish();
  t.pass();
  CHECK(call->shell_id == "shell-1");
  CHECK(call->status == CommandStatus::completed);
  CHECK(call.notes<note::StartedWithoutRc>());
}

TEST_CASE("A line that the shell lost is sent again, but not for ever") {
  FakeRegistry t;
  t.complete({});
  t.shell(1).drops_lines = 1;
  t.shell(1).drops_recoveries = 1;
  t.execute({.command = "again", .background = true});
  t.pass(1s);
  CHECK(t.shell(1).command == "again");
  t.shell(1).finish();
  t.pass();

  t.shell(1).drops_lines = 99;
  auto& call = t.execute({.command = "never"});
  t.pass(1s);
  CHECK(call.error<error::CommandLost>());
}

TEST_CASE("A command whose begin mark was flushed is known by its process, and does not run again") {
  FakeRegistry t;
  t.complete({});
  t.shell(1).loses_begin_mark = t.shell(1).jobs = t.shell(1).starts_job = true;
  auto& call = t.execute({.command = "tmux attach"});
  t.pass(1s);
  t.shell(1).print("screen");
  t.shell(1).finish();
  t.pass(1s);
  CHECK(call->output.text == "screen");
  CHECK(std::ranges::count(t.shell(1).steps, "tmux attach") == 1);
}

TEST_CASE("A command goes by file, or down the control channel if none can be written") {
  const bool has_disk = GENERATE(true, false);
  FakeRegistry t;
  t.host.prepare = [&](FakeShell& shell) { shell.has_disk = has_disk; };
  t.execute({.command = "make all"});
  CHECK(t.shell(1).command == "make all");
  CHECK(t.shell(1).came_by_file == has_disk);
}

TEST_CASE("A command does not run if the shell can't enter its directory") {
  FakeRegistry t;
  t.complete({});
  t.shell(1).cd = FakeShell::Cd::fails;
  const auto* refusal = t.execute({.command = "rm *", .directory = "/usr"}).error<error::BadDirectory>();
  REQUIRE(refusal);
  CHECK(refusal->path == "/usr");
  CHECK_FALSE(t.shell(1).command);
  CHECK(t.complete({})->directory == "/");
}

TEST_CASE("A command that is stopped behind slow prompt hooks never runs, and leaves them alone") {
  FakeRegistry t;
  t.open();
  t.shell(1).hooks = FakeShell::Hooks::hang;
  t.complete({.shell = "shell-1"});
  auto& call = t.execute({.command = "deploy", .shell = "shell-1", .directory = "/usr"});
  CHECK(t.interrupt("shell-1")->status == CommandStatus::interrupted);
  CHECK(call->directory == "/");
  t.shell(1).finish();
  t.pass(1min);
  CHECK(t.shell(1).steps.back() == "hooks");
  CHECK(t.shell(1).signals.empty());
}

TEST_CASE("A hook that hangs is stopped and dropped, and costs the command none of its time") {
  FakeRegistry t;
  t.open();
  t.shell(1).hooks = FakeShell::Hooks::hang;
  t.complete({.shell = "shell-1"});
  auto& call = t.execute({.command = "make", .shell = "shell-1", .timeout = 1s});
  t.pass(10s - 1ms);
  CHECK(t.shell(1).command == "hooks");
  t.pass(500ms);
  CHECK(t.shell(1).command == "make");
  t.shell(1).finish();
  t.pass();
  CHECK(call->status == CommandStatus::completed);
  CHECK(call.notes<note::HookStopped>());
  CHECK(t.shell(1).steps.back() == "make");
}

TEST_CASE("A hook that asks gets end-of-file") {
  FakeRegistry t;
  t.open();
  t.shell(1).cd = FakeShell::Cd::hangs;
  t.shell(1).activity = {.input = Activity::Input::reading};
  auto& call = t.execute({.command = "make", .shell = "shell-1", .directory = "/usr"});
  t.pass(21ms);
  CHECK(t.shell(1).typed.starts_with("\4"));
  CHECK_FALSE(call.answered());
}

TEST_CASE("A change of directory does not outlive the call that it was for") {
  FakeRegistry t;
  t.open();
  t.shell(1).cd = FakeShell::Cd::hangs;
  t.shell(1).yields_to = "TERM";
  auto& call = t.execute({.command = "make", .shell = "shell-1", .directory = "/usr"});
  t.interrupt("shell-1");
  CHECK(t.registry.list().front().status == ShellStatus::busy);
  t.pass(6s);
  CHECK(call->status == CommandStatus::interrupted);
  CHECK_FALSE(t.shell(1).command);
}

TEST_CASE("A command that is to have no terminal is refused if there can be no pipe") {
  FakeRegistry t;
  CHECK(t.execute({.command = "make", .tty = false}).error<error::NoPipe>());
  CHECK(t.complete({})->exit_code == 0);
}

TEST_CASE("A refused command stays refused, however often it is read") {
  FakeRegistry t;
  t.open();
  t.shell(1).cd = FakeShell::Cd::fails;
  CHECK(t.execute({.command = "make", .shell = "shell-1", .directory = "/usr"}).error<error::BadDirectory>());
  CHECK(t.read({.shell = "shell-1"}).error<error::BadDirectory>());
  CHECK(t.registry.take_announcements().empty());
}

TEST_CASE("A stall of the server does not count against a shell that is being stopped") {
  FakeRegistry t;
  auto& call = t.execute({.command = "make"});
  t.shell(1).yields_to = "nothing";
  t.interrupt("shell-1");
  t.host.stall(30s);
  t.pass(100ms);
  CHECK(t.shell(1).signals == std::vector<std::string>{"INT"});
  t.shell(1).finish(130);
  t.pass(100ms);
  CHECK(call->shell_status == ShellStatus::idle);
}

TEST_CASE("The EXIT trap of a stopped command gets the grace") {
  FakeRegistry t({.on_timeout = OnTimeout::interrupt});
  auto& call = t.execute({.command = "make"});
  t.shell(1).sets_exit_trap = true;
  t.pass(15s + 10s - 1ms);
  CHECK(t.shell(1).command == "exit trap");
  t.shell(1).print("tidying\r\n");
  t.pass(100ms);
  CHECK(call->status == CommandStatus::timed_out);
  CHECK(call->output.text == "tidying\n");
}

TEST_CASE("A result waits briefly for a process substitution, and says so if that is not enough") {
  const bool ends = GENERATE(true, false);
  FakeRegistry t;
  auto& call = t.execute({.command = "make"});
  t.shell(1).has_substitution = true;
  t.shell(1).finish();
  t.pass(100ms);
  t.shell(1).print("late\r\n");
  t.shell(1).has_substitution = !ends;
  t.pass(150ms);
  CHECK(call->output.text == "late\n");
  CHECK((call.notes<note::OutputPending>() == nullptr) == ends);
}

}  // namespace shell_registry::testing
