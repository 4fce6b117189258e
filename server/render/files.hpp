#pragma once

#include <optional>
#include <string>

#include "server/render/reply.hpp"
#include "shell_registry/files.hpp"

namespace server {

/// For a file that has been read, written or edited. Its text is the first part of a status line.
Reply describe_file(shell_registry::FileResult result);
/// For a result about a command that copies a file.
std::optional<std::string> copy_note(const shell_registry::FileResult& result);
std::string explain_fault(const shell_registry::file::Fault& fault);

}  // namespace server
