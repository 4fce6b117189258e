#pragma once

#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace server::setup {

inline constexpr std::chrono::seconds program_time_limit(60);
inline constexpr std::size_t max_shown_program_bytes = 2000;

/// Whether arguments would reach this program as they are.
bool can_run_client_program(const std::filesystem::path& program);

/// Runs a client's own command, which rewrites `file`, without input and for a minute at most. Unless it
/// succeeds, this throws std::runtime_error with the start of what it printed.
void run_client_program(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                        const std::filesystem::path& file);

/// The error that `run_client_program` throws.
std::runtime_error program_failure(const std::filesystem::path& program, bool has_ended,
                                   std::string_view printed);

}  // namespace server::setup
