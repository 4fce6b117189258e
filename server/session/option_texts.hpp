#pragma once

// Comparing the options of a session with those of a server that joins it.

#include <cstddef>
#include <optional>
#include <set>
#include <string>

#include "server/options.hpp"

namespace server::session {

/// Each as it would be typed, such as `--deny 'git push'`. As text, they can be compared with those of a
/// version that has more of them.
using OptionTexts = std::set<std::string>;

/// A session's shells are open to all its clients, so they must all have asked for the same guards.
OptionTexts safety_options(const Options& options);
/// What only one side has, as a sentence. Nothing if they are the same.
std::optional<std::string> describe_difference(const OptionTexts& session, const OptionTexts& server);

/// The other options that a session has only one of. Those of the server that has started it stay in force.
OptionTexts shared_options(const Options& options);
/// The end of a sentence about the session, if the server has asked for something else.
std::optional<std::string> describe_overruled(const OptionTexts& session, const OptionTexts& server);

/// How many of the sandbox's writable folders came from --allow-write. The rest are those of --workspace,
/// which each client chooses for itself.
std::size_t count_allow_write(const Options& options);

}  // namespace server::session
