#pragma once

#include "guides/runner/scenarios/scenario_run.hpp"

namespace guide {

/// Makes a scenario's calls, up to the first that fails a check. A transient failure starts it afresh, at
/// most `retries` times.
[[nodiscard]] Outcome run_scripted(const Scenario& scenario, const RunSettings& settings, int retries = 0);

/// How long to wait before a retry. The time doubles with each earlier one, up to a limit.
[[nodiscard]] Seconds back_off(size_t earlier_retries);

}  // namespace guide
