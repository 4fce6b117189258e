#include "tests/unit/shell_registry/host/fake_host.hpp"

namespace shell_registry::testing {

TEST_CASE("A call waits a second for the current shell, then borrows another") {
  World world;
  world.complete({.directory = "/usr"});
  world.execute({.command = "slow"});
  auto& second = world.execute({.command = "quick"});
  world.pass(999ms);
  CHECK(world.ids().size() == 1);

  world.pass(1ms);
  world.pty(2).finish();
  world.pty(1).finish();
  world.pass();
  CHECK(second->shell_id == "shell-2");
  CHECK(second->directory == "/usr");
  CHECK(second.notes<notice::SwitchedShell>());
  CHECK(world.complete({})->shell_id == "shell-1");
}

TEST_CASE("A command that outlives its call makes another shell the current one") {
  World world;
  world.open({.name = "mine"});
  CHECK(world.execute({.command = "serve", .background = true})->shell_id == "shell-2");
  CHECK(world.complete({})->shell_id == "shell-3");
  world.pty(2).finish();
  world.pass();
  CHECK(world.complete({})->shell_id == "shell-3");

  world.execute({.command = "serve", .directory = "/etc", .background = true});
  auto& reused = world.complete({});
  CHECK(reused->shell_id == "shell-2");
  CHECK(reused->directory == "/etc");
}

TEST_CASE("Calls on one shell run in arrival order") {
  World world;
  world.open({.name = "mine"});
  for (const char* command : {"a", "b", "c"}) world.execute({.command = command, .shell = "mine"});
  auto& read = world.read({.shell = "mine"});
  for (const char* command : {"a", "b", "c"}) {
    CHECK(world.pty(1).command == command);
    CHECK_FALSE(read.answered());
    world.pty(1).finish();
    world.pass();
  }
  CHECK(read->command_id == 3);
}

TEST_CASE("A queued call is refused once the command ahead has outlived its call") {
  World world;
  world.open();
  world.execute(
      {.command = "slow", .shell = "shell-1", .timeout = 2s, .on_timeout = OnTimeout::keep_running});
  auto& queued = world.execute({.command = "next", .shell = "shell-1"});
  world.pass(2s);
  REQUIRE(queued.error<error::Busy>());
  CHECK(queued.error<error::Busy>()->shell.command == "slow");
}

TEST_CASE("An interrupt or a close does not wait its turn") {
  World world;
  auto& first = world.execute({.command = "slow"});
  CHECK(world.interrupt("shell-1")->status == CommandStatus::interrupted);
  CHECK(first->status == CommandStatus::interrupted);

  auto& second = world.execute({.command = "slow"});
  auto& queued = world.execute({.command = "next", .shell = "shell-1"});
  Pending<std::string> close;
  world.registry.close("shell-1", close.call());
  world.pass();
  CHECK(close.answered());
  CHECK(second->status == CommandStatus::interrupted);
  CHECK(queued.error<error::UnknownShell>());
}

TEST_CASE("A refused request opens no shell and uses no id") {
  World world;
  world.open({.name = "mine"});
  CHECK(world.open({.name = "mine"}).error<error::BadName>());
  CHECK(world.open({.name = "shell-7"}).error<error::BadName>());
  CHECK(world.open({.program = "/bin/cat"}).error<error::NoIntegration>());
  CHECK(world.open({.directory = "/etc/passwd"}).error<error::BadDirectory>());
  CHECK(world.open({.environment = {"A;B=1"}}).error<error::Failed>());
  CHECK(world.execute({.command = "x", .directory = "absent"}).error<error::BadDirectory>());
  CHECK(world.execute({.command = std::string(1, '\0')}).error<error::Failed>());

  for (int number = 2; number <= 8; ++number) CHECK(world.open()->id == "shell-" + std::to_string(number));
  CHECK(world.open().error<error::TooManyShells>());
  CHECK(world.execute({.command = "x"}).error<error::TooManyShells>());
}

}  // namespace shell_registry::testing
