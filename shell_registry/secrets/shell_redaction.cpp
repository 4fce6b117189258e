#include "shell_registry/secrets/shell_redaction.hpp"

#include <algorithm>
#include <utility>

#include "shell_registry/secrets/variables.hpp"

namespace shell_registry {

ShellRedaction::ShellRedaction(std::shared_ptr<Secrets> secrets, const ShellSpec& spec)
    : secrets_(std::move(secrets)), terminal_(*secrets_), pipe_(*secrets_) {
  const auto learn_all = [this](const Variables& variables) {
    for (const auto& [name, value] : variables) secrets_->learn(name, value);
  };
  learn_all(spec.inherited);
  learn_all(spec.variables);
  if (spec.via) learn_all(spec.via->variables);
}

void ShellRedaction::learn(const Dialect& dialect, const SavedState& saved) {
  if (!saved.state || saved.state->variables == learnt_) return;
  learnt_ = saved.state->variables;
  for (const auto& [name, statement] : dialect.declarations(*learnt_)) {
    if (names_secret(name)) secrets_->learn(name, declared_value(name, statement));
  }
}

std::string ShellRedaction::redact(std::string_view text) {
  secrets_->learn_assignments(text);
  return redacted(*secrets_, text);
}

Time ShellRedaction::due() const {
  return std::min(terminal_.due(), pipe_.due());
}

ShellRedaction::Released ShellRedaction::release(Time now, const std::optional<InputWait>& wait) {
  // A wait that is uncertain may be ssh between two packets, in the middle of a secret.
  const Duration hold = !wait ? Duration() : wait->certain ? hold::longest : hold::a_while;
  return {terminal_.release(now, hold), pipe_.release(now)};
}

}  // namespace shell_registry
