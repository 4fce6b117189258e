#include "bench/samples.hpp"

#include <algorithm>

#include "guides/runner/client/client.hpp"

namespace bench {

Seconds Samples::percentile(std::size_t percent) const {
  auto sorted = times;
  std::ranges::sort(sorted);
  return sorted.at(sorted.size() * percent / 100);
}

std::vector<Samples> interleave(const std::vector<Trial>& trials, Schedule schedule) {
  std::vector<Samples> samples(trials.size());
  for (int round = 0; round <= schedule.rounds; ++round) {
    for (std::size_t turn = 0; turn < trials.size(); ++turn) {
      const std::size_t index = (round + turn) % trials.size();
      for (int made = 0; trials[index] && made < schedule.batch; ++made) {
        const Seconds time = trials[index]();
        if (round > 0) samples[index].times.push_back(time);
      }
    }
  }
  return samples;
}

void expect_text(std::string_view actual, std::string_view wanted) {
  if (actual == wanted) return;
  throw std::runtime_error("wanted " + guide::brief(wanted) + ", got " + guide::brief(actual));
}

void expect_ending(std::string_view actual, std::string_view wanted) {
  expect_text(actual.substr(actual.size() - std::min(actual.size(), wanted.size())), wanted);
}

Trial answers(std::function<std::string()> ask, std::string ending) {
  return [ask = std::move(ask), ending = std::move(ending)] {
    const Stopwatch watch;
    const std::string answer = ask();
    const Seconds time = watch.elapsed();
    expect_ending(answer, ending);
    return time;
  };
}

}  // namespace bench
