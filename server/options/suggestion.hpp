#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace server {

/// A sentence to append to an error, such as " Did you mean --sandbox?", or nothing if no name is like
/// `mistyped`. Letter case, dashes and underscores don't count, and the start of a name is like that name.
std::string did_you_mean(std::string_view mistyped, const std::vector<std::string>& names);

}  // namespace server
