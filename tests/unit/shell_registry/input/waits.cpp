#include "tests/unit/shell_registry/host/fake_host.hpp"

namespace shell_registry::testing {

TEST_CASE("A blocked read returns at once, and is never timed out") {
  World world;
  auto& call = world.execute({.command = "login"});
  world.pty(1).print("Password: ");
  world.pty(1).activity = {.wait = Activity::Wait::reading};
  world.pty(1).terminal.echo = false;
  world.pass(1ms);
  CHECK(call->status == CommandStatus::waiting_for_input);
  CHECK(call->prompt == "Password: ");
  CHECK(call->secret);
  CHECK_FALSE(call.notes<notice::MayBeWorking>());
  world.pass(1h);
  CHECK(world.pty(1).signals.empty());
}

TEST_CASE("A program that polls is busy while it prints, and perhaps waiting once it is quiet") {
  World world;
  auto& call = world.execute({.command = "ssh"});
  world.pty(1).activity = {.wait = Activity::Wait::polling};
  world.pty(1).terminal.canonical = false;
  for (int line = 0; line < 10; ++line) {
    world.pty(1).print("building\r\n");
    world.pass(1s);
  }
  CHECK_FALSE(call.answered());
  world.pass(1s);
  CHECK(call->status == CommandStatus::waiting_for_input);
  CHECK(call.notes<notice::MayBeWorking>());
}

TEST_CASE("With a pattern, only a certain wait ends the call") {
  World world;
  auto& call = world.execute({.command = "ssh", .wait_for = pattern("done")});
  world.pty(1).print("$ ");
  world.pty(1).activity = {.wait = Activity::Wait::polling};
  world.pass(10s);
  CHECK_FALSE(call.answered());
  world.pty(1).activity = {.wait = Activity::Wait::reading};
  world.pass(1s);
  CHECK(call->matched == false);
}

TEST_CASE("A program that can't be inspected asks for a password by hiding input") {
  World world;
  auto& call = world.execute({.command = "sudo"});
  world.pty(1).activity = {.wait = Activity::Wait::unknown};
  world.pass(5s);
  CHECK_FALSE(call.answered());
  world.pty(1).terminal.echo = false;
  world.pass(1s);
  CHECK(call->secret);
}

TEST_CASE("Input waits 45 s for the next prompt, and never kills") {
  World world;
  world.execute({.command = "python"});
  world.pty(1).activity = {.wait = Activity::Wait::reading};
  world.pass(1s);

  world.pty(1).activity = {.running = true};
  auto& call = world.send({.shell = "shell-1", .text = "work()", .keys = {Key::enter()}});
  CHECK(world.pty(1).typed == "work()\r");
  world.pass(45s - 1ms);
  CHECK_FALSE(call.answered());
  world.pass(1ms);
  CHECK(call->status == CommandStatus::running);
  CHECK(world.pty(1).signals.empty());
}

TEST_CASE("A read waits for a prompt that has not been reported yet") {
  World world;
  world.execute({.command = "ask", .background = true});
  world.pty(1).activity = {.wait = Activity::Wait::reading};
  CHECK(world.read({.shell = "shell-1", .timeout = 10s})->status == CommandStatus::waiting_for_input);

  auto& again = world.read({.shell = "shell-1", .timeout = 10s});
  world.pass(5s);
  CHECK_FALSE(again.answered());
  world.pty(1).print("Next: ");
  world.pass(1s);
  CHECK(again->prompt == "Next: ");
}

TEST_CASE("A background command is not sampled while nobody asks") {
  World world;
  world.execute({.command = "serve", .background = true});
  world.pass(1s);
  world.host.wake_ups = 0;
  world.pass(1h);
  CHECK(world.host.wake_ups == 0);
}

TEST_CASE("Input to an idle shell is refused") {
  World world;
  world.open();
  CHECK(world.send({.shell = "shell-1", .text = "reboot"}).error<error::NotRunning>());
  CHECK_FALSE(world.registry.type("shell-1", "reboot\r"));
  CHECK(world.pty(1).typed.empty());
}

}  // namespace shell_registry::testing
