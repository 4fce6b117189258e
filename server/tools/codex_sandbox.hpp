#pragma once

// Codex sends its sandbox policy with each call to a server that asks for it, and enforces that policy on
// whatever is run through `codex sandbox`.

#include <filesystem>
#include <memory>
#include <optional>

#include "protocol/call.hpp"
#include "shell_registry/config.hpp"

namespace server {

/// The capability that asks for the policy, and the key under which it comes.
inline constexpr const char* codex_sandbox_state = "codex/sandbox-state";

struct CarriedPolicy {
  /// Null for full access. A policy that can't be enforced gets one that starts no shell, and says why.
  std::shared_ptr<const shell_registry::ClientSandbox> sandbox;
  /// The project that the conversation is about.
  std::optional<std::filesystem::path> folder;
};

/// Nothing if the call carries none.
std::optional<CarriedPolicy> codex_policy_of(const mcp::Call& call);

}  // namespace server
