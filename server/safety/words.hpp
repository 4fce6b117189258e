#pragma once

// Small questions about a command's words.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/strings.hpp"

namespace server {

using base::among;
using Words = std::span<const std::string>;

inline constexpr std::string_view glob_characters = "*?[";

/// Whether any of `words` is in a space-separated list.
bool has_word(Words words, std::string_view list);
bool has_prefix(Words words, std::string_view prefix);
/// The first word, or an empty text if there are none.
std::string_view first_word(Words words);
Words without_first(Words words, std::size_t count = 1);
/// From the first word that does not start with a dash.
Words without_options(Words words);

/// The parts that the separators end. An empty text has one part.
std::vector<std::string_view> split(std::string_view text, char separator);
/// The parts between spaces that are not empty.
std::vector<std::string_view> split_words(std::string_view text);

/// Whether the word would be a glob if it stood outside quotes.
bool is_glob(std::string_view word);

/// The program's name without its folder.
std::string_view program_name(std::string_view word);

}  // namespace server
