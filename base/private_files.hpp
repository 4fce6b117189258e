#pragma once

#include <filesystem>
#include <string_view>

namespace base {

/// $TMPDIR, or /tmp. On Windows, %TMP% or %TEMP%. It need not exist.
std::filesystem::path temporary_folder();

/// Whether something is there that is no folder of this user's alone.
bool is_foreign(const std::filesystem::path& path);

/// Makes a folder that only this user can enter, or checks that an existing one is such.
/// Throws std::system_error for a link, or a folder that someone else owns or could have written in.
void ensure_private_folder(const std::filesystem::path& path);

/// Replaces the text of a file that only this user can read. Throws std::system_error.
void write_private_file(const std::filesystem::path& path, std::string_view text);

/// Removes a file or a whole tree, read-only folders too, unless someone else owns it. Follows no link.
void remove_own(const std::filesystem::path& path) noexcept;

}  // namespace base
