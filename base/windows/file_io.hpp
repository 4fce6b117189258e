#pragma once

// Reading and writing at an offset, as pread and pwrite do.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include <windows.h>

namespace base {

/// How many bytes there were. Nothing after an error, which GetLastError has.
std::optional<std::size_t> read_at(HANDLE file, std::uint64_t offset, std::span<char> into) noexcept;
/// All of the bytes. False after an error, which GetLastError has.
bool write_at(HANDLE file, std::uint64_t offset, std::string_view bytes) noexcept;
bool set_length(HANDLE file, std::uint64_t length) noexcept;
/// Nothing unless it is a regular file, so neither a folder, a link, a pipe nor a device.
std::optional<std::uint64_t> regular_length(HANDLE file) noexcept;

}  // namespace base
