#include "shell_registry/dialects/state_format.hpp"

#include "base/strings.hpp"

namespace shell_registry {

Declarations StateFormat::declarations(std::string_view variables) const {
  Declarations found;
  while (!variables.empty()) {
    std::string_view line = base::take_until(variables, '\n');
    const std::string_view name = base::take_until(line, ' ');
    found[name] = line;
  }
  return found;
}

}  // namespace shell_registry
