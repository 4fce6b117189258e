#pragma once

#include <vector>

#include "shell_registry/terminal/highlight.hpp"
#include "shell_registry/terminal/picture.hpp"

namespace shell_registry {

/// Text on a background, or in inverse video, that is one row high and that little else on the screen has.
std::vector<Highlight> find_bars(const Picture& picture);
/// In the lowest list that has one: the only entry in another colour or weight, or the only underlined choice
/// on a row. Nothing if a pointer in the text already shows it.
std::vector<Highlight> find_odd_entry(const Picture& picture);

}  // namespace shell_registry
