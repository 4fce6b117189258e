#include "guides/runner/scenarios/schedule.hpp"

#include <atomic>
#include <mutex>
#include <thread>

namespace guide {

std::vector<Outcome> run_all(const std::vector<Scenario>& scenarios, size_t parallel,
                             const std::function<Outcome(const Scenario&)>& run,
                             const std::function<void(const Outcome&)>& finished) {
  std::vector<Outcome> outcomes(scenarios.size());
  std::atomic<size_t> next = 0;
  std::mutex reporting;
  const auto work = [&] {
    for (size_t i = next++; i < scenarios.size(); i = next++) {
      try {
        if (waits_are_aborted()) throw Aborted();
        outcomes[i] = run(scenarios[i]);
        const std::lock_guard lock(reporting);
        if (finished) finished(outcomes[i]);
      } catch (const Aborted& aborted) {
        outcomes[i] = {.scenario = &scenarios[i], .status = Status::failed, .reason = aborted.what()};
      }
    }
  };
  std::vector<std::jthread> workers;
  while (workers.size() < std::min(parallel, scenarios.size())) workers.emplace_back(work);
  workers.clear();
  return outcomes;
}

}  // namespace guide
