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

/// The names of the options in these arguments.
Words option_names(const Words& args);

/// The variable that stands for an option.
std::string variable_of_option(const std::string& name);

/// As a person would type them in a shell.
std::string as_typed(const Words& words);

}  // namespace server::setup
