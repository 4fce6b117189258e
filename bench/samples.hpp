#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "guides/runner/client/wait.hpp"

namespace bench {

using guide::Seconds;

/// One for each column of the table.
enum Contender : std::size_t { ours, bare, commands, terminalcp, contenders };
template <class T>
using PerContender = std::array<T, contenders>;

struct Samples {
  [[nodiscard]] Seconds percentile(std::size_t percent) const;
  [[nodiscard]] Seconds median() const { return percentile(50); }

  std::vector<Seconds> times;
};

/// Does the thing once, checks what came of it, and returns the time of the part that counts.
using Trial = std::function<Seconds()>;

struct Schedule {
  int rounds;
  /// How many times in a row a trial is made before the next one has its turn.
  int batch = 1;
};

inline constexpr Schedule quick_calls{.rounds = 40, .batch = 25};

/// Gives the trials turns, so that a change in the machine's pace touches all alike. A first round warms
/// them up and is not counted. An empty trial gets no samples.
[[nodiscard]] std::vector<Samples> interleave(const std::vector<Trial>& trials, Schedule schedule);

/// These throw on a mismatch, since the time of a wrong answer means nothing.
void expect_text(std::string_view actual, std::string_view wanted);
void expect_ending(std::string_view actual, std::string_view wanted);

class Stopwatch {
 public:
  [[nodiscard]] Seconds elapsed() const { return guide::Clock::now() - began_; }

 private:
  guide::Clock::time_point began_ = guide::Clock::now();
};

/// The trial that times `ask`, and wants its answer to end with `ending`.
[[nodiscard]] Trial answers(std::function<std::string()> ask, std::string ending);

template <class Stateless>
Trial echo_through(Stateless& server) {
  return answers([&server] { return server.echo(); }, "hi\n");
}

}  // namespace bench
