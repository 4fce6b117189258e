#pragma once

#include <optional>
#include <string>

namespace base {

/// The path of this program's file, if the system says.
std::optional<std::string> own_executable();

int own_process_id();

/// Keeps a failed write from ending this process, so that it can be handled where it happens.
void survive_failed_writes();

}  // namespace base
