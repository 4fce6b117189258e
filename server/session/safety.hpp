#pragma once

// A session's shells are open to all its clients, so they must all have asked for the same guards.

#include <cstddef>
#include <optional>
#include <set>
#include <string>

#include "server/options.hpp"

namespace server::session {

/// Each as it would be typed, such as `--deny 'git push'`. As text, they can be compared with those of a
/// version that has more of them.
using SafetyOptions = std::set<std::string>;

SafetyOptions safety_options(const Options& options);

/// What only one side has, as a sentence. Nothing if they are the same.
std::optional<std::string> describe_difference(const SafetyOptions& session, const SafetyOptions& server);

/// How many of the sandbox's writable folders came from --allow-write. The rest are those of --workspace,
/// which each client chooses for itself.
std::size_t count_allow_write(const Options& options);

}  // namespace server::session
