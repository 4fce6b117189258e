#pragma once

// Undoing what a command has done to protected files. The server has rights that the command lacks, and a job
// may be changing the same folders, so nothing here follows a link.

#include <filesystem>
#include <optional>
#include <string>

#include <sys/types.h>

#include "shell_registry/notes.hpp"
#include "shell_registry/sandbox/paths.hpp"

namespace shell_registry {

/// The files and links below `place`, or `place` itself if it is no folder. Nothing if there are over 1,000,
/// or a folder can't be listed.
std::optional<Paths> files_at(const std::filesystem::path& place);

/// Renames `place` to an unused name in the same folder that no program looks for.
note::MovedAside move_aside(const std::filesystem::path& place);

struct SavedFile {
  bool operator==(const SavedFile&) const = default;

  std::string content;
  mode_t mode;
};

/// Nothing unless it is a regular file of at most a megabyte.
std::optional<SavedFile> save_file(const std::filesystem::path& file);
/// Makes the file anew, with the folders above it. False if something has its name, or it can't be written.
bool put_back(const std::filesystem::path& file, const SavedFile& saved);

}  // namespace shell_registry
