#pragma once

#include <string>

#include "guides/runner/scenarios/outcome.hpp"

namespace guide {

/// Every call, result, check and time, for a person.
[[nodiscard]] std::string markdown_report(const Run& run);
/// PASS or FAIL for the run and for each scenario, with the calls that a later run is compared with.
[[nodiscard]] std::string json_report(const Run& run);
[[nodiscard]] std::string junit_report(const Run& run);

/// A scenario's entry in the JSON report.
[[nodiscard]] Json report_entry(const Outcome& outcome);

}  // namespace guide
