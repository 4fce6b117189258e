#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/linux/file_identity.hpp"
#include "shell_registry/sandbox/linux/bubblewrap.hpp"
#include "shell_registry/sandbox/view.hpp"

namespace shell_registry {

/// Mounts covers in a shell's namespace. bubblewrap can't: it does not mount on a symbolic link, or in a
/// namespace that is already in use. Failures throw std::system_error.
class Covers {
 public:
  /// Both namespaces must outlive this.
  Covers(const SharedNamespaces& shared, const MountNamespace& mounts) : shared_(shared), mounts_(mounts) {}

  /// Sets which covers there should be, and unmounts the pins and read-only covers that are no longer among
  /// them. New ones are mounted by `renew`.
  void want(const std::set<Cover>& covers);
  /// Covers what is new, or has lost its cover: Linux drops a mount when a program outside replaces the file
  /// under it, as `git config` and most editors do.
  void renew();

 private:
  struct Mounted {
    /// The file that the shell saw at the place just after it was covered.
    std::optional<base::FileIdentity> seen;
    /// For a pin, the path of the mount that holds it (see `pin_folder`).
    std::string spare;
    /// Nothing else was mounted at the place before this cover, so unmounting there removes only the cover.
    bool is_only_mount = false;
  };

  [[nodiscard]] std::optional<base::FileIdentity> look_at(const Cover& cover) const;

  const SharedNamespaces& shared_;
  const MountNamespace& mounts_;
  std::map<Cover, Mounted> covers_;
  std::uint64_t pins_made_ = 0;
};

}  // namespace shell_registry
