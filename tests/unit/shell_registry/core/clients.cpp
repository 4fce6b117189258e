// Several clients on one set of shells.

#include <algorithm>
#include <functional>
#include <list>
#include <memory>

#include "tests/unit/shell_registry/fakes/fake_registry.hpp"

namespace shell_registry::testing {
namespace {

/// A further client, which leaves its latest reply unconfirmed.
struct Guest {
  explicit Guest(FakeRegistry& shared, const char* directory = "/", Config config = {})
      : t(shared),
        registry(std::make_unique<Registry>(t.registry, ClientSettings{std::move(config), {}, directory})) {}

  template <class Request>
  Pending<CommandResult>& ask(void (Registry::*method)(Request, Call<CommandResult>), Request request) {
    Call<CommandResult> call = results.emplace_back().call();
    call.reply = [this, reply = call.reply](auto outcome) {
      delivery = registry->take_delivery();
      reply(std::move(outcome));
    };
    (*registry.*method)(std::move(request), std::move(call));
    t.pass();
    return results.back();
  }
  Pending<CommandResult>& execute(ExecuteRequest request) {
    return ask(&Registry::execute, std::move(request));
  }
  Pending<CommandResult>& read(ReadRequest request = {}) { return ask(&Registry::read, std::move(request)); }
  /// Returns the id of the shell that ran it.
  std::string complete() {
    auto& result = execute({.command = "to be completed"});
    for (FakeShell& shell : t.host.shells) {
      if (shell.command == "to be completed") shell.finish();
    }
    t.pass();
    return result->shell_id;
  }

