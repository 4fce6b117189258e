#include "tests/unit/shell_registry/host/fake_host.hpp"

namespace shell_registry::testing {

TEST_CASE("A shell is cleaned up after five idle minutes, and listing is no touch") {
  World world;
  world.complete({.directory = "/usr"});
  world.pass(4min);
  world.read({.shell = "shell-1"});
  world.pass(5min - 1ms);
  CHECK(world.ids().size() == 1);
  world.pass(1ms);
  CHECK(world.ids().empty());
  CHECK(world.pty(1).ended);

  const auto* unknown = world.execute({.shell = "shell-1"}).error<error::UnknownShell>();
  REQUIRE(unknown);
  CHECK(unknown->cleaned_up_in == "/usr");
  CHECK(world.complete({})->directory == "/usr");
}

TEST_CASE("Idle shells need no wake-up but the one that cleans them up") {
  World world;
  for (int count = 0; count < 8; ++count) world.open();
  world.host.wake_ups = 0;
  world.pass(1h);
  CHECK(world.host.wake_ups == 1);
}

TEST_CASE("A running command or a live job keeps a shell") {
  World world;
  world.execute({.command = "serve", .background = true});
  world.complete({});
  world.pty(2).jobs = true;
  world.pass(1h);
  CHECK(world.ids().size() == 2);

  world.pty(2).jobs = false;
  world.pass(5min);
  CHECK(world.ids() == std::vector<std::string>{"shell-1"});
}

TEST_CASE("A result that nobody has read outlives its shell") {
  World world;
  world.execute({.command = "make", .background = true});
  world.pty(1).print("built\r\n");
  world.pty(1).finish(2);
  world.pass(24h);
  CHECK(world.ids().empty());

  auto& read = world.read({.shell = "shell-1"});
  CHECK(read->exit_code == 2);
  CHECK(read->output.text == "built\n");
  CHECK(read.notes<notice::ShellCleanedUp>());
  world.pass(5min);
  CHECK(world.read({.shell = "shell-1"}).error<error::UnknownShell>());
}

TEST_CASE("A crashed shell stays listed until its slot is needed") {
  World world({.max_shells = 2});
  world.open();
  world.open();
  world.pty(1).exit(137);
  world.pass();
  CHECK(world.registry.list().front().status == ShellStatus::crashed);
  CHECK(world.execute({.shell = "shell-1"}).error<error::Crashed>());

  CHECK(world.open()->id == "shell-3");
  CHECK(world.ids() == std::vector<std::string>{"shell-2", "shell-3"});
}

TEST_CASE("A zero idle timeout keeps shells for ever") {
  World world({.idle_timeout = {}});
  world.open();
  world.pass(1000h);
  CHECK(world.ids().size() == 1);
}

TEST_CASE("A shell keeps its last 100 commands") {
  World world;
  for (int count = 0; count < 101; ++count) world.complete({});
  CHECK(world.read({.shell = "shell-1", .command_id = 2})->command_id == 2);
  const auto* unknown = world.read({.shell = "shell-1", .command_id = 1}).error<error::UnknownCommand>();
  REQUIRE(unknown);
  CHECK(unknown->oldest == 2);
  CHECK(unknown->latest == 101);
}

}  // namespace shell_registry::testing
