// `setup --replace` refuses on Windows. It must not switch a guard off, and knows where clients keep their
// administrators' rules only on Linux and macOS.

#include "server/setup/replace/replacement.hpp"

namespace server::setup {

std::shared_ptr<const Replacement> replacement_in_claude_code(const std::filesystem::path& /*folder*/) {
  return nullptr;
}

std::shared_ptr<const Replacement> replacement_in_codex(const Place& /*config*/) {
  return nullptr;
}

std::shared_ptr<const Replacement> replacement_in_gemini(const std::filesystem::path& /*folder*/) {
  return nullptr;
}

std::shared_ptr<const Replacement> replacement_in_opencode(
    const std::vector<std::filesystem::path>& /*files*/) {
  return nullptr;
}

}  // namespace server::setup
