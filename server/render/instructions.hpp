#pragma once

#include <string>
#include <vector>

#include "shell_registry/config.hpp"

namespace server {

/// What the user has set to limit the model.
struct Guards {
  const shell_registry::Config& config;
  /// Which commands need approval, such as "Every command". Empty if none does.
  std::string_view needing_approval;
  const std::vector<std::string>& allow;
  const std::vector<std::string>& deny;
};

/// Sentences for the server's instructions, each after a space, so that the model need not find the limits by
/// trial. Empty if there are none.
std::string limits_text(const Guards& guards);

/// On Windows, sentences that say which shell reads commands, since models write for bash unless they are
/// told. Each comes after a space. Empty on other systems.
std::string language_text(const shell_registry::Config& config);

}  // namespace server
