#pragma once

// Answers to what a program can ask its terminal. The answer is empty if the sequence is no query, or is one
// that needs no answer: programs follow those with a request for device attributes, and wait only for that.

#include <string>
#include <string_view>

#include "shell_registry/terminal/lazy_screen.hpp"
#include "shell_registry/terminal/modes.hpp"

namespace shell_registry {

std::string answer_csi(const Sequence& query, Size size, const Modes& modes, LazyScreen& screen);
std::string answer_osc(std::string_view query);

}  // namespace shell_registry
