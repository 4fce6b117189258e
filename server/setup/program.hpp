#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace server::setup {

/// Looks in the absolute folders of PATH.
std::optional<std::filesystem::path> find_on_path(const std::string& name);

/// Runs a program without input, for a minute at most. Unless it succeeds, this throws std::runtime_error
/// with the start of what it printed.
void run_quietly(const std::filesystem::path& program, std::vector<std::string> arguments);

}  // namespace server::setup
