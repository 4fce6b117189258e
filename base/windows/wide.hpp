#pragma once

// Between our UTF-8 and the system's UTF-16. What is not valid becomes U+FFFD.

#include <string>
#include <string_view>

namespace base {

std::wstring wide(std::string_view text);
std::string narrow(std::wstring_view text);

/// Negative, zero or positive, in the order that the system has for the names of variables and files.
int compare_ignoring_case(std::wstring_view one, std::wstring_view other);

}  // namespace base
