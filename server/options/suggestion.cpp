#include "server/options/suggestion.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <utility>

#include "base/ascii.hpp"
#include "base/strings.hpp"

namespace server {
namespace {

std::string letters_and_digits_of(std::string_view word) {
  std::string kept = base::lower_case(word);
  std::erase_if(kept, [](char byte) { return !base::is_letter_or_digit(byte); });
  return kept;
}

/// How many letters must be added, dropped, changed or swapped with a neighbour to turn one word into the
/// other.
std::size_t edit_distance(std::string_view one, std::string_view other) {
  std::vector<std::size_t> row(other.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= one.size(); ++i) {
    const auto two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= other.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (one[i - 1] == other[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && one[i - 1] == other[j - 2] && one[i - 2] == other[j - 1])
        row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

/// The lower, the likelier it is that `name` was meant. Nothing if the two are not alike.
std::optional<std::size_t> unlikeness(std::string_view typed, std::string_view name) {
  constexpr std::size_t most_slips = 2;
  constexpr std::size_t shortest_start = 3;
  if (typed.size() > name.size() + most_slips) return std::nullopt;
  const std::size_t slips = edit_distance(typed, name);
  if (slips <= std::min(most_slips, name.size() / 3)) return slips;
  if (typed.size() >= shortest_start && name.starts_with(typed)) return most_slips;
  return std::nullopt;
}

}  // namespace

std::string did_you_mean(std::string_view mistyped, const std::vector<std::string>& names) {
  const std::string typed = letters_and_digits_of(mistyped);
  std::map<std::size_t, std::vector<std::string>> ranked;
  for (const std::string& name : names) {
    if (const auto rank = unlikeness(typed, letters_and_digits_of(name))) ranked[*rank].push_back(name);
  }
  return ranked.empty() ? "" : " Did you mean " + base::join(ranked.begin()->second, " or ") + "?";
}

}  // namespace server
