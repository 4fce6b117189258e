#include "shell_registry/dialects/dialect.hpp"

#include <array>

namespace shell_registry {

const Dialect& bash_dialect();
const Dialect& zsh_dialect();
const Dialect& sh_dialect();
const Dialect& fish_dialect();
const Dialect& pwsh_dialect();
const Dialect& windows_pwsh_dialect();
const Dialect& windows_powershell_dialect();
const Dialect& cmd_dialect();

const Dialect* dialect_named(std::string_view file, Dialects dialects) {
  const std::string_view stem = file.substr(0, file.find_first_of("-.0123456789"));
  for (const Dialect* dialect : dialects) {
    for (const std::string_view program : dialect->programs()) {
      if (stem == program) return dialect;
    }
  }
  return nullptr;
}

Dialects posix_dialects() {
  static const std::array dialects{&bash_dialect(), &zsh_dialect(), &sh_dialect(), &fish_dialect(),
                                   &pwsh_dialect()};
  return dialects;
}

Dialects windows_dialects() {
  static const std::array dialects{&windows_pwsh_dialect(), &windows_powershell_dialect(), &cmd_dialect()};
  return dialects;
}

}  // namespace shell_registry
