#pragma once

#include <string>
#include <string_view>

namespace shell_registry {

/// Makes a command stop where a script would: at `${DIR:?}` or, under `set -u`, at an unset variable. An
/// interactive bash skips only the rest of that statement, and the next may be the `rm` that was guarded.
///
/// So the statements are joined in a `{ ...; }` group, which is skipped as a whole. But bash parses a group
/// before it runs any of it, so a new one starts after whatever may change how later text parses, and before
/// a syntax error. It first checks that the one before has run to its end. Every line keeps its number.
///
/// A command that may set an EXIT trap also notes that it has reached its end, since otherwise the trap is
/// due.
std::string group_statements(std::string_view command);

}  // namespace shell_registry
