#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/posix/descriptor.hpp"
#include "shell_registry/sandbox/bubblewrap.hpp"
#include "shell_registry/sandbox/covers.hpp"
#include "shell_registry/sandbox/landlock.hpp"
#include "shell_registry/sandbox/syscall_filter.hpp"
#include "shell_registry/sandbox/view.hpp"

namespace shell_registry {

/// What confines one isolated shell. There is no PID namespace: the shell is our child, leads its session,
/// and has the same pids inside and out. Landlock keeps it from signalling or tracing other processes.
class IsolatedSandbox {
 public:
  /// `writable` has the folders as they are outside, and `private_folders` those in the view in which only
  /// isolated shells make files. `shared` must outlive this. Throws std::system_error.
  IsolatedSandbox(const SharedNamespaces& shared, const View& view, const Paths& writable,
                  Paths private_folders, bool own_network);
  IsolatedSandbox(const IsolatedSandbox&) = delete;

  [[nodiscard]] const std::shared_ptr<const MountNamespace>& mounts() const { return mounts_; }
  /// A path by which this process reaches the shell's root directory.
  [[nodiscard]] std::string root_path() const;

  /// Confines the calling process and all it starts, for good. Call it once, between fork and exec.
  [[nodiscard]] bool enter() const;
  /// Call this in the parent, after its child `shell` has entered. Throws std::system_error.
  void supervise(int shell);
  /// Renews the covers before the shell is given a step. If that fails, it kills the shell and returns false.
  [[nodiscard]] bool keep_covered();

 private:
  const SharedNamespaces& shared_;
  std::shared_ptr<const MountNamespace> mounts_;
  Covers covers_;
  std::optional<WriteRules> rules_;
  SyscallFilter filter_;
  Paths private_folders_;
  bool own_network_;
  int shell_ = 0;
  /// A pair of sockets, on which the child sends us its filter's listener.
  base::Descriptor our_end_;
  base::Descriptor child_end_;
};

}  // namespace shell_registry
