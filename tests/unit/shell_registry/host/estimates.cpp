#include "tests/unit/shell_registry/fakes/fake_registry.hpp"

namespace shell_registry::testing {
namespace {

constexpr Activity at_rest{.input = Activity::Input::unknown, .estimate = Activity::Estimate::no_hint};

}  // namespace

TEST_CASE("Where the kernel can't tell, a prompt is a wait only once the processor has been idle") {
  FakeRegistry t;
  auto& call = t.execute({.command = "make"});
  t.shell(1).print("Linking... ");
  t.shell(1).activity = at_rest;
  for (int burst = 0; burst < 5; ++burst) {
    t.shell(1).activity.running = true;
    t.pass(200ms);
    t.shell(1).activity.running = false;
    t.pass(800ms);
  }
  CHECK_FALSE(call.answered());
  t.pass(1s);
  CHECK(call->status == CommandStatus::waiting_for_input);
  CHECK(call.notes<note::MayBeWorking>());
}

TEST_CASE("Where the kernel can't tell, silence alone is no wait, and hidden input an uncertain one") {
  FakeRegistry t;
  auto& call = t.execute({.command = "sleep 5; login"});
  t.shell(1).activity = at_rest;
  t.pass(5s);
  CHECK_FALSE(call.answered());
  t.shell(1).terminal->echo = false;
  t.pass(1s);
  CHECK(call->secret);
  CHECK(call.notes<note::MayBeWorking>());
}

}  // namespace shell_registry::testing
