#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "base/posix/descriptor.hpp"
#include "shell_registry/sandbox/linux/bubblewrap.hpp"
#include "shell_registry/sandbox/linux/landlock.hpp"
#include "shell_registry/sandbox/linux/namespace_init.hpp"
#include "shell_registry/sandbox/linux/rooted_confinement.hpp"
#include "shell_registry/sandbox/linux/socket_rules.hpp"
#include "shell_registry/sandbox/linux/syscall_filter.hpp"

namespace shell_registry {

/// Puts a shell's process into the namespaces, takes its rights away, and starts its broker. The shell is
/// still our child and leads its session, so it is watched and ended like any other.
class IsolatedProcess : public RootedConfinement {
 public:
  struct Plan {
    std::vector<Mount> mounts;
    /// The writable folders, by their paths outside the sandbox.
    Paths writable;
    /// The folders in the view in which only isolated shells make files.
    Paths private_folders;
    SocketRules sockets;
  };

  /// `shared` must outlive this. Throws std::system_error.
  IsolatedProcess(const SharedNamespaces& shared, std::shared_ptr<const NamespaceInit> init, Plan plan);
  IsolatedProcess(const IsolatedProcess&) = delete;

  [[nodiscard]] const std::shared_ptr<const MountNamespace>& mounts() const { return mounts_; }
  /// Whether a process that any isolated shell has started still runs.
  [[nodiscard]] bool has_started_processes() const;

  /// Checks that isolation works: a child takes every step that a shell would, and then exits. Throws
  /// std::system_error.
  void try_entering();

  int start(const Launch& launch, int terminal, int control) override;
  [[nodiscard]] int lifeline() const final { return init_->lifeline(); }
  [[nodiscard]] bool move_in() const final;
  [[nodiscard]] bool enter() const final;
  void supervise(int shell) final;

 protected:
  void kill_shell() const;

 private:
  [[nodiscard]] int root() const final { return mounts_->root.get(); }
  /// Runs `spawn`, whose child calls `move_in`, and returns the pid of the process that has taken its place.
  int follow_move(const std::function<void()>& spawn);

  const SharedNamespaces& shared_;
  std::shared_ptr<const NamespaceInit> init_;
  std::shared_ptr<const MountNamespace> mounts_;
  std::optional<WriteRules> rules_;
  SyscallFilter filter_{SyscallFilter::Keyrings::absent};
  SocketRules sockets_;
  int shell_ = 0;
  /// Socket pairs on which the children send us the shell's pid and its seccomp listener. They write to the
  /// second end.
  std::array<base::Descriptor, 2> pid_ends_;
  std::array<base::Descriptor, 2> listener_ends_;
};

}  // namespace shell_registry
