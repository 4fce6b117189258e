#pragma once

#include <string>
#include <string_view>

namespace base {

/// The value of the field `name` in the file `status` of `folder`, which is a process's or a thread's under
/// /proc. Empty if the process has gone.
std::string status_field(const std::string& folder, std::string_view name);

}  // namespace base
