#pragma once

#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "guides/runner/format/collection.hpp"
#include "guides/runner/model/conversation.hpp"
#include "guides/runner/scenarios/console.hpp"
#include "guides/runner/scenarios/scenario_run.hpp"

namespace guide {

inline constexpr int exit_failed = 1, exit_bad_input = 2;

struct Options {
  std::vector<std::filesystem::path> paths;
  Selection selection;
  RunSettings run;
  size_t parallel = 1;
  /// How often a scripted scenario is started again after a transient failure.
  int retries = 0;
  Detail detail = Detail::verdict;

  std::filesystem::path output = "guide-reports";
  std::string branch;
  std::optional<std::filesystem::path> known_failures, compare_with;

  /// Its provider is empty for a scripted run.
  ModelSettings model;
};

/// The options, or the exit code once help or an error has been printed. Throws Mistake.
[[nodiscard]] std::variant<Options, int> parse_options(int argc, char** argv);

}  // namespace guide
