#pragma once

#include <functional>
#include <optional>
#include <string>

#include "server/setup/format.hpp"

namespace server::setup {

/// What an entry needs besides a command, so that its tools can compete with the client's own shell.
struct Needs {
  struct Timeout {
    /// Empty if an entry can't change how long the client waits for a call.
    std::string field{};
    double units_a_second = 1;
    double default_seconds = 0;
  };

  /// What Codex's `omit_tools_from` must list, so that the model is shown the tools directly.
  Words hiding_places{};
  /// The field that holds the entry's own variables.
  std::string environment = "env";
  /// The field that lists the variables to forward. If it is empty, `environment` gets `"NAME": "$NAME"`.
  std::string forwarding_list{};
  /// The variables that the client's own shell has and a server lacks, given all the file's settings.
  std::function<Words(const Value& settings)> withheld{};
  Timeout timeout{};
  /// Why the server would refuse the client's calls, given all the file's settings and whether it isolates.
  std::function<std::optional<std::string>(const Value& settings, bool isolates)> obstacle{};
};

// Each takes the text of a client's file, and throws what a Format throws.

/// The text with this entry in it, and with all that the entry needs. The user's own values stay.
std::string with_needs_met(const Needs& needs, const Format& format, const std::string& text, Entry entry);

/// What the entry lacks that `with_needs_met` would add, as phrases that follow its name.
Words unmet_needs(const Needs& needs, const Format& format, const std::string& text);

/// A phrase of warning, if the client would give up on a call while the server is still waiting.
std::optional<std::string> timeout_conflict(const Needs& needs, const Format& format,
                                            const std::string& text);

/// A phrase of warning, if the server would refuse the client's calls.
std::optional<std::string> why_calls_fail(const Needs& needs, const Format& format, const std::string& text);

}  // namespace server::setup
