#pragma once

// Windows' counterpart of the modes 0600 and 0700.

#include <filesystem>

#include <windows.h>

namespace base {

/// For making a file, folder or pipe that this user owns and nobody else may open. It inherits no rights from
/// its parent, and what is made inside it is private too. Lasts as long as the process. Throws
/// std::system_error.
SECURITY_ATTRIBUTES* own_only();

/// Whether this user owns the file, or the link if it is one. What an elevated process makes belongs to the
/// Administrators, so such a process counts that as its own.
bool is_own(const std::filesystem::path& path);

/// Whether it also grants nothing to others, apart from the system and the Administrators, who like root
/// could help themselves anyway.
bool is_own_only(const std::filesystem::path& path);

}  // namespace base
