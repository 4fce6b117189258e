#include "shell_registry/sandbox/linux/bubblewrap.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include <fcntl.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/linux/file_identity.hpp"
#include "base/posix/socket.hpp"
#include "base/posix/system.hpp"
#include "base/programs.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "shell_registry/host/posix/spawn.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;
using BwrapArguments = std::vector<std::string>;

constexpr std::chrono::seconds bwrap_timeout{5};
constexpr std::size_t max_bwrap_message = 4096;
/// The descriptor at which bwrap gets the user namespace to work in.
constexpr int user_namespace_descriptor = 3;

bool could_be_replaced(const fs::path& program, const Paths& writable) {
  return std::ranges::any_of(writable, [&](const fs::path& folder) { return controls(folder, program); });
}

fs::path find_bwrap(const Paths& writable) {
  for (const fs::path& program : base::programs_named("bwrap")) {
    if (!could_be_replaced(program, writable)) return program;
  }
  throw std::system_error(
      ENOENT, std::generic_category(),
      "isolation needs the package bubblewrap, with bwrap in PATH and outside the workspace");
}

/// Advice for the user if AppArmor seems to be the cause, or else empty. Since 23.10, Ubuntu lets bwrap make
/// a user namespace but gives it no rights there, so bwrap's next step fails.
std::string apparmor_remedy(const fs::path& bwrap, const std::string& said) {
  const auto says = [&](std::string_view words) { return said.find(words) != std::string::npos; };
  if (!says("setting up uid map: Permission denied") && !says("Failed RTM_NEWADDR") &&
      !base::read_proc("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").starts_with('1'))
    return "";
  const std::string profile = "abi <abi/4.0>, profile bwrap \"" + resolve_links(bwrap).target.string() +
                              "\" flags=(unconfined) { userns, }";
  return ". AppArmor probably forbids them. To allow them for bwrap alone, run `echo " +
         base::shell_word(profile) +
         " | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`";
}

/// One run of bwrap, whose placeholder waits until this is destroyed.
class BwrapRun {
 public:
  BwrapRun(const fs::path& bwrap, BwrapArguments arguments, int user_namespace = -1) {
    arguments.insert(arguments.begin(), bwrap);
    arguments.insert(arguments.end(), {"--chdir", "/", "/bin/sh", "-c", "echo \"pid=$$\"; read -r line"});
    start(arguments, user_namespace);
    std::string said;
    if (const auto pid = await_placeholder(said)) {
      placeholder_ = *pid;
      return;
    }
    ::kill(-pid_, SIGKILL);
    ::waitpid(pid_, nullptr, 0);
    const std::string cause = said.empty() ? "it did not answer" : base::clip(base::trim(said), 500);
    throw std::system_error(ENOTSUP, std::generic_category(),
                            "isolation needs bubblewrap and user namespaces, but " + bwrap.string() +
                                " failed (" + cause + ")" + apparmor_remedy(bwrap, said));
  }
  BwrapRun(const BwrapRun&) = delete;

  ~BwrapRun() {
    socket_.close();
    while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  /// Opens an entry of the placeholder's folder in /proc.
  [[nodiscard]] base::Descriptor open(const std::string& entry, int flags = O_RDONLY) const {
    const std::string path = "/proc/" + std::to_string(placeholder_) + "/" + entry;
    return {::open(path.c_str(), flags | O_CLOEXEC), "opening the sandbox's " + entry};
  }

 private:
  /// Starts bwrap with no environment, since bwrap itself is not confined, and a tool's arguments can set
  /// LD_PRELOAD.
  void start(const BwrapArguments& arguments, int user_namespace) {
    auto [ours, theirs] = base::open_socket_pair(base::Blocking::yes, "opening a socket");
    socket_ = std::move(ours);
    std::vector descriptors(user_namespace_descriptor, theirs.get());
    if (user_namespace >= 0) descriptors.push_back(user_namespace);
    pid_ = spawn_helper(arguments, {}, descriptors);
  }

  /// The placeholder's pid, or nothing if bwrap ends or hangs first.
  std::optional<int> await_placeholder(std::string& said) const {
    const auto deadline = std::chrono::steady_clock::now() + bwrap_timeout;
    while (said.size() < max_bwrap_message && base::await_readable(socket_.get(), deadline)) {
      std::array<char, 512> buffer{};
      const ssize_t size = ::read(socket_.get(), buffer.data(), buffer.size());
      if (size <= 0) break;
      said.append(buffer.data(), size);
      // bwrap may print lines of warnings before the placeholder prints its pid.
      const auto start = ("\n" + said).rfind("\npid=");
      if (start != std::string::npos && said.ends_with('\n'))
        return base::parse_number<int>(std::string_view(said).substr(said.find('=', start) + 1));
    }
    return std::nullopt;
  }

  base::Descriptor socket_;
  int pid_ = 0;
  int placeholder_ = 0;
};

BwrapArguments arguments_for(const Mount& mount) {
  switch (mount.kind) {
    case Mount::Kind::read_only:
      return {"--ro-bind", mount.source, mount.place};
    case Mount::Kind::writable:
      return {"--bind", mount.source, mount.place};
    case Mount::Kind::devices:
      return {"--dev", mount.place};
    case Mount::Kind::empty:
      return {"--tmpfs", mount.place};
    case Mount::Kind::link:
      break;
  }
  return {"--symlink", mount.source, mount.place};
}

}  // namespace

bool MountNamespace::shows(const fs::path& path) const {
  return static_cast<bool>(base::open_in_root(root.get(), path.c_str()));
}

bool MountNamespace::join() const {
  return ::setns(handle.get(), CLONE_NEWNS) == 0;
}

SharedNamespaces::SharedNamespaces(const Paths& writable) : bwrap_(find_bwrap(writable)) {
  const BwrapRun run(bwrap_, {"--unshare-user", "--unshare-net", "--unshare-ipc", "--ro-bind", "/", "/"});
  user_ = run.open("ns/user");
  network_ = run.open("ns/net");
  ipc_ = run.open("ns/ipc");
}

MountNamespace SharedNamespaces::make_mount_namespace(const std::vector<Mount>& mounts,
                                                      const Paths& writable) const {
  if (could_be_replaced(bwrap_, writable)) {
    throw std::system_error(EPERM, std::generic_category(),
                            "a command in this workspace could replace " + bwrap_.string());
  }
  BwrapArguments arguments{"--userns", std::to_string(user_namespace_descriptor)};
  for (const Mount& mount : mounts) {
    for (std::string& word : arguments_for(mount)) arguments.push_back(std::move(word));
  }
  for (const Mount& mount : mounts) {
    if (mount.kind == Mount::Kind::empty) arguments.insert(arguments.end(), {"--remount-ro", mount.place});
  }
  const BwrapRun run(bwrap_, std::move(arguments), user_.get());
  return {run.open("ns/mnt"), run.open("root", O_PATH)};
}

bool SharedNamespaces::join(bool own_network) const {
  return ::setns(user_.get(), CLONE_NEWUSER) == 0 && ::setns(ipc_.get(), CLONE_NEWIPC) == 0 &&
         (!own_network || ::setns(network_.get(), CLONE_NEWNET) == 0);
}

}  // namespace shell_registry
