#pragma once

#include <string>

namespace base {

/// `*` matches any text and `?` any byte. Except on Windows, brackets and backslashes work as in a shell.
bool matches_glob(const std::string& pattern, const std::string& text);

}  // namespace base
