#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace shell_registry {

using Variables = std::map<std::string, std::string, std::less<>>;

/// This process's environment, with a UTF-8 locale if it names none, and without a history file.
Variables inherited_variables();

/// What every shell gets, whatever its start-up files say.
Variables fixed_variables();

/// `current`, with the entries of `inherited` that it has lost. Those that came before all that it kept go
/// in front of them again, so that a virtualenv still wins over /usr/bin.
std::string merge_path(std::string_view current, std::string_view inherited);

/// A name is looked up in PATH; a path is checked.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// $SHELL if it is bash or zsh, else bash, else sh.
std::string default_shell();

}  // namespace shell_registry
