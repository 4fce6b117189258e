#include "tests/unit/shell_registry/fakes/fake_registry.hpp"

namespace shell_registry::testing {

TEST_CASE("A blocked read returns at once, and is never timed out") {
  FakeRegistry t;
  auto& call = t.execute({.command = "login"});
  t.shell(1).print("Password: ");
  t.shell(1).activity = {.input = Activity::Input::reading};
  t.shell(1).terminal->echo = false;
  t.pass(2ms);
  CHECK(call->status == CommandStatus::waiting_for_input);
  CHECK(call->prompt == "Password: ");
  CHECK(call->secret);
  CHECK_FALSE(call.notes<note::MayBeWorking>());
  t.pass(1h);
  CHECK(t.shell(1).signals.empty());
}

TEST_CASE("A program that polls is busy while it prints, and perhaps waiting once it is quiet") {
  FakeRegistry t;
  auto& call = t.execute({.command = "ssh"});
  t.shell(1).activity = {.input = Activity::Input::polling};
  t.shell(1).terminal->canonical = false;
  for (int line = 0; line < 10; ++line) {
    t.shell(1).print("building\r\n");
    t.pass(1s);
  }
  CHECK_FALSE(call.answered());
  t.pass(1s);
  CHECK(call->status == CommandStatus::waiting_for_input);
  CHECK(call.notes<note::MayBeWorking>());
}

TEST_CASE("A program that has handed a raw terminal to another waits, unless it has work of its own") {
  const bool ticking = GENERATE(false, true);
  FakeRegistry t;
  auto& call = t.execute({.command = "tmux attach"});
  t.shell(1).print("$ ");
  t.shell(1).activity = {.ticking = ticking};
  t.shell(1).terminal = {.canonical = false, .echo = false, .relayed = true};
  t.pass(2s);
  REQUIRE(call.answered() == !ticking);
  if (!ticking) CHECK(call.notes<note::MayBeWorking>());
}

TEST_CASE("With a pattern, only a certain wait ends the call") {
  FakeRegistry t;
  auto& call = t.execute({.command = "ssh", .wait_for = pattern("done")});
  t.shell(1).print("$ ");
  t.shell(1).activity = {.input = Activity::Input::polling};
  t.pass(10s);
  CHECK_FALSE(call.answered());
  t.shell(1).activity = {.input = Activity::Input::reading};
  t.pass(1s);
  CHECK(call->matched == false);
}

TEST_CASE("A program that can't be inspected asks for a password by hiding input") {
  FakeRegistry t;
  auto& call = t.execute({.command = "sudo"});
  t.shell(1).activity = {.input = Activity::Input::unknown};
  t.pass(5s);
  CHECK_FALSE(call.answered());
  t.shell(1).terminal->echo = false;
  t.pass(1s);
  CHECK(call->secret);
}

TEST_CASE("Input waits 45 s for the next prompt, and never kills") {
  FakeRegistry t;
  t.execute({.command = "python"});
  t.shell(1).activity = {.input = Activity::Input::reading};
  t.pass(1s);

  t.shell(1).activity = {.running = true};
  auto& call = t.send({.shell = "shell-1", .text = "work()", .keys = {Key::enter()}});
  CHECK(t.shell(1).typed == "work()\r");
  t.pass(45s - 1ms);
  CHECK_FALSE(call.answered());
  t.pass(1ms);
  CHECK(call->status == CommandStatus::running);
  CHECK(t.shell(1).signals.empty());
}

TEST_CASE("A read waits for a prompt that has not been reported yet") {
  FakeRegistry t;
  t.execute({.command = "ask", .background = true});
  t.shell(1).activity = {.input = Activity::Input::reading};
  CHECK(t.read({.shell = "shell-1", .timeout = 10s})->status == CommandStatus::waiting_for_input);

  auto& again = t.read({.shell = "shell-1", .timeout = 10s});
  t.pass(5s);
  CHECK_FALSE(again.answered());
  t.shell(1).print("Next: ");
  t.pass(1s);
  CHECK(again->prompt == "Next: ");
}

TEST_CASE("A background command is not sampled while nobody asks") {
  FakeRegistry t;
  t.execute({.command = "serve", .background = true});
  t.pass(1s);
  t.host.wake_ups = 0;
  t.pass(1h);
  CHECK(t.host.wake_ups == 0);
}

TEST_CASE("A terminal whose modes can't be known still takes input") {
  FakeRegistry t;
  auto& call = t.execute({.command = "login"});
  t.shell(1).terminal.reset();
  t.shell(1).activity = {.input = Activity::Input::reading};
  t.pass(1s);
  CHECK(call->status == CommandStatus::waiting_for_input);
  CHECK_FALSE(call->secret);
  t.send({.shell = "shell-1", .text = "me"});
  CHECK(t.shell(1).typed == "me");
}

TEST_CASE("Input to an idle shell is refused") {
  FakeRegistry t;
  t.open();
  CHECK(t.send({.shell = "shell-1", .text = "reboot"}).error<error::NotRunning>());
  CHECK_FALSE(t.registry.type("shell-1", "reboot\r"));
  CHECK(t.shell(1).typed.empty());
}

}  // namespace shell_registry::testing
