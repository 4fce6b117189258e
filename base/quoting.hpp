#pragma once

// Quoting and escaping, so that users' names, paths and commands are never taken for code or control
// sequences.

#include <string>
#include <string_view>

namespace base {

/// One line in which everything shows: control characters, and those that are invisible or reorder text,
/// become escapes such as \n, \x1b and \u202e.
std::string visible(std::string_view text);
/// Shortened, made visible, and put in double quotes.
std::string in_quotes(std::string_view text);
/// A word that a POSIX shell reads back as `text`.
std::string single_quoted(std::string_view text);
/// The same, but without quotes where none are needed.
std::string shell_word(std::string_view text);
/// A word that a Windows program reads back from its command line as `text`. It is not safe from cmd.exe.
std::string windows_word(std::string_view text);

}  // namespace base
