#include "server/options/duration.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/ascii.hpp"
#include "base/strings.hpp"

namespace server {
namespace {

struct TimeUnit {
  std::string_view spellings;
  double seconds;
};

constexpr std::array time_units{
    TimeUnit{"ms msec millisecond milliseconds", 0.001},
    TimeUnit{"s sec secs second seconds", 1},
    TimeUnit{"m min mins minute minutes", 60},
    TimeUnit{"h hr hrs hour hours", 3600},
    TimeUnit{"d day days", 24 * 3600},
};

/// Takes the leading letters off `text`, or else all that comes before its first letter.
std::string_view take_run(std::string_view& text, bool letters) {
  const auto ends_run = [letters](char byte) { return base::is_letter(byte) != letters; };
  const auto run = text.substr(0, std::ranges::find_if(text, ends_run) - text.begin());
  text.remove_prefix(run.size());
  return run;
}

}  // namespace

std::optional<double> parse_seconds(std::string_view text) {
  if (const auto bare = base::parse_number<double>(text)) return bare;
  text = base::trim(text);
  double total = 0;
  do {
    const auto amount = base::parse_number<double>(take_run(text, false));
    const std::string name = base::lower_case(take_run(text, true));
    const auto* unit = std::ranges::find_if(
        time_units, [&](const TimeUnit& known) { return base::among(name, known.spellings); });
    if (!amount || *amount < 0 || unit == time_units.end()) return std::nullopt;
    total += *amount * unit->seconds;
  } while (!text.empty());
  return total;
}

}  // namespace server
