#pragma once

#include <filesystem>
#include <functional>

namespace server::setup {

/// Prepares `path` for a background job's output. The result tells whether a process has it open for writing,
/// as the job does for as long as it lives. A process id would also be found while the job is a zombie.
/// Throws std::system_error.
std::function<bool()> make_job_probe(const std::filesystem::path& path);

}  // namespace server::setup
