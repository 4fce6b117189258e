#include "shell_registry/dialects/dialect.hpp"

#include <array>

namespace shell_registry {

const Dialect& bash_dialect();
const Dialect& zsh_dialect();
const Dialect& sh_dialect();
const Dialect& fish_dialect();
const Dialect& pwsh_dialect();

const Dialect* dialect_named(std::string_view file) {
  const std::string_view stem = file.substr(0, file.find_first_of("-.0123456789"));
  for (const Dialect* dialect : all_dialects()) {
    for (const std::string_view program : dialect->programs()) {
      if (stem == program) return dialect;
    }
  }
  return nullptr;
}

std::span<const Dialect* const> all_dialects() {
  static const std::array dialects{&bash_dialect(), &zsh_dialect(), &sh_dialect(), &fish_dialect(),
                                   &pwsh_dialect()};
  return dialects;
}

}  // namespace shell_registry
