// Set SOAK_SEED, SOAK_OPERATIONS, SOAK_SHELLS or SOAK_PROGRAMS for another run than the short one.

#include <cstdlib>
#include <iostream>
#include <iterator>
#include <list>
#include <sstream>

#include "tests/soak/agent.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/fixture.hpp"
#include "tests/support/harness/leftovers.hpp"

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

}  // namespace

TEST_CASE("Random concurrent use matches the model, and leaves the server as it was") {
  const long seed = std::stol(setting("SOAK_SEED", "1"));
  const long operations = std::stol(setting("SOAK_OPERATIONS", "3000"));
  const long shells = std::stol(setting("SOAK_SHELLS", "8"));
  CAPTURE(seed, operations, shells);

  harness::Fixture t;
  auto& server =
      t.start({"--max-shells", std::to_string(shells), "--timeout", "40", "--startup-timeout", "40"},
              {.remember = false});
  const pid_t pid = server.process().pid();
  server.call("close_shell", {{"shellId", server.run("true")["shellId"]}});
  const Holdings at_start(t, pid);

  std::filesystem::create_directory(t.work / "two words");
  soak::SharedClient board(server);
  soak::Stage stage{.board = board,
                    .programs = words_of(setting("SOAK_PROGRAMS", "bash zsh sh")),
                    .folders = {t.work, t.work / "two words", t.home}};
  std::list<soak::Agent> agents;
  for (long index = 0; index < shells; ++index) {
    std::seed_seq own{seed, index};
    agents.emplace_back(stage, own);
  }
  const auto play_until = [&](long count) {
    std::vector<std::function<void()>> callers;
    for (soak::Agent& agent : agents) callers.emplace_back([&agent, count] { agent.play_until(count); });
    board.run(callers);
    return Holdings(t, pid);
  };

  const auto began = guide::Clock::now();
  const Holdings warm = play_until(operations / 4);
  const Holdings at_end = play_until(operations);

  std::cout << board.operations() << " operations on " << shells << " shells in "
            << guide::Seconds(guide::Clock::now() - began).count() << " s, seed " << seed << "\nepisodes:";
  for (const auto& [name, count] : stage.played) std::cout << " " << name << " " << count << ";";
  std::cout << "\nat the start:    " << at_start << "\nafter a quarter: " << warm
            << "\nat the end:      " << at_end << "\npeak: " << leftovers::kilobytes(pid, "VmHWM")
            << " kB resident\n";
  for (const std::string& finding : stage.findings) std::cout << "\n" << finding << "\n";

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
}
