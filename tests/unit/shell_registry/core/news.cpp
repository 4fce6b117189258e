// Long work: waiting for whichever command ends or asks first, announcing it, and telling whether it is
// alive.

#include "tests/unit/shell_registry/fakes/fake_registry.hpp"

namespace shell_registry::testing {
namespace {

void start_jobs(FakeRegistry& t, int count) {
  for (int job = 0; job < count; ++job) t.execute({.command = "work", .background = true});
}

}  // namespace

TEST_CASE("A read of no particular shell takes the oldest news, and then waits for the next") {
  FakeRegistry t;
  start_jobs(t, 4);
  for (const int number : {3, 1}) {
    t.shell(number).finish(number);
    t.pass(1s);
  }
  CHECK(t.read({})->exit_code == 3);
  CHECK(t.read({})->exit_code == 1);

  auto& question = t.read({});
  t.pass(10s);
  t.shell(4).activity = {.input = Activity::Input::reading};
  t.pass(1s);
  CHECK(question->shell_id == "shell-4");
  CHECK(question->status == CommandStatus::waiting_for_input);

  auto& nothing = t.read({});
  t.pass(45s - 1ms);
  CHECK_FALSE(nothing.answered());
  t.pass(1ms);
  CHECK(nothing->shell_status != ShellStatus::idle);
}

TEST_CASE("Two such reads get different ends, and neither takes one from its own call") {
  FakeRegistry t;
  start_jobs(t, 2);
  auto& own = t.execute({.command = "quick"});
  auto& first = t.read({});
  auto& second = t.read({});
  for (const int number : {3, 1, 2}) t.shell(number).finish(number);
  t.pass();
  CHECK(own->exit_code == 3);
  CHECK(std::set{first->exit_code, second->exit_code} == std::set<std::optional<int>>{1, 2});
}

TEST_CASE("With nothing running, such a read returns the current shell's latest command") {
  FakeRegistry t;
  CHECK(t.read({}).error<error::NothingToRead>());
  t.complete({});
  t.open();
  CHECK(t.read({})->shell_id == "shell-1");
}

TEST_CASE("An end or a question is announced once, which consumes nothing and lifts no timeout") {
  FakeRegistry t({.max_wait = 1s});
  start_jobs(t, 1);
  t.execute({.command = "ask", .on_timeout = OnTimeout::interrupt});
  t.pass(2s);
  t.shell(1).print("broke\r\n");
  t.shell(1).finish(7);
  t.shell(2).activity = {.input = Activity::Input::reading};
  t.pass(1s);

  const auto news = t.registry.take_announcements();
  REQUIRE(news.size() == 2);
  CHECK(news[0].exit_code == 7);
  CHECK(news[1].status == CommandStatus::waiting_for_input);
  t.pass(1s);
  CHECK(t.registry.take_announcements().empty());
  CHECK(t.registry.peek().front().exit_code == 7);
  CHECK(t.read({.shell = "shell-1"})->output.text == "broke\n");
  t.pass(15s);
  CHECK(t.read({})->status == CommandStatus::timed_out);
}

TEST_CASE("A timeout says what the command was doing") {
  using Doing = note::Liveness::Doing;
  const Doing doing = GENERATE(Doing::printing, Doing::computing, Doing::nothing);
  FakeRegistry t;
  auto& call = t.execute({.command = "make"});
  for (int second = 0; second < 15; ++second) {
    if (doing == Doing::printing || second == 5) t.shell(1).print("step\r\n");
    if (doing == Doing::computing) ++t.shell(1).activity.work;
    t.pass(1s);
  }
  const auto* liveness = call.notes<note::Liveness>();
  REQUIRE(liveness);
  CHECK(liveness->doing == doing);
  CHECK(liveness->quiet_for == (doing == Doing::nothing ? 10s : 0s));
}

TEST_CASE("A spinner is not printing, but a count that grows is") {
  using Doing = note::Liveness::Doing;
  const bool counts = GENERATE(false, true);
  FakeRegistry t;
  auto& call = t.execute({.command = "npm install"});
  for (int second = 0; second < 15; ++second) {
    t.shell(1).print("\033[1G\033[0K");
    t.pass(500ms);
    t.shell(1).print(std::string(second % 2 == 0 ? "⠙" : "⠹") + " fetching " +
                     (counts ? std::to_string(second) : ""));
    t.pass(500ms);
  }
  const auto* liveness = call.notes<note::Liveness>();
  REQUIRE(liveness);
  CHECK(liveness->doing == (counts ? Doing::printing : Doing::spinning));
  if (!counts) CHECK(liveness->quiet_for > 14s);
}

TEST_CASE("A match says how long before the call its line was printed") {
  FakeRegistry t;
  start_jobs(t, 1);
  t.shell(1).print("PASS\r\n");
  t.pass(20s);
  t.shell(1).print("watching\r\n");
  t.pass(10s);
  const auto* earlier =
      t.read({.shell = "shell-1", .wait_for = pattern("PASS")}).notes<note::MatchedEarlier>();
  REQUIRE(earlier);
  CHECK(earlier->ago == 30s);

  auto& fresh = t.read({.shell = "shell-1", .wait_for = pattern("PASS")});
  t.pass(1s);
  t.shell(1).print("PASS\r\n");
  t.pass();
  CHECK_FALSE(fresh.notes<note::MatchedEarlier>());
}

TEST_CASE("A call may wait longer than the usual limit, and is not answered while results are held") {
  FakeRegistry t;
  Pending<CommandResult> pending;
  auto call = pending.call();
  call.max_wait = 10min;
  t.registry.execute({.command = "make", .timeout = 10min}, call);
  t.pass(5min);
  t.registry.hold_results(true);
  t.shell(1).finish();
  t.pass(1s);
  CHECK_FALSE(pending.answered());
  t.registry.hold_results(false);
  t.pass();
  CHECK(pending->exit_code == 0);
}

}  // namespace shell_registry::testing
