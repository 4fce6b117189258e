#include "server/render/notes.hpp"

#include "server/render/advice.hpp"
#include "server/render/errors.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"

namespace server::test {
namespace {

using namespace std::chrono_literals;
using harness::says;
using shell_registry::CommandResult;
using shell_registry::CommandStatus;
namespace note = shell_registry::note;

}  // namespace

TEST_CASE("Each fact gets one note that names what matters") {
  const auto [fact, words] = GENERATE(table<shell_registry::Note, std::string>({
      {note::HookStopped{}, "hook"},
      {note::ExitTrapLeft{}, "EXIT trap"},
      {note::FailedAt{3, ""}, "at line 3."},
      {note::FailedAt{7, "a\nb.sh"}, "line 7 of a\\nb.sh"},
      {note::OverwriteRefused{}, "noclobber"},
      {note::Suspended{{"stty (pid 9)"}}, "suspended, and doing no work: stty (pid 9)"},
      {note::OutputPending{}, "more to read"},
      {note::RecordsOverwritten{}, "tty"},
      {note::MatchedEarlier{2'340ms}, "earlier, 2.3 s ago"},
      {note::MatchedEarlier{71'600ms}, "earlier, 72 s ago"},
      {note::NotPasted{}, "typed as usual"},
      {note::TabTyped{}, "set paste"},
      {note::StateCopied{.from = "shell-4"}, "state of shell-4"},
  }));
  const Notes notes = notes_for(CommandResult{.notes = {fact}});
  REQUIRE(notes.size() == 1);
  says(notes[0], {words});
}

TEST_CASE("One note names a switch of shells, its cause and what stayed behind") {
  using Cause = note::SwitchedShell::Cause;
  using Extent = note::StateCopied::Extent;
  const auto switched = [](Cause cause, std::vector<shell_registry::Note> facts) {
    facts.emplace_back(note::SwitchedShell{"shell-1", cause});
    return notes_for(CommandResult{.shell_id = "shell-2", .notes = std::move(facts)});
  };
  CHECK(switched(Cause::taken, {note::StateCopied{.from = "shell-1"}}) ==
        Notes{"shell-1 was busy, so this ran in shell-2. It got the state of shell-1, but not its jobs or "
              "open descriptors."});
  CHECK(switched(Cause::closed, {}) ==
        Notes{"shell-1 was closed, so this ran in shell-2, without its variables."});
  using enum note::StateCopied::Age;
  says(switched(Cause::exited, {note::StateCopied{"shell-1", Extent::exports, current, {"A", "f\n"}}}).at(0),
       {"exited", "exported variables", "not its other variables", "restore: A, f\\n."});
  says(switched(Cause::taken, {note::StateCopied{"shell-1", Extent::all, before_command, {}, {"traps"}}})
           .at(0),
       {"from before the latest command in shell-1", "traps, jobs"});
  says(switched(Cause::cleaned_up, {note::StateCopied{"shell-1", Extent::directory}}).at(0),
       {"cleaned up", "the directory of", "not its variables"});
}

TEST_CASE("Only live work is said to be still going") {
  using enum note::Liveness::Doing;
  const auto words = [](CommandStatus status, note::Liveness liveness) {
    return notes_for(CommandResult{.status = status, .notes = {liveness}}).at(0);
  };
  CHECK(words(CommandStatus::timed_out, {printing}) == "It was still printing.");
  CHECK(words(CommandStatus::running, {computing}) == "It is still computing.");
  CHECK(words(CommandStatus::running, {nothing, 14s}) == "It has neither printed nor computed for 14 s.");
}

TEST_CASE("Each announcement names its shell, and the exit code if there is one") {
  CHECK(notes_for({{"shell-1", 2, CommandStatus::completed, 37},
                   {"shell-2", 1, CommandStatus::waiting_for_input, std::nullopt},
                   {"shell-3", 1, CommandStatus::timed_out, 130}}) ==
        Notes{"Command 2 in shell-1 has ended with exit code 37: see read_shell_output.",
              "Command 1 in shell-2 is waiting for input: see read_shell_output.",
              "Command 1 in shell-3 has timed out: see read_shell_output."});
}

TEST_CASE("Advice spares a REPL") {
  says(advice_for({.status = CommandStatus::running, .has_asked = true}, false),
       {"Ctrl+C", "interrupt_shell ends the program"});
  says(advice_for({.status = CommandStatus::waiting_for_input}, false),
       {"Ctrl+C", "interrupt_shell ends the program"});
  CHECK_THAT(advice_for({.status = CommandStatus::running}, false).at(0), !mentions("Ctrl+C"));
}

TEST_CASE("Each cause of an error has its own words") {
  namespace error = shell_registry::error;
  const auto check = [](auto fact, auto cause, std::initializer_list<std::string> phrases) {
    for (int number = 0; const std::string& phrase : phrases) {
      fact.*cause = static_cast<std::remove_reference_t<decltype(fact.*cause)>>(number++);
      says(explain(fact), {phrase});
    }
  };
  check(error::BadRequest{.variable = "V"}, &error::BadRequest::fault,
        {"command contains a NUL", "launcher contains a NUL", "V contains a NUL", "\"V\" is not NAME=value",
         "V is too long", "cols", "inside needs", "ends a paste", "(--via)", "launcher decides"});
  check(error::BadName{.shell_id = "shell-2"}, &error::BadName::cause,
        {"over 200 bytes", "like a shell's id", "shell-2 already"});
  const auto denied = std::make_error_code(std::errc::permission_denied);
  check(error::BadDirectory{.system_error = denied}, &error::BadDirectory::cause,
        {"Permission denied", "NUL", "no HOME", "could not enter"});
  check(error::UnsafeFolder{.other = "/o", .target = "/t", .system_error = denied},
        &error::UnsafeFolder::cause,
        {"Permission denied", "not a folder", "/o, which holds", "/o, where the server", "unreadable",
         "credentials", "If /t is meant"});
  check(error::OverLimit{.limit = 2 << 20}, &error::OverLimit::what,
        {"2097152 calls", "2 MiB", "2097152 deep", "search"});
  check(error::NoIntegration{.detail = "7"}, &error::NoIntegration::cause,
        {"no such program", "not a supported", "in time", "code 7.", "it is 7.", "\": 7."});
  check(error::NotEntered{.waited = 3s, .exit_code = 9}, &error::NotEntered::cause,
        {"no terminal", "hidden input", "draws", "busy", "silent for 3 s", "launcher ended with exit code 9",
         "command ended with exit code 9", "within 3 s", "can be driven", "could not be set up"});
}

TEST_CASE("A shell that has ended can be copied, and its errors say how") {
  namespace error = shell_registry::error;
  says(explain(error::Crashed{"shell-1", 3}), {"crashed", "create_shell with from \"shell-1\""});
  says(explain(error::UnknownShell{.asked = "build", .cleaned_up_in = "/a"}),
       {"not found", "create_shell with from \"build\""});
  CHECK_THAT(explain(error::UnknownShell{.asked = "ghost"}), !mentions("from"));
}

}  // namespace server::test
