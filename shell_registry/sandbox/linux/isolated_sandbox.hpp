#pragma once

#include <memory>
#include <optional>

#include "base/posix/descriptor.hpp"
#include "shell_registry/sandbox/linux/bubblewrap.hpp"
#include "shell_registry/sandbox/linux/covers.hpp"
#include "shell_registry/sandbox/linux/landlock.hpp"
#include "shell_registry/sandbox/linux/rooted_confinement.hpp"
#include "shell_registry/sandbox/linux/syscall_filter.hpp"
#include "shell_registry/sandbox/view.hpp"

namespace shell_registry {

/// What confines one isolated shell. There is no PID namespace: the shell is our child, leads its session,
/// and has the same pids inside and out. Landlock keeps it from signalling or tracing other processes.
class IsolatedSandbox final : public RootedConfinement {
 public:
  /// `writable` has the folders as they are outside, and `private_folders` those in the view in which only
  /// isolated shells make files. `shared` must outlive this. Throws std::system_error.
  IsolatedSandbox(const SharedNamespaces& shared, const View& view, const Paths& writable,
                  Paths private_folders, bool own_network);
  IsolatedSandbox(const IsolatedSandbox&) = delete;

  [[nodiscard]] const std::shared_ptr<const MountNamespace>& mounts() const { return mounts_; }

  [[nodiscard]] bool enter() const override;
  void supervise(int shell) override;
  [[nodiscard]] bool renew() override;

 private:
  [[nodiscard]] int root() const override { return mounts_->root.get(); }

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
