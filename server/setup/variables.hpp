#pragma once

#include <cstdlib>
#include <string>
#include <vector>

namespace server::setup {

/// The variables that ordinary commands need and a client may withhold from a server. None is a token or key.
std::vector<std::string> needed_variables();
/// Those that Gemini CLI withholds, because their names or values look like secrets.
std::vector<std::string> needed_variables_like_secrets();

/// Unsets each of `needed_variables_like_secrets` that is empty.
void unset_empty_variables();

/// Gemini CLI 0.72 passes a forwarded variable that is unset as an empty one. An empty SSL_CERT_FILE hides
/// the system's certificates, and an empty https_proxy overrides HTTPS_PROXY. This is inline so that a server
/// which another client starts loads none of `setup`'s code into memory.
inline void unset_variables_that_gemini_made_up() {
  if (std::getenv("GEMINI_CLI") != nullptr) unset_empty_variables();
}

}  // namespace server::setup
