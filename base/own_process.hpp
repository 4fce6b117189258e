#pragma once

#include <optional>
#include <string>

namespace base {

/// The path of this program's file, if the system says.
std::optional<std::string> own_executable();

int own_process_id();

}  // namespace base
