#include "shell_registry/sandbox/linux/isolated_process.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/linux/file_identity.hpp"
#include "base/linux/process_status.hpp"
#include "base/posix/child.hpp"
#include "base/posix/folder.hpp"
#include "base/posix/system.hpp"
#include "base/strings.hpp"
#include "shell_registry/host/posix/spawn.hpp"
#include "shell_registry/sandbox/linux/connect_broker.hpp"

namespace shell_registry {
namespace {

/// Checks that each mount shows the folder that was meant. bwrap follows links, and another shell may have
/// swapped a folder for one while bwrap was at work.
std::shared_ptr<const MountNamespace> verified(MountNamespace made, const std::vector<Mount>& mounts) {
  for (const Mount& mount : mounts) {
    if (mount.place == "/" || mount.kind == Mount::Kind::link) continue;
    const base::Descriptor place = base::open_without_links(made.root.get(), mount.place.c_str() + 1);
    const auto shown = base::identify_file(place.get(), "");
    const auto source = mount.source.empty() ? shown : base::identify_file(AT_FDCWD, mount.source.c_str());
    if (!shown || !source || !shown->is_mount_root || !shown->is_same_file(*source)) {
      throw std::system_error(ESTALE, std::generic_category(),
                              mount.place.string() + " changed while the sandbox was being made");
    }
  }
  return std::make_shared<const MountNamespace>(std::move(made));
}

/// Joining a user namespace gives every capability in it. exec takes them away, but from root only those that
/// are not in the bounding set.
bool drop_capabilities() {
  unsigned long capability = 0;
  while (::prctl(PR_CAPBSET_DROP, capability, 0, 0, 0) == 0) ++capability;
  return errno == EINVAL && capability > 0;
}

/// A /proc shows the PID namespace of the process that mounts it, so the shell must mount its own.
bool mount_proc() {
  return ::mount("proc", "/proc", "proc", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr) == 0;
}

}  // namespace

IsolatedProcess::IsolatedProcess(const SharedNamespaces& shared, std::shared_ptr<const NamespaceInit> init,
                                 Plan plan)
    : shared_(shared),
      init_(std::move(init)),
      mounts_(verified(shared.make_mount_namespace(plan.mounts, plan.writable), plan.mounts)),
      sockets_(std::move(plan.sockets)),
      pid_ends_(base::open_socket_pair(base::Blocking::no, "opening a socket")),
      listener_ends_(base::open_socket_pair(base::Blocking::no, "opening a socket")) {
  // A read-only mount does not stop writes to a named pipe, so Landlock is added for those.
  plan.writable.insert(plan.writable.end(), {root_path() + "/dev/shm", root_path() + "/dev/pts"});
  if (WriteRules::allow_moves()) rules_.emplace(plan.writable);

  sockets_.root = {::fcntl(root(), F_DUPFD_CLOEXEC, 0), "starting a shell"};
  for (const auto& folder : plan.private_folders) {
    // Sockets are allowed by the id of their mount, so a folder counts only if it is a whole mount.
    const auto found = base::identify_file(base::open_in_root(root(), folder.c_str()).get(), "");
    if (found && found->is_mount_root) sockets_.own_mounts.push_back(found->mount);
  }
}

bool IsolatedProcess::has_started_processes() const {
  const std::string proc = root_path() + "/proc/";
  // Only the shells and the init process have their parents outside, which shows as parent 0. A process that
  // has just exited counts as running, since it may have forked.
  return std::ranges::any_of(base::numbered_entries(proc).value_or(std::vector<int>()), [&](int pid) {
    return base::parse_number<int>(base::status_field(proc + std::to_string(pid), "PPid")) != 0;
  });
}

int IsolatedProcess::follow_move(const std::function<void()>& spawn) {
  int moved = 0;
  const auto read_pid = [&] { return ::read(pid_ends_[0].get(), &moved, sizeof moved) > 0; };
  try {
    spawn();
  } catch (const std::system_error&) {
    if (read_pid()) discard_child(moved);
    throw;
  }
  if (!read_pid()) throw base::system_failure("starting a process in the sandbox");
  pid_ends_ = {};
  return moved;
}

void IsolatedProcess::try_entering() {
  discard_child(follow_move([this] {
    base::run_in_child(
        "isolation needs to mount a /proc of its own, which a container that masks parts of /proc forbids",
        [this] { return move_in() && enter(); });
  }));
}

int IsolatedProcess::start(const Launch& launch, int terminal, int control) {
  return shell_ =
             follow_move([&] { ::waitpid(spawn_on_terminal(launch, terminal, control, *this), nullptr, 0); });
}

bool IsolatedProcess::move_in() const {
  return shared_.join(sockets_.own_network) && init_->continue_inside(pid_ends_[1].get());
}

bool IsolatedProcess::enter() const {
  return mounts_->join() && mount_proc() && drop_capabilities() && (!rules_ || rules_->enforce()) &&
         filter_.enforce(listener_ends_[1].get());
}

void IsolatedProcess::supervise(int shell) {
  find_pid_namespace(shell);
  rules_.reset();
  start_connect_broker(std::exchange(listener_ends_, {})[0], std::move(sockets_));
}

void IsolatedProcess::kill_shell() const {
  if (shell_ > 0) ::kill(shell_, SIGKILL);
}

}  // namespace shell_registry
