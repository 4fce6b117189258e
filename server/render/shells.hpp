#pragma once

// How shells are described, in results and in errors.

#include <string>
#include <vector>

#include "server/render/reply.hpp"
#include "shell_registry/results.hpp"

namespace server {

std::string shell_schema();
Reply describe_new_shell(const shell_registry::ShellInfo& shell);

/// Each shell on a line of its own after a heading, or " none".
std::string shell_lines(const std::vector<shell_registry::ShellInfo>& shells);
/// The schema's `properties` for what `add_shells` adds.
std::string shells_properties();
/// Adds `shells` and `maxShells` to both forms of a result.
void add_shells(Reply& reply, const std::vector<shell_registry::ShellInfo>& shells, int max_shells);

}  // namespace server
