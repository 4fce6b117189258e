#include "guides/runner/format/known_failures.hpp"

#include <re2/re2.h>

#include "base/strings.hpp"
#include "guides/runner/format/input_files.hpp"

namespace guide {
namespace {

void read_failure_list(const std::filesystem::path& list, const std::vector<const Scenario*>& scenarios,
                       KnownFailures& known) {
  static const RE2 entry(R"((?i)(.+?)(?:\.md)?\s*:\s*(\d+(?:\.\d+)*)(?:#(\d+))?(?:\s+(.*))?)");
  for (const auto& [number, line] : read_entries(list)) {
    std::string guide, id, row, reason;
    if (!RE2::FullMatch(line, entry, &guide, &id, &row, &reason))
      throw Malformed(list, number,
                      "expected GUIDE:ID and a reason, as in 'editors:1.2 vi is not installed'");

    bool guide_is_here = false, found = false;
    for (const Scenario* scenario : scenarios) {
      if (base::lower_case(scenario->guide) != base::lower_case(guide) &&
          base::lower_case(scenario->file.stem().native()) != base::lower_case(guide))
        continue;
      guide_is_here = true;
      if (scenario->id != id || (!row.empty() && row != std::to_string(scenario->row))) continue;
      found = true;
      known[scenario->name()] =
          list.string() + ":" + std::to_string(number) + (reason.empty() ? "" : ": ") + reason;
    }
    if (guide_is_here && !found) throw Malformed(list, number, guide.append(" has no such scenario"));
  }
}

}  // namespace

KnownFailures read_known_failures(const std::vector<Scenario>& scenarios,
                                  const std::optional<std::filesystem::path>& list) {
  std::map<std::filesystem::path, std::vector<const Scenario*>> by_list;
  for (const auto& scenario : scenarios)
    by_list[list.value_or(scenario.file.parent_path() / "known-failures.txt")].push_back(&scenario);

  KnownFailures known;
  for (const auto& [file, covered] : by_list)
    if (list || std::filesystem::exists(file)) read_failure_list(file, covered, known);
  return known;
}

}  // namespace guide
