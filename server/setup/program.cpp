#include "server/setup/program.hpp"

#include "base/strings.hpp"

namespace server::setup {

std::runtime_error program_failure(const std::filesystem::path& program, bool has_ended,
                                   std::string_view printed) {
  printed = base::trim(printed);
  return std::runtime_error(
      program.string() +
      (has_ended ? " failed" : " took over " + base::seconds_text(program_time_limit) + " seconds") +
      (printed.empty() ? "" : ": " + std::string(printed)));
}

}  // namespace server::setup
