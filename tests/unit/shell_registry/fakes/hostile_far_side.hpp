#pragma once

#include <string_view>

namespace shell_registry::testing {

/// Has a launcher print `script`, as a far side that knows the nonces might, while a client goes on calling.
/// Throws std::logic_error if that reaches a local shell, or leaves a call unanswered. In the script:
///
///   \1  opens a mark of the link      \3  is the latest step's number      \5  is a proper start-up
///   \2  opens a mark of the driver    \4  and the next byte make a call, or let time pass
///
/// Returns how many commands completed.
int play_hostile_far_side(std::string_view script);

}  // namespace shell_registry::testing
