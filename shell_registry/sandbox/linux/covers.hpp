#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "base/linux/file_identity.hpp"
#include "shell_registry/sandbox/linux/bubblewrap.hpp"
#include "shell_registry/sandbox/view.hpp"

namespace shell_registry {

/// Mounts covers in a shell's namespace. bubblewrap can't: it does not mount on a symbolic link, or in a
/// namespace that is already in use.
class Covers {
 public:
  /// Both namespaces must outlive this. Throws std::system_error.
  Covers(const SharedNamespaces& shared, const MountNamespace& mounts, const std::set<Cover>& covers);

  /// Covers what has appeared since, or has lost its cover: Linux drops a mount when a program outside
  /// replaces the file under it, as `git config` and most editors do. Throws std::system_error.
  void renew();

 private:
  struct Entry {
    Cover cover;
    /// What the shell found there once it was covered.
    std::optional<base::FileIdentity> seen;
  };

  [[nodiscard]] std::optional<base::FileIdentity> look_at(const Cover& cover) const;
  void mount(const std::vector<Entry*>& entries);

  const SharedNamespaces& shared_;
  const MountNamespace& mounts_;
  std::vector<Entry> entries_;
  std::uint64_t pins_made_ = 0;
};

}  // namespace shell_registry
