#pragma once

#include <string>

#include "guides/runner/scenarios/outcome.hpp"

namespace guide {

/// How much is shown of each scenario.
enum class Detail { verdict, calls, everything };

/// Progress for a terminal: each scenario in one piece, counted as it finishes.
class Console {
 public:
  Console(size_t total, Detail detail) : total_(total), detail_(detail) {}
  [[nodiscard]] std::string render(const Outcome& outcome);

 private:
  size_t total_, done_ = 0;
  Detail detail_;
};

}  // namespace guide
