#include "tests/unit/shell_registry/fakes/fake_registry.hpp"

namespace shell_registry::testing {

TEST_CASE("A call waits a second for the current shell, then borrows another") {
  FakeRegistry t;
  t.complete({.directory = "/usr"});
  t.execute({.command = "slow"});
  auto& second = t.execute({.command = "quick"});
  t.pass(999ms);
  CHECK(t.ids().size() == 1);

  t.pass(1ms);
  t.shell(2).finish();
  t.shell(1).finish();
  t.pass();
  CHECK(second->shell_id == "shell-2");
  CHECK(second->directory == "/usr");
  CHECK(second.notes<note::SwitchedShell>());
  CHECK(t.complete({})->shell_id == "shell-1");
}

TEST_CASE("A command that outlives its call makes another shell the current one") {
  FakeRegistry t;
  t.open({.name = "mine"});
  CHECK(t.execute({.command = "serve", .background = true})->shell_id == "shell-2");
  CHECK(t.complete({})->shell_id == "shell-3");
  t.shell(2).finish();
  t.pass();
  CHECK(t.complete({})->shell_id == "shell-3");

  t.execute({.command = "serve", .directory = "/etc", .background = true});
  auto& reused = t.complete({});
  CHECK(reused->shell_id == "shell-2");
  CHECK(reused->directory == "/etc");
}

TEST_CASE("Calls on one shell run in arrival order") {
  FakeRegistry t;
  t.open({.name = "mine"});
  for (const char* command : {"a", "b", "c"}) t.execute({.command = command, .shell = "mine"});
  auto& read = t.read({.shell = "mine"});
  for (const char* command : {"a", "b", "c"}) {
    CHECK(t.shell(1).command == command);
    CHECK_FALSE(read.answered());
    t.shell(1).finish();
    t.pass();
  }
  CHECK(read->command_id == 3);
}

TEST_CASE("A queued call is refused once the command ahead has outlived its call") {
  FakeRegistry t;
  t.open();
  t.execute({.command = "slow", .shell = "shell-1", .timeout = 2s, .on_timeout = OnTimeout::keep_running});
  auto& queued = t.execute({.command = "next", .shell = "shell-1"});
  t.pass(2s);
  REQUIRE(queued.error<error::Busy>());
  CHECK(queued.error<error::Busy>()->shell.command == "slow");
}

TEST_CASE("An interrupt or a close does not wait its turn") {
  FakeRegistry t;
  auto& first = t.execute({.command = "slow"});
  CHECK(t.interrupt("shell-1")->status == CommandStatus::interrupted);
  CHECK(first->status == CommandStatus::interrupted);

  auto& second = t.execute({.command = "slow"});
  auto& queued = t.execute({.command = "next", .shell = "shell-1"});
  Pending<std::string> close;
  t.registry.close("shell-1", close.call());
  t.pass();
  CHECK(close.answered());
  CHECK(second->status == CommandStatus::interrupted);
  CHECK(queued.error<error::UnknownShell>());
}

TEST_CASE("A refused request opens no shell and uses no id") {
  FakeRegistry t;
  t.open({.name = "mine"});
  CHECK(t.open({.name = "mine"}).error<error::BadName>());
  CHECK(t.open({.name = "shell-7"}).error<error::BadName>());
  CHECK(t.open({.program = "/bin/cat"}).error<error::NoIntegration>());
  CHECK(t.open({.directory = "/etc/passwd"}).error<error::BadDirectory>());
  CHECK(t.open({.environment = {"A;B=1"}}).error<error::BadRequest>());
  CHECK(t.execute({.command = "x", .directory = "absent"}).error<error::BadDirectory>());
  CHECK(t.execute({.command = std::string(1, '\0')}).error<error::BadRequest>());

  for (int number = 2; number <= 8; ++number) CHECK(t.open()->id == "shell-" + std::to_string(number));
  CHECK(t.open().error<error::TooManyShells>());
  CHECK(t.execute({.command = "x"}).error<error::TooManyShells>());
}

}  // namespace shell_registry::testing
