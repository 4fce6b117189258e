#pragma once

// The stock hints about what to call next.

#include <optional>
#include <string>

#include "server/render/notes.hpp"
#include "shell_registry/results.hpp"

namespace server {

/// The hints that fit the command's status. A hint has the same words each time, so that a repeat can be
/// recognised.
Notes advice_for(const shell_registry::CommandResult& result, bool has_dialog);
/// How to have a hidden prompt answered without seeing the answer.
std::string password_advice(const std::string& shell_id, bool has_dialog);
inline constexpr const char* password_advice_on_windows =
    "On Windows the user can't type into this shell unseen. Don't ask for a password in the chat: stop the "
    "command, and ask the user to run it in their own terminal.";
/// What a person runs in a terminal to see that shell. Not for Windows.
std::string attach_command(const std::string& shell_id);

/// How to get the rest, if the output was cut.
std::optional<std::string> paging_advice(const shell_registry::CommandResult& result);

[[nodiscard]] bool may_be_working(const shell_registry::CommandResult& result);

}  // namespace server
