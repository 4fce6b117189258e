#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace server::setup {

/// Runs a client's own command, which rewrites `file`, without input and for a minute at most. Unless it
/// succeeds, this throws std::runtime_error with the start of what it printed.
void run_client_program(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                        const std::filesystem::path& file);

}  // namespace server::setup
