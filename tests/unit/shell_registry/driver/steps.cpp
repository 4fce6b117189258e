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
  CHECK(call.notes<notice::StartedWithoutRc>());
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
  CHECK(call.error<error::Failed>());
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

TEST_CASE("A command that is stopped behind slow prompt hooks never runs") {
  FakeRegistry t;
  t.open();
  t.shell(1).slow_hooks = true;
  t.complete({.shell = "shell-1"});
  auto& call = t.execute({.command = "deploy", .shell = "shell-1", .timeout = 1s});
  t.pass(1500ms);
  t.shell(1).finish_hooks();
  CHECK_FALSE(t.shell(1).command);
  t.pass();
  CHECK(call->status == CommandStatus::timed_out);
}

}  // namespace shell_registry::testing
