#include "tests/unit/shell_registry/fakes/fake_registry.hpp"

namespace shell_registry::testing {

TEST_CASE("A shell is cleaned up after five idle minutes, and listing is no touch") {
  FakeRegistry t;
  t.complete({.directory = "/usr"});
  t.pass(4min);
  t.read({.shell = "shell-1"});
  t.pass(5min - 1ms);
  CHECK(t.ids().size() == 1);
  t.pass(1ms);
  CHECK(t.ids().empty());
  CHECK(t.shell(1).ended);

  const auto* unknown = t.execute({.shell = "shell-1"}).error<error::UnknownShell>();
  REQUIRE(unknown);
  CHECK(unknown->cleaned_up_in == "/usr");
  CHECK(t.complete({})->directory == "/usr");
}

TEST_CASE("State outlives its directory, but no command is moved elsewhere unawares") {
  FakeRegistry t;
  t.complete({.directory = "/usr"});
  t.pass(5min);
  t.host.directories.erase("/usr");
  CHECK(t.execute({.command = "rm -r *"}).error<error::BadDirectory>());

  const auto directory = GENERATE(std::optional<std::string>(), "/etc");
  auto& next = t.complete({.directory = directory});
  CHECK(next->directory == directory.value_or("/"));
  CHECK(next.notes<note::StateCopied>());
}

TEST_CASE("Idle shells need no wake-up but the one that cleans them up") {
  FakeRegistry t;
  for (int count = 0; count < 8; ++count) t.open();
  t.host.wake_ups = 0;
  t.pass(1h);
  CHECK(t.host.wake_ups == 1);
}

TEST_CASE("A running command or a live job keeps a shell") {
  FakeRegistry t;
  t.execute({.command = "serve", .background = true});
  t.complete({});
  t.shell(2).jobs = true;
  t.pass(1h);
  CHECK(t.ids().size() == 2);

  t.shell(2).jobs = false;
  t.pass(5min);
  CHECK(t.ids() == std::vector<std::string>{"shell-1"});
}

TEST_CASE("A shell whose state could not be saved is not cleaned up") {
  FakeRegistry t;
  t.open();
  t.shell(1).has_disk = false;
  t.execute({.command = "set some", .shell = "shell-1"});
  t.shell(1).finish();
  t.pass(1h);
  CHECK(t.ids() == std::vector<std::string>{"shell-1"});
}

TEST_CASE("An EXIT trap keeps a shell if a command has set it, but not if a start-up file has") {
  FakeRegistry t;
  t.host.prepare = [](FakeShell& shell) { shell.sets_exit_trap = true; };
  t.open();
  t.open();
  t.shell(2).sets_exit_trap = true;
  t.complete({.shell = "shell-2"});
  t.pass(1h);
  CHECK(t.ids() == std::vector<std::string>{"shell-2"});
}

TEST_CASE("A shell that has exited stays for as long as its jobs run") {
  FakeRegistry t;
  t.open();
  t.shell(1).jobs = t.shell(1).starts_job = true;
  t.complete({.shell = "shell-1"});
  t.shell(1).exit(1);
  t.pass(1h);
  CHECK_FALSE(t.shell(1).ended);
  CHECK(t.read({.shell = "shell-1"}).notes<note::JobsRunOn>());

  t.shell(1).jobs = false;
  t.pass(10min);
  CHECK(t.shell(1).ended);
}

TEST_CASE("A job's end is news once, and is looked for only while somebody could hear of it") {
  FakeRegistry t({.idle_timeout = {}});
  t.open();
  t.shell(1).jobs = t.shell(1).starts_job = true;
  CHECK(t.complete({.shell = "shell-1"}).notes<note::JobsLeft>()->jobs.at(0) == "server (pid 2)");
  t.host.wake_ups = 0;
  t.pass(1h);
  CHECK(t.host.wake_ups <= 1);
  CHECK(t.registry.take_announcements().empty());

  t.shell(1).jobs = false;
  t.pass(1s);
  CHECK(t.registry.take_announcements().at(0).of_job);
  CHECK(t.registry.take_announcements().empty());
  auto& read = t.read({});
  CHECK(read.notes<note::JobEnded>());
  CHECK_FALSE(read.notes<note::JobsLeft>());
  CHECK_FALSE(t.read({}).notes<note::JobEnded>());
}

TEST_CASE("A shell that starts ahead follows the workspace, and goes when it has been idle") {
  FakeRegistry t;
  t.registry.start_ahead();
  t.pass();
  REQUIRE_FALSE(t.registry.set_workspace({"/usr"}));
  t.pass();
  CHECK(t.shell(1).ended);
  CHECK(t.shell(2).launched.directory == "/usr");
  t.pass(5min);
  CHECK(t.shell(2).ended);
  CHECK(t.complete({})->shell_id == "shell-1");
}

TEST_CASE("Output outlives its shell") {
  FakeRegistry t;
  t.execute({.command = "make", .background = true});
  t.shell(1).print("built\r\n");
  t.shell(1).finish(2);
  t.pass(24h);
  CHECK(t.ids().empty());

  auto& read = t.read({.shell = "shell-1"});
  CHECK(read->exit_code == 2);
  CHECK(read->output.text == "built\n");
  CHECK(read.notes<note::ShellCleanedUp>());
  t.pass(24h);
  CHECK(t.read({.shell = "shell-1", .from_line = 1})->output.text == "built\n");
}

TEST_CASE("The latest 100 cleaned-up shells are kept") {
  FakeRegistry t;
  for (int count = 0; count < 101; ++count) {
    t.open();
    t.pass(5min);
  }
  CHECK(t.open({.from = "shell-2"})->id == "shell-102");
  CHECK(t.open({.from = "shell-1"}).error<error::UnknownShell>());
}

TEST_CASE("A crashed shell stays listed until its slot is needed") {
  FakeRegistry t({.max_shells = 2});
  t.open();
  t.open();
  t.shell(1).exit(137);
  t.pass();
  CHECK(t.registry.list().front().status == ShellStatus::crashed);
  CHECK(t.execute({.shell = "shell-1"}).error<error::Crashed>());

  CHECK(t.open()->id == "shell-3");
  CHECK(t.ids() == std::vector<std::string>{"shell-2", "shell-3"});
}

TEST_CASE("A zero idle timeout keeps shells for ever") {
  FakeRegistry t({.idle_timeout = {}});
  t.open();
  t.pass(1000h);
  CHECK(t.ids().size() == 1);
}

TEST_CASE("A shell keeps its last 100 commands") {
  FakeRegistry t;
  for (int count = 0; count < 101; ++count) t.complete({});
  CHECK(t.read({.shell = "shell-1", .command_id = 2})->command_id == 2);
  const auto* unknown = t.read({.shell = "shell-1", .command_id = 1}).error<error::UnknownCommand>();
  REQUIRE(unknown);
  CHECK(unknown->oldest == 2);
  CHECK(unknown->latest == 101);
}

}  // namespace shell_registry::testing
