#pragma once

#include <chrono>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "shell_registry/notes.hpp"
#include "shell_registry/sandbox/denied_paths.hpp"
#include "shell_registry/sandbox/protected_files.hpp"

namespace shell_registry {

/// Keeps track of the files that are hidden and protected in one workspace, for all its isolated shells.
///
/// Linux can't forbid a single name in a writable folder, nor say who has made a file. So a protected file
/// that appears while no command or job runs is taken for the user's, and any other is moved aside.
class WorkspaceWatch {
 public:
  struct Files {
    bool operator==(const Files&) const = default;

    std::set<std::filesystem::path> denied;
    std::set<std::filesystem::path> protected_files;
  };

  /// `writable` has no links.
  WorkspaceWatch(Paths writable, DeniedPaths denied);

  /// This and the next two functions each search the workspace again. This one returns the folders that could
  /// not be searched, which a new shell is to have read-only. Throws std::system_error if there is too much
  /// to search for a denied path.
  Paths before_new_shell();
  void begin_command();
  /// `others_run`: some process runs on in the sandbox, besides the shells.
  void end_command(bool others_run);

  [[nodiscard]] const Files& files() const { return files_; }
  void add_notes(std::vector<Note> notes);
  std::vector<Note> take_notes() { return std::exchange(notes_, {}); }

 private:
  /// Updates the protected files, and returns the folders that could not be searched. `suspect` means that a
  /// command or job may have written since the last review.
  std::set<std::filesystem::path> review_protected(bool suspect);
  std::optional<std::string> review_denied();
  [[nodiscard]] bool may_be_written() const { return commands_ > 0 || others_run_; }
  [[nodiscard]] bool is_newly_made(const std::filesystem::path& folder) const;
  bool is_commands_repository(const std::filesystem::path& git, const std::filesystem::path& tree,
                              bool suspect);
  /// Moves a new protected file aside, unless it is old or git has checked it out. False if it is gone now,
  /// or git is still at work on it.
  bool admit(const std::filesystem::path& file);

  Paths writable_;
  DeniedPaths denied_;
  ProtectedFiles protected_;
  Files files_;
  std::set<std::filesystem::path> git_folders_;
  /// The git folders that commands have made, and the work trees that they have made along with them.
  std::set<std::filesystem::path> commands_folders_;
  int commands_ = 0;
  bool others_run_ = false;
  /// The last time at which no command or job was running, by the clock that files get their times from.
  std::chrono::nanoseconds quiet_at_{};
  bool has_told_of_cut_ = false;
  std::vector<Note> notes_;
};

}  // namespace shell_registry
