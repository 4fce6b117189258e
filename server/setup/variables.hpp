#pragma once

#include <string>
#include <vector>

namespace server::setup {

/// The variables that ordinary commands need and a client may withhold from a server. None is a token or key.
std::vector<std::string> needed_variables();
/// Those that Gemini CLI withholds, because their names or values look like secrets.
std::vector<std::string> needed_variables_like_secrets();

/// Gemini CLI 0.72 passes a forwarded variable that is unset as an empty one. This unsets those again, since
/// an empty SSL_CERT_FILE hides the system's certificates, and an empty https_proxy overrides HTTPS_PROXY.
void unset_variables_that_gemini_made_up();

}  // namespace server::setup
