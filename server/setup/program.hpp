#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace server::setup {

/// Runs a program without input, for a minute at most. Unless it succeeds, this throws std::runtime_error
/// with the start of what it printed.
void run_quietly(const std::filesystem::path& program, std::vector<std::string> arguments);

}  // namespace server::setup
