#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "base/posix/descriptor.hpp"
#include "shell_registry/sandbox/paths.hpp"

namespace shell_registry {

/// Which Unix sockets a confined shell may connect to.
struct SocketRules {
  /// The socket file that an absolute path stands for, if the shell may connect to it. Otherwise `errno` says
  /// why not.
  [[nodiscard]] base::Descriptor open(const std::filesystem::path& path) const;

  /// Sockets, or folders of them, as the server sees them. An isolated shell reaches them by these names even
  /// where its view has something else, as in /tmp.
  Paths allowed;
  /// The folders in which commands can make links.
  Paths writable;

  // The shell's root directory.
  base::Descriptor root;
  /// The ids of the mounts on which only isolated shells make files.
  std::vector<std::uint64_t> own_mounts;
  /// Whether the shells have a network of their own. Abstract sockets belong to a network, so all of them are
  /// then the shells' own and may be reached.
  bool own_network = false;
};

}  // namespace shell_registry
