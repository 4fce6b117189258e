#pragma once

// What a program can ask its terminal. An empty answer means that it was no query, or one that programs
// follow with a request for device attributes so as not to wait for it.

#include <string>
#include <string_view>

#include "shell_registry/terminal/lazy_screen.hpp"
#include "shell_registry/terminal/modes.hpp"

namespace shell_registry {

std::string answer_csi(const Sequence& query, Size size, const Modes& modes, LazyScreen& screen);
std::string answer_osc(std::string_view query);

}  // namespace shell_registry
