#include "server/safety/destructive.hpp"

#include "base/strings.hpp"
#include "server/safety/hazards.hpp"
#include "server/safety/simple_commands.hpp"
#include "server/safety/wrappers.hpp"

namespace server {

Hazard find_hazard(std::string_view script) {
  Hazard found;
  const auto on_run = [&](const ProgramRun& run) {
    if (const auto kind = found ? std::nullopt : program_hazard(run)) {
      const std::string_view space = run.arguments.empty() ? "" : " ";
      found = {*kind, std::string(run.program).append(space) + base::join(run.arguments, " ")};
    }
  };
  const auto on_output = [&](std::string_view path) {
    if (const auto kind = found ? std::nullopt : output_hazard(path))
      found = {*kind, ">" + std::string(path)};
  };
  try {
    visit_programs(script, {on_run, on_output});
  } catch (const TooComplex&) {
    if (!found) found = {.kind = "too complex to judge"};
  }
  return found;
}

}  // namespace server
