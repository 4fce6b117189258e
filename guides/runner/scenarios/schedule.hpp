#pragma once

#include <functional>
#include <vector>

#include "guides/runner/scenarios/outcome.hpp"

namespace guide {

/// Runs up to `parallel` scenarios at once, and returns their outcomes in the order given. `finished` sees
/// each as it comes, one at a time. After `abort_waits`, those that remain fail as interrupted.
[[nodiscard]] std::vector<Outcome> run_all(const std::vector<Scenario>& scenarios, size_t parallel,
                                           const std::function<Outcome(const Scenario&)>& run,
                                           const std::function<void(const Outcome&)>& finished = {});

}  // namespace guide
