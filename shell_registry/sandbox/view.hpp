#pragma once

// The file system as an isolated shell sees it, as data. bubblewrap.hpp and covers.hpp bring it about.

#include <compare>
#include <filesystem>
#include <set>
#include <vector>

#include "shell_registry/sandbox/paths.hpp"
#include "shell_registry/sandbox/stand_ins.hpp"

namespace shell_registry {

struct Mount {
  enum class Kind {
    /// These two show the folder `source`.
    read_only,
    writable,
    /// A /dev with the harmless devices, and terminals of its own.
    devices,
    /// A read-only folder that holds only the way to later mounts.
    empty,
    /// A symbolic link with the text `source`.
    link,
  };

  bool operator==(const Mount&) const = default;

  Kind kind;
  std::filesystem::path place;
  std::filesystem::path source;
};

/// A restriction on one file or folder, which also keeps it from being renamed or removed.
struct Cover {
  /// In the order in which they are applied.
  enum class Kind {
    /// A folder on the way to another cover. What is in it stays writable.
    pinned,
    read_only,
    unreadable,
  };

  auto operator<=>(const Cover&) const = default;

  Kind kind;
  /// It need not exist, and has no link before its last name.
  std::filesystem::path place;
  /// If set, an unreadable place shows this file or folder instead.
  std::filesystem::path stand_in;
};

struct View {
  /// Each comes after those that it lies in.
  std::vector<Mount> mounts;
  std::set<Cover> covers;
};

/// All of these paths may lead through links.
struct ViewRequest {
  Paths writable;
  /// Read-only folders. Like the writable ones, each gets a mount, and stays visible wherever it lies.
  Paths needed;
  /// The home stays visible even if it lies in /tmp, but not if it lies in an unreadable folder.
  std::filesystem::path home;
  /// The folder that is shown as /tmp.
  std::filesystem::path tmp;
  Paths credentials;
  /// These files are hidden too, behind copies without their secrets.
  StandIns stand_ins;
  Paths denied;
  Paths protected_files;
};

View plan_view(const ViewRequest& request);

}  // namespace shell_registry
