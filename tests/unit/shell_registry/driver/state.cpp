#include "tests/unit/shell_registry/fakes/fake_registry.hpp"

namespace shell_registry::testing {
namespace {

/// Runs a command that changes the first shell's state.
void set_variables(FakeRegistry& t, const std::string& variables) {
  t.execute({.command = "set some"});
  t.shell(1).variables = variables;
  t.shell(1).finish();
  t.pass();
}

}  // namespace

TEST_CASE("State is saved only after a command that may have changed it, and does not delay the reply") {
  FakeRegistry t;
  t.complete({});
  CHECK(t.shell(1).steps.back() == "to be completed");
  t.shell(1).hangs_in_save = true;
  auto& call = t.execute({.command = "set some"});
  t.shell(1).finish();
  t.pass();
  CHECK(call->exit_code == 0);
  CHECK(t.shell(1).command == "save");
}

TEST_CASE("A copy waits for a state that is being saved") {
  FakeRegistry t;
  t.complete({});
  t.shell(1).hangs_in_save = true;
  set_variables(t, "A 1\n");
  auto& copy = t.open({.from = "shell-1"});
  CHECK_FALSE(copy.answered());
  t.shell(1).finish();
  t.pass();
  CHECK(copy->id == "shell-2");
  CHECK(t.shell(2).variables == "A 1\n");
}

TEST_CASE("A copy does not wait for ever for a state that never comes") {
  FakeRegistry t;
  t.complete({});
  t.shell(1).hangs_in_save = true;
  set_variables(t, "A 1\n");
  auto& copy = t.open({.from = "shell-1"});
  t.pass(20s);
  CHECK(copy->status == ShellStatus::idle);
}

TEST_CASE("A shell that is killed passes on its last saved state, and the result says that it is old") {
  FakeRegistry t;
  set_variables(t, "A 1\n");
  t.execute({.command = "set more"});
  t.shell(1).exit(137);
  t.pass();
  const auto* copied = t.complete({}).notes<note::StateCopied>();
  REQUIRE(copied);
  CHECK(copied->age == note::StateCopied::Age::before_command);
  CHECK(t.shell(2).variables == "A 1\n");
}

TEST_CASE("A copy waits a moment for a command that may be nothing but a change, and no longer") {
  FakeRegistry t;
  set_variables(t, "A 1\n");
  t.execute({.command = "set more", .background = true});
  auto& copy = t.open({.from = "shell-1"});
  CHECK_FALSE(copy.answered());
  const bool ends = GENERATE(true, false);
  t.shell(1).variables = "A 2\n";
  if (ends) t.shell(1).finish();
  t.pass(300ms);
  const auto* copied = find_note<note::StateCopied>(copy->notes);
  REQUIRE(copied);
  CHECK(copied->age == (ends ? note::StateCopied::Age::current : note::StateCopied::Age::before_command));
  CHECK(t.shell(2).variables == (ends ? "A 2\n" : "A 1\n"));
}

TEST_CASE("Two shells that are each to get the other's state do not wait for each other") {
  FakeRegistry t;
  t.execute({.command = "set some", .background = true});
  auto& first = t.execute({.command = "serve", .background = true});
  t.shell(1).hangs_in_save = true;
  t.shell(1).variables = "A 1\n";
  t.shell(1).finish();
  t.pass();
  auto& second = t.execute({.command = "serve too", .background = true});
  t.pass(2s);
  t.shell(1).hangs_in_save = false;
  t.shell(1).finish();
  t.pass();
  CHECK(first->shell_id == "shell-2");
  CHECK(second->shell_id == "shell-1");
  CHECK(t.shell(2).variables == "A 1\n");
  CHECK(t.shell(1).command == "serve too");
}

TEST_CASE("Without a disk, only the directory comes along") {
  FakeRegistry t;
  t.host.prepare = [](FakeShell& shell) { shell.has_disk = false; };
  t.execute({.command = "serve", .directory = "/usr", .background = true});
  auto& call = t.complete({});
  REQUIRE(call.notes<note::StateCopied>());
  CHECK(call.notes<note::StateCopied>()->extent == note::StateCopied::Extent::directory);
  CHECK(call->directory == "/usr");
}

TEST_CASE("An inherited locale gets its UTF-8 equal, if that is installed") {
  const auto [inherited, used] =
      GENERATE(table<std::string, std::string>({{"zh_CN.GBK", "zh_CN.UTF-8"},
                                                {"de_DE@euro", "C.UTF-8"},
                                                {"sr_RS@latin", "sr_RS.UTF-8@latin"},
                                                {"POSIX", "C.UTF-8"},
                                                {"fr_FR.utf8", "fr_FR.utf8"}}));
  FakeRegistry t;
  t.host.locales = {"zh_CN.UTF-8", "sr_RS.UTF-8", "sr_RS.UTF-8@latin"};
  t.host.variables["LC_ALL"] = inherited;
  t.open();
  CHECK(t.shell(1).launched.environment["LC_ALL"] == used);
  CHECK(t.shell(1).launched.environment["AI_AGENT"] == "shell-registry");
}

TEST_CASE("Where C.UTF-8 is missing, as before macOS 15, en_US.UTF-8 takes its place") {
  FakeRegistry t;
  const bool has_neutral = GENERATE(false, true);
  t.host.locales = {"en_US.UTF-8"};
  if (has_neutral) t.host.locales.insert("C.UTF-8");
  t.host.variables["LANG"] = GENERATE("", "POSIX", "C.UTF-8");
  t.open();
  CHECK(t.shell(1).launched.environment["LANG"] == (has_neutral ? "C.UTF-8" : "en_US.UTF-8"));
}

}  // namespace shell_registry::testing
