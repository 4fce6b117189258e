#pragma once

#include "guides/runner/model/conversation.hpp"
#include "guides/runner/scenarios/scenario_run.hpp"

namespace guide {

/// Lets a model work a scenario from its prose and the server's own tools, until it gives its verdict.
[[nodiscard]] Outcome run_with_model(const Scenario& scenario, const RunSettings& run_settings,
                                     const ModelSettings& settings, const Keys& keys);

/// Asks the model whether the outcome's differences from an earlier report matter.
void judge_differences(Outcome& outcome, Seconds timeout, const ModelSettings& settings, const Keys& keys);

}  // namespace guide
