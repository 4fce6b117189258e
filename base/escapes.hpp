#pragma once

#include <string>
#include <string_view>

namespace base {

/// Takes one backslash escape off the front of `text`, and adds what it means inside a shell's `$'...'` to
/// `value`. `text` starts just after the backslash. One that means nothing stays as it is written.
void take_escape(std::string_view& text, std::string& value);

/// Undoes the escapes of a URI. A % that starts none stands for itself: some clients encode nothing.
std::string percent_decoded(std::string_view text);

}  // namespace base
