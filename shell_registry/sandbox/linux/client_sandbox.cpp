#include "shell_registry/sandbox/linux/client_sandbox.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <vector>

#include <fcntl.h>
#include <mntent.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/linux/file_identity.hpp"
#include "base/posix/signals.hpp"
#include "base/posix/socket.hpp"
#include "base/posix/system.hpp"
#include "base/strings.hpp"
#include "shell_registry/host/linux/proc.hpp"
#include "shell_registry/host/posix/spawn.hpp"
#include "shell_registry/sandbox/linux/connect_broker.hpp"
#include "shell_registry/sandbox/linux/keeper.hpp"
#include "shell_registry/sandbox/linux/rooted_confinement.hpp"

namespace shell_registry {
namespace {

constexpr std::chrono::seconds launcher_timeout{10};
constexpr std::size_t max_launcher_message = 1000;

[[noreturn]] void refuse_launch(const std::string& why) {
  throw std::system_error(ENOTSUP, std::generic_category(), why);
}

class LaunchedSandbox final : public RootedConfinement {
 public:
  LaunchedSandbox(const std::vector<std::string>& command, const Variables& environment, SocketRules sockets)
      : sockets_(std::move(sockets)) {
    const std::string need = "the client's sandbox needs " + command.front();
    base::checked(::access(command.front().c_str(), X_OK), need);
    const base::Descriptor messages = base::open_unnamed_file("launcher", need);
    auto [ours, theirs] = base::open_socket_pair(base::Blocking::no, "opening a socket");
    const int launcher = spawn_helper(command, environment, {theirs.get(), messages.get(), messages.get()});
    theirs.close();

    const bool answered = base::await_readable(ours.get(), deadline_);
    if (!answered) ::kill(-launcher, SIGKILL);
    // Reap the launcher on a thread. It exits only after the keeper has, and may first have mount points to
    // remove.
    base::start_thread([launcher] { ::waitpid(launcher, nullptr, 0); }).detach();
    if (answered && receive_call(ours.get())) return;
    std::string said(max_launcher_message, '\0');
    said.resize(std::max<ssize_t>(::pread(messages.get(), said.data(), said.size(), 0), 0));
    refuse_launch(need + ", which " +
                  (answered ? "failed" : "did not answer in " + base::seconds_text(launcher_timeout) + " s") +
                  (said.empty() ? "" : " (" + std::string(base::trim(said)) + ")"));
  }

  int start(const Launch& launch, int terminal, int control) override {
    const std::string doing = "starting a shell in the client's sandbox";
    find_protected_places();
    find_pid_namespace(shell_);
    const base::Descriptor order = base::open_unnamed_file("order", doing);
    const std::string text = keeper_order(launch);
    if (std::cmp_not_equal(::write(order.get(), text.data(), text.size()), text.size()))
      throw base::system_failure(doing);
    const base::Descriptor socket = std::move(shell_socket_);
    base::checked(base::send_now(socket.get(), "!", std::array{terminal, control, order.get()}), doing);

    const auto await_child = [&] {
      if (!base::await_readable(socket.get(), deadline_)) refuse_launch(doing + " took too long");
    };
    await_child();
    if (char first = '?'; ::recv(socket.get(), &first, 1, MSG_PEEK) == 1 && first == '\0') {
      start_connect_broker(socket, std::move(sockets_));
      await_child();
    }
    std::string complaint(max_launcher_message, '\0');
    complaint.resize(base::checked(::read(socket.get(), complaint.data(), complaint.size()), doing));
    if (!complaint.empty()) refuse_launch("the client's sandbox is in the way (" + complaint + ")");
    return shell_;
  }

  [[nodiscard]] int keeper() const override { return keeper_.get(); }

  /// A read-only mount vanishes when a program outside removes or replaces what it covers, such as .git. The
  /// client's own shell gets a new sandbox for each command, but our lasting shell could then write there.
  [[nodiscard]] bool is_intact() const override {
    return std::ranges::all_of(protected_,
                               [this](const auto& place) { return mount_at(place) == Mount::read_only; });
  }

 private:
  enum class Mount { missing, read_only, writable };

  [[nodiscard]] int root() const override { return root_.get(); }

  [[nodiscard]] bool receive_call(int socket) {
    std::array<char, 1> byte{};
    std::vector<base::Descriptor> received;
    if (base::receive_now(socket, byte, received) != 1 || received.size() != 3) return false;
    root_ = std::move(received[0]);
    keeper_ = std::move(received[1]);
    shell_socket_ = std::move(received[2]);
    ucred maker{};
    socklen_t size = sizeof maker;
    ::getsockopt(shell_socket_.get(), SOL_SOCKET, SO_PEERCRED, &maker, &size);
    shell_ = maker.pid;
    return shell_ > 0;
  }

  [[nodiscard]] Mount mount_at(const std::filesystem::path& place) const {
    struct statvfs mount{};
    if (::fstatvfs(base::open_in_root(root(), place.c_str()).get(), &mount) != 0) return Mount::missing;
    return (mount.f_flag & ST_RDONLY) != 0 ? Mount::read_only : Mount::writable;
  }

  /// Lists the read-only mounts that lie in writable folders, which is how the client protects files.
  void find_protected_places() {
    const auto close = [](std::FILE* file) { ::endmntent(file); };
    const std::unique_ptr<std::FILE, decltype(close)> mounts(
        ::setmntent(proc_path(shell_, "mounts").c_str(), "re"));
    if (!mounts) throw base::system_failure("reading the mounts of the client's sandbox");
    while (const mntent* mount = ::getmntent(mounts.get())) {
      const std::filesystem::path place = mount->mnt_dir;
      if (mount_at(place.parent_path()) == Mount::writable && mount_at(place) == Mount::read_only)
        protected_.push_back(place);
    }
  }

  SocketRules sockets_;
  Time deadline_ = Clock::now() + launcher_timeout;
  base::Descriptor keeper_;
  base::Descriptor root_;
  /// A socket to the keeper's child, until that has become the shell.
  base::Descriptor shell_socket_;
  int shell_ = 0;
  Folders protected_;
};

}  // namespace

std::unique_ptr<Confinement> enter_client_sandbox(const Launch& launch, PrivateFiles& files,
                                                  SocketRules sockets) {
  // Each of the two sandboxes forbids the mounts that the other would have to make inside it.
  if (launch.sandbox.isolation) refuse_launch("a shell can't be both isolated and in the client's sandbox");
  const auto command = launch.client_sandbox->launcher(
      {.readable = files.folder({}), .writable = files.folder(launch.writable_folder())});
  return std::make_unique<LaunchedSandbox>(command, launch.launcher_environment, std::move(sockets));
}

}  // namespace shell_registry
