#pragma once

// The server's options, as an entry gives them.

#include <optional>
#include <string>

#include "server/setup/value.hpp"

namespace server::setup {

/// The last value of an option, such as "max-wait", in an entry's arguments or else in its variables. That of
/// a flag is empty.
std::optional<std::string> option_in(const Words& args, const Value& variables, const std::string& name);

Words without_option(const Words& args, const std::string& name);

/// `args` followed by `added`. An added option takes the place of an old one of its name, or if it may be
/// repeated, of an old one that also has its value.
Words with_options(const Words& args, const Words& added);

/// The names of the options in these arguments.
Words option_names(const Words& args);

/// The variable that stands for an option.
std::string variable_of_option(const std::string& name);

/// As a person would type them in a shell.
std::string as_typed(const Words& words);

}  // namespace server::setup
