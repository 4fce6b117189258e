#include "shell_registry/output/metered_pattern.hpp"

#include <functional>

namespace shell_registry {
namespace {

/// This must exceed the lines and pieces of the largest screen and window together, or a search would forget
/// its answers before it could finish.
constexpr std::size_t max_remembered_answers = 8192;

}  // namespace

std::optional<bool> MeteredPattern::matches(std::string_view line, std::size_t begin, std::size_t end) {
  const std::size_t question = std::hash<std::string_view>()(line) + 2 * begin + (line.size() - end);
  if (const auto known = answers_.find(question); known != answers_.end()) return known->second;
  if (exhausted()) return std::nullopt;
  if (answers_.size() == max_remembered_answers) answers_.clear();
  spend(line.size() + 1);
  return answers_[question] = pattern_.find(line, begin, end).has_value();
}

}  // namespace shell_registry
