#pragma once

// A person's dealings with a shell. None of them consumes output or news, and looking does not count as use.

#include <cstddef>
#include <optional>
#include <string_view>

#include "shell_registry/person.hpp"
#include "shell_registry/shell/shell.hpp"

namespace shell_registry {

// See the functions of the same names in Registry.
Outcome<Prompt> take_up_prompt(Shell& shell);
bool still_asks(Shell& shell, const Prompt& prompt);
bool answer(Shell& shell, const Prompt& prompt, std::string_view line);
bool stop_for_person(Shell& shell, int command_id);
Scrollback scrollback(const History& history, std::optional<Scrollback::Mark> before, std::size_t max_bytes);

}  // namespace shell_registry
