#pragma once

// Reading a command's words as programs usually do.

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "base/strings.hpp"

namespace server {

using base::among;
using Words = std::span<const std::string>;

/// Whether any of `words` is in a space-separated list.
bool has_word(Words words, std::string_view list);
bool has_prefix(Words words, std::string_view prefix);
/// Empty if there is none.
std::string_view first_word(Words words);
Words without_first(Words words, std::size_t count = 1);

/// Without its folder.
std::string_view program_name(std::string_view word);

/// Whether an option before "--" is one of `letters`, alone or in a cluster, or one of the long `names`,
/// which may be shortened or have a value. In a cluster, what follows one of `valued_letters` is its value.
bool has_option(Words arguments, std::string_view letters, std::initializer_list<std::string_view> names = {},
                std::string_view valued_letters = {});
/// From the first word that is no option. `valued_options` lists those whose value may be the next word.
Words without_options(Words arguments, std::string_view valued_options);
/// From the subcommand on, as "push" in `git -C src push`. All of them for a program not known to have any.
Words from_subcommand(std::string_view program, Words arguments);

}  // namespace server
