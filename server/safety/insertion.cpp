// Each value is replaced by a probe: a command that runs in just those places where one of the value's
// characters would have a meaning. So the reader of the deny rules, which knows quotes, here-documents and
// wrappers, gives the answer.

#include "server/safety/insertion.hpp"

#include <algorithm>
#include <string>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "server/safety/program_runs.hpp"

namespace server {
namespace {

constexpr std::string_view probe_name = "insertion-probe-";

bool is_inert(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) {
    return base::is_name_part(byte) || (byte & 0x80) != 0 || base::is_one_of(byte, "-./:=+@%,");
  });
}

/// Whether the text ends with `$` or `$name`, so that a value after it would become part of the variable's
/// name.
bool ends_in_variable(std::string_view text) {
  while (!text.empty() && base::is_name_part(text.back())) text.remove_suffix(1);
  return text.ends_with('$');
}

struct Surroundings {
  bool interactive;
  /// The script has `$'`, within which even single quotes don't protect a backslash.
  bool has_escaping_quotes;
  bool after_variable = false;
};

std::string probe_for(std::string_view value, const std::string& program, Surroundings around) {
  const auto has = [&](std::string_view characters) { return base::has_any(value, characters); };
  // The closing brackets let the probe run even inside an array or `${a:-...}`.
  const std::string unquoted = ';' + program + ";);" + program + ";};" + program + ';';
  std::string probe = is_inert(value) ? "value" : unquoted;
  if (has("$`\\") || (around.interactive && has("!")) || around.after_variable) probe += "$(" + program + ')';
  // fish reads two backslashes as one, even in single quotes.
  const bool escapes =
      has("\\") && (around.has_escaping_quotes || value.find("\\\\") != std::string_view::npos);
  if (has("'") || escapes) probe += '\'' + unquoted + '\'';
  if (has("\"")) probe += '"' + unquoted + '"';
  if (!has("\n")) return probe;
  // A line may end a here-document, and a line break ends a comment.
  while (!value.empty()) {
    if (const std::string_view line = base::trim(base::take_until(value, '\n')); is_inert(line))
      probe.append("\n").append(line);
  }
  return probe + '\n' + program + '\n';
}

}  // namespace

const Insertion* find_active_value(std::string_view script, std::span<const Insertion> insertions,
                                   bool interactive) {
  Surroundings around{interactive, script.find("$'") != std::string_view::npos};
  const Insertion* first_probed = nullptr;
  std::string probed;
  for (const Insertion& insertion : insertions) {
    const std::string_view before(script.begin(), insertion.place.begin());
    around.after_variable = ends_in_variable(before);
    if (first_probed == nullptr && (around.after_variable || !is_inert(insertion.value)))
      first_probed = &insertion;
    const std::string program = std::string(probe_name) + std::to_string(&insertion - insertions.data());
    probed.append(before).append(probe_for(insertion.value, program, around));
    script = {insertion.place.end(), script.end()};
  }
  if (first_probed == nullptr) return nullptr;

  std::size_t first = insertions.size();
  const auto note_probe = [&](const ProgramRun& run) {
    if (run.program.starts_with(probe_name))
      first = std::min(
          first, base::parse_number<std::size_t>(run.program.substr(probe_name.size())).value_or(first));
  };
  try {
    visit_programs(probed.append(script), {.on_run = note_probe});
  } catch (const TooComplex&) {
    return first_probed;
  }
  return first < insertions.size() ? &insertions[first] : nullptr;
}

}  // namespace server
