#pragma once

// The registry's facts in words. What to call next is in advice.hpp.

#include <string>
#include <vector>

#include "shell_registry/results.hpp"

namespace server {

using Notes = std::vector<std::string>;

/// The words for each note, and for output that is lost.
Notes notes_for(const shell_registry::CommandResult& result);
Notes notes_for(const shell_registry::ShellInfo& shell);
Notes notes_for(const std::vector<shell_registry::Announcement>& announcements);

std::string launcher_question(const shell_registry::ShellInfo& shell);
std::string lasting_jobs_note(const std::vector<std::string>& processes);
std::string loss_note(const shell_registry::Excerpt::Loss& loss);

}  // namespace server
