#include "shell_registry/sandbox/linux/isolated_sandbox.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include "base/linux/file_identity.hpp"
#include "base/posix/socket.hpp"
#include "shell_registry/sandbox/linux/connect_broker.hpp"

namespace shell_registry {
namespace {

/// Another shell may have swapped a folder for a link while bwrap was at work, and bwrap follows links.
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

}  // namespace

IsolatedSandbox::IsolatedSandbox(const SharedNamespaces& shared, const View& view, const Paths& writable,
                                 Paths private_folders, bool own_network)
    : shared_(shared),
      mounts_(verified(shared.make_mount_namespace(view.mounts, writable), view.mounts)),
      covers_(shared, *mounts_, view.covers),
      private_folders_(std::move(private_folders)),
      own_network_(own_network) {
  Paths folders = writable;
  folders.insert(folders.end(), {root_path() + "/dev/shm", root_path() + "/dev/pts"});
  rules_.emplace(folders, WriteRules::Signals::own_processes);

  std::array<int, 2> ends{};
  base::checked(::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "opening a socket");
  our_end_ = base::Descriptor(ends[0]);
  child_end_ = base::Descriptor(ends[1]);
}

bool IsolatedSandbox::enter() const {
  if (!shared_.join(*mounts_, own_network_) || !drop_capabilities() || !rules_->enforce()) return false;
  const base::Descriptor listener = filter_.enforce();
  return listener && base::send_now(child_end_.get(), "!", std::array{listener.get()}) == 1;
}

void IsolatedSandbox::supervise(int shell) {
  shell_ = shell;
  const std::string doing = "receiving a descriptor";
  std::array<char, 1> byte{};
  std::vector<base::Descriptor> received;
  base::checked(base::receive_now(our_end_.get(), byte, received), doing);
  if (received.empty()) throw std::system_error(EMFILE, std::generic_category(), doing);
  base::Descriptor listener = std::move(received.front());
  our_end_.close();
  child_end_.close();
  rules_.reset();

  SocketRules rules{.root = {::fcntl(mounts_->root.get(), F_DUPFD_CLOEXEC, 0), "starting a shell"},
                    .own_network = own_network_};
  for (const auto& folder : private_folders_) {
    // A folder that is only part of a mount shares its id with the rest.
    const auto found = base::identify_file(base::open_in_root(rules.root.get(), folder.c_str()).get(), "");
    if (found && found->is_mount_root) rules.own_mounts.push_back(found->mount);
  }
  start_connect_broker(std::move(listener), std::move(rules));
}

bool IsolatedSandbox::renew() {
  try {
    covers_.renew();
    return true;
  } catch (const std::system_error&) {
    if (shell_ > 0) ::kill(shell_, SIGKILL);
    return false;
  }
}

}  // namespace shell_registry
