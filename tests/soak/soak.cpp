// Set SOAK_SEED, SOAK_OPERATIONS, SOAK_SHELLS or SOAK_PROGRAMS for another run than the short one,
// and SOAK_TIMEOUTS for the number of timeouts in the second test.

#include <cstdlib>
#include <iostream>
#include <iterator>
#include <list>
#include <sstream>

#include "tests/soak/agent.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/leftovers.hpp"
#include "tests/support/harness/session.hpp"

namespace {

/// What the allocator may keep, beyond what it kept after the warm-up.
constexpr long memory_slack_kb = 1024;

std::string setting(const char* name, const char* usual) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : usual;
}

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

guide::Launch with_rc(guide::Launch launch) {
  std::erase(launch.command, "--no-rc");
  return launch;
}

/// What a server without shells holds.
struct Holdings {
  Holdings(const guide::Scratch& scratch, pid_t server)
      : descriptors(leftovers::descriptors(server)),
        processes(leftovers::process_names(scratch)),
        children(leftovers::children(server).size()),
        files(leftovers::files(scratch.tmp)),
        memory_kb(leftovers::kilobytes(server, "VmRSS")) {}

  std::vector<std::string> descriptors;
  std::vector<std::string> processes;
  /// Counts zombies too.
  std::size_t children;
  std::vector<std::string> files;
  long memory_kb;
};

std::ostream& operator<<(std::ostream& out, const Holdings& held) {
  return out << held.descriptors.size() << " descriptors, " << held.processes.size() << " processes, "
             << held.files.size() << " paths, " << held.memory_kb << " kB resident";
}

/// A session, and agents that share one connection to it.
struct Troupe {
  Troupe() {
    std::filesystem::create_directory(t.work / "two words");
    guide::write_file(t.home / "dawdle", "[ $(($$ % 4)) != 0 ] || sleep 0.3\n");
    for (const char* file : {".bashrc", ".zshrc", ".profile", ".config/fish/config.fish"})
      guide::write_file(t.home / file, "sh ~/dawdle\n");
    for (long index = 0; index < shells; ++index) {
      std::seed_seq own{seed, index};
      agents.emplace_back(stage, own);
    }
  }

  /// Has every agent play its part, all at the same time.
  void perform(void (soak::Agent::*part)(long), long count) {
    std::vector<std::function<void()>> callers;
    for (soak::Agent& agent : agents) callers.emplace_back([&agent, part, count] { (agent.*part)(count); });
    board.run(callers);
  }

  void report(long count, const std::string& unit) const {
    std::cout << count << " " << unit << " on " << shells << " shells in "
              << guide::Seconds(guide::Clock::now() - began).count() << " s, seed " << seed << "\nepisodes:";
    for (const auto& [name, times] : stage.played) std::cout << " " << name << " " << times << ";";
    std::cout << "\n";
  }

  const long seed = std::stol(setting("SOAK_SEED", "1"));
  const long shells = std::stol(setting("SOAK_SHELLS", "8"));
  const guide::Clock::time_point began = guide::Clock::now();
  harness::SessionFixture t;
  /// An agent has two shells while it copies one, and its visitor may have two more.
  const guide::Launch joining = with_rc(t.session_server(
      {"--max-shells", std::to_string(3 * shells), "--timeout", "40", "--startup-timeout", "40"}));
  harness::Client& server = t.connect(joining, {.remember = false});
  soak::SharedClient board{server};
  soak::Stage stage{
      .board = board,
      .server = t.background(),
      .joining = joining,
      .programs = words_of(setting("SOAK_PROGRAMS", "bash zsh sh fish far-bash far-zsh far-sh")),
      .folders = {t.work, t.work / "two words", t.home}};
  std::list<soak::Agent> agents;
};

}  // namespace

TEST_CASE_METHOD(Troupe, "Random concurrent use matches the model, and leaves the server as it was") {
  const long operations = std::stol(setting("SOAK_OPERATIONS", "3000"));
  const pid_t pid = stage.server;
  server.call("close_shell", {{"shellId", server.run("true")["shellId"]}});
  const Holdings at_start(t, pid);
  perform(&soak::Agent::play_until, operations / 4);
  const Holdings warm(t, pid);
  perform(&soak::Agent::play_until, operations);
  const Holdings at_end(t, pid);

  report(board.operations(), "operations");
  std::cout << "at the start:    " << at_start << "\nafter a quarter: " << warm
            << "\nat the end:      " << at_end << "\npeak: " << leftovers::kilobytes(pid, "VmHWM")
            << " kB resident\n";

  CHECK(stage.findings.empty());
  CHECK(at_end.descriptors == at_start.descriptors);
  CHECK(at_end.processes == at_start.processes);
  CHECK(at_end.children == at_start.children);
  CHECK(at_end.files == at_start.files);
  // AddressSanitizer holds on to freed memory, and reports leaks itself when the server exits.
  if (SANITIZED == 0) CHECK(at_end.memory_kb <= warm.memory_kb + memory_slack_kb);

  server.process().close_input();
  CHECK(server.process().read_to_end().empty());
  CHECK(server.process().wait() == 0);
  CHECK(t.stop().status == 0);
  harness::require_no_session_left(t);
}

TEST_CASE_METHOD(Troupe, "Timeouts cost no shell and lose no state") {
  const long timeouts = std::stol(setting("SOAK_TIMEOUTS", "300"));
  perform(&soak::Agent::time_out_until, timeouts);
  report(stage.timeouts, "timeouts");
  CHECK(stage.findings.empty());
  CHECK(stage.timeouts >= timeouts);
}
