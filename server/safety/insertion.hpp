#pragma once

#include <span>
#include <string_view>

namespace server {

/// A value that is to take the place of a part of a script.
struct Insertion {
  /// A view into the script.
  std::string_view place;
  std::string_view value;
};

/// The first insertion whose value a shell would not take for plain text, or null. That may be the shell that
/// gets the script, or one that the script starts, as `sh -c` and `ssh` do. An `interactive` shell also
/// expands `!`.
const Insertion* find_active_value(std::string_view script, std::span<const Insertion> insertions,
                                   bool interactive);

}  // namespace server
