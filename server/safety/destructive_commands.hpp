#pragma once

// The commands that are destructive by their subcommand and options alone.

#include <optional>
#include <string_view>

#include "server/safety/arguments.hpp"

namespace server {

/// What makes a command destructive, in a few words of static text.
using HazardKind = std::optional<std::string_view>;

inline constexpr std::string_view removes_by_force = "recursive or forced removal";
inline constexpr std::string_view discards_changes = "discards uncommitted changes";
inline constexpr std::string_view destroys_contents = "destroys a file's contents";
inline constexpr std::string_view deletes_data = "deletes data or resources";
inline constexpr std::string_view disk_tool = "disk tool";

HazardKind listed_hazard(std::string_view program, const Arguments& arguments);
/// The same for the commands that only Windows has. It takes a `canonical_windows_command`.
HazardKind listed_windows_hazard(std::string_view program, const Arguments& arguments);

}  // namespace server
