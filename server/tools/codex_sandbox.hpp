#pragma once

// Codex sends its sandbox policy with each call to a server that asks for it, and enforces that policy on
// whatever is run through `codex sandbox`.

#include <filesystem>
#include <memory>
#include <optional>

#include "protocol/call.hpp"
#include "shell_registry/config.hpp"

namespace server {

/// The capability with which a server asks for the policy. It is also the policy's key in a call's `_meta`.
inline constexpr const char* codex_sandbox_state = "codex/sandbox-state";

struct CarriedPolicy {
  /// Null for full access. If the policy can't be enforced, this sandbox's launcher throws the reason, so no
  /// shell starts.
  std::shared_ptr<const shell_registry::ClientSandbox> sandbox;
  /// The project that the conversation is about.
  std::optional<std::filesystem::path> folder;
};

/// Nothing if the call carries no policy.
std::optional<CarriedPolicy> codex_policy_of(const mcp::Call& call);

}  // namespace server
