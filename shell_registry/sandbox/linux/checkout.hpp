#pragma once

#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "shell_registry/notes.hpp"
#include "shell_registry/sandbox/linux/quarantine.hpp"
#include "shell_registry/sandbox/view.hpp"

namespace shell_registry {

/// Lets git replace the protected files that it tracks, as a switch to another branch must. Their covers are
/// off while such a command runs, and afterwards every change that is not git's is undone.
class Checkout {
 public:
  /// Whether the command's text names git and one of its subcommands that write files. Only then do the
  /// covers come off, because the user may edit those files during any other command, and that must not be
  /// undone.
  static bool is_named_in(std::string_view command);

  /// Saves the protected files under `covers`, so that they can be put back.
  explicit Checkout(const std::set<Cover>& covers);

  /// The places whose covers may come off.
  [[nodiscard]] const Paths& places() const { return places_; }
  [[nodiscard]] std::vector<Note> undo_other_changes() const;

 private:
  struct Before {
    SavedFile file;
    bool was_tracked;
  };

  Paths places_;
  std::map<std::filesystem::path, Before> files_;
};

}  // namespace shell_registry