  FakeRegistry& t;
  std::unique_ptr<Registry> registry;
  std::list<Pending<CommandResult>> results;
  std::shared_ptr<const Delivery> delivery;
};

}  // namespace

TEST_CASE("A client that leaves stops no command, and its queued calls never run") {
  FakeRegistry t;
  Guest guest(t);
  auto& running = guest.execute({.command = "build", .on_timeout = OnTimeout::interrupt});
  auto& queued = guest.execute({.command = "next", .shell = "shell-1"});
  Pending<ShellInfo> opening;
  guest.registry->open({}, opening.call());
  guest.registry.reset();
  t.pass(14s);
  CHECK(t.shell(1).signals.empty());

  t.pass(2s);
  CHECK(t.read({.shell = "shell-1"})->status == CommandStatus::timed_out);
  CHECK(std::ranges::count(t.shell(1).steps, "next") == 0);
  CHECK_FALSE((running.answered() || queued.answered() || opening.answered()));
}

TEST_CASE("A client borrows no other's shell, and takes over once, from one with its workspace if it can") {
  FakeRegistry t;
  Guest usr(t, "/usr");
  Guest etc(t, "/etc");
  Guest staying(t);
  usr.execute({.command = "serve", .background = true});
  CHECK(usr.complete() == "shell-2");
  t.shell(1).finish();
  CHECK(etc.complete() == "shell-3");
  CHECK(staying.complete() == "shell-4");
  // The heir joins before the others leave, as when a client restarts its server.
  Guest heir(t, "/usr");
  usr.registry.reset();
  etc.registry.reset();

  CHECK(staying.complete() == "shell-4");
  CHECK(heir.execute({.command = "serve", .background = true})->shell_id == "shell-2");
  CHECK(heir.complete() == "shell-1");
  const auto confined = Guest(t, "/", {.sandbox = Sandbox{}}).registry->destination({}, {});
  CHECK(std::get<Destination>(confined).directory == "/");
  CHECK(Guest(t).complete() == "shell-3");
}

TEST_CASE("News goes to the client that ran the command, and to anybody once that has left") {
  FakeRegistry t;
  Guest owner(t);
  Guest other(t);
  owner.execute({.command = "build", .background = true});
  other.complete();
  t.shell(1).finish(4);
  t.pass();
  CHECK(other.registry->take_announcements().empty());
  CHECK(other.read()->shell_id == "shell-2");

  SECTION("the owner") {
    CHECK(owner.registry->take_announcements().size() == 1);
  }
  SECTION("an onlooker") {
    CHECK(Guest(t).read()->exit_code == 4);
  }
  SECTION("after it has left") {
    owner.registry.reset();
    CHECK(other.registry->take_announcements().size() == 1);
    CHECK(other.read()->exit_code == 4);
  }
}

TEST_CASE("Lost results come back with their output, errors, notes and end, in any order") {
  FakeRegistry t;
  Guest guest(t);
  guest.execute({.command = "build", .timeout = 10s, .on_timeout = OnTimeout::interrupt});
  std::string filler;
  for (int line = 0; line < 300; ++line) filler += "line " + std::to_string(line) + "\r\n";
  t.shell(1).print("first\r\n" + filler + "error: in the middle\r\n" + filler);
  t.pass(11s);
  REQUIRE(guest.results.back()->status == CommandStatus::timed_out);
  std::vector lost{guest.delivery};
  t.shell(1).print("from a job\r\n");
  t.pass();
  CHECK(guest.read({.shell = "shell-1"})->output.text == "from a job\n");
  lost.insert(GENERATE(true, false) ? lost.begin() : lost.end(), guest.delivery);
  guest.registry.reset();
  for (const auto& delivery : lost) t.registry.redeliver(*delivery);

  CHECK(t.registry.take_announcements().size() == 1);
  auto& again = t.read({.max_chars = 1000});
  CHECK(again.notes<note::TimedOut>());
  CHECK(again->output.text.starts_with("first\n"));
  CHECK_THAT(again->output.text, mentions("error: in the middle") && mentions("from a job"));
}

TEST_CASE("A lost question or announcement is news again, and wakes a client that waits") {
  FakeRegistry t;
  Guest guest(t);
  guest.execute({.command = "ask", .background = true});
  t.shell(1).activity = {.input = Activity::Input::reading};
  t.pass(1s);
  CHECK(guest.registry->take_announcements().size() == 1);
  t.registry.redeliver(*guest.registry->take_delivery());
  CHECK(guest.registry->take_announcements().size() == 1);
  CHECK(guest.read()->status == CommandStatus::waiting_for_input);

  auto& waiting = t.read({.shell = "shell-1", .timeout = 40s});
  CHECK_FALSE(waiting.answered());
  t.registry.redeliver(*guest.delivery);
  t.pass();
  CHECK(waiting->status == CommandStatus::waiting_for_input);
  CHECK_FALSE(t.registry.take_delivery());
}

TEST_CASE("A lost result brings back nothing that a confirmed one had told") {
  FakeRegistry t;
  Guest guest(t);
  guest.execute({.command = "build", .timeout = 10s, .on_timeout = OnTimeout::interrupt});
  t.shell(1).print("first\r\n");
  t.pass(11s);
  REQUIRE(guest.results.back().notes<note::TimedOut>());
  t.shell(1).print("from a job\r\n");
  t.pass();
  guest.read({.shell = "shell-1"});
  t.registry.redeliver(*guest.delivery);

  CHECK(guest.registry->take_announcements().empty());
  auto& again = guest.read({.shell = "shell-1"});
  CHECK_FALSE(again.notes<note::TimedOut>());
  CHECK(again->output.text == "from a job\n");
}

TEST_CASE("A client whose results are held keeps no other from a shell") {
  FakeRegistry t;
  Guest stalled(t);
  auto& held = stalled.execute({.command = "first"});
  stalled.registry->hold_results(true);
  t.shell(1).finish(1);
  t.pass();
  CHECK(t.complete({.shell = "shell-1"})->command_id == 2);
  stalled.registry->hold_results(false);
  t.pass();
  CHECK(held->exit_code == 1);
}

TEST_CASE("A command's end is news to the client that ran it, whoever has used the shell since") {
  FakeRegistry t;
  Guest first(t);
  Guest second(t);
  first.execute({.command = "build", .background = true});
  t.shell(1).finish(37);
  t.pass();
  second.execute({.command = "serve", .shell = "shell-1", .background = true});

  CHECK(second.registry->take_announcements().empty());
  CHECK(second.read({.shell = "shell-1", .command_id = 1})->exit_code == 37);
  CHECK(first.registry->take_announcements().size() == 1);
  CHECK(first.read()->exit_code == 37);
  // Nor does a read wait for the other client's command.
  CHECK(first.read()->command_id == 1);
}

}  // namespace shell_registry::testing
