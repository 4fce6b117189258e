#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <system_error>
#include <tuple>
#include <utility>
#include <variant>

#include "base/environment.hpp"
#include "base/private_files.hpp"
#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/private_files.hpp"
#include "shell_registry/sandbox/caches.hpp"
#include "shell_registry/sandbox/confinement.hpp"
#include "shell_registry/sandbox/credentials.hpp"
#include "shell_registry/sandbox/linux/client_sandbox.hpp"
#include "shell_registry/sandbox/linux/isolated_sandbox.hpp"
#include "shell_registry/sandbox/linux/write_confinement.hpp"
#include "shell_registry/sandbox/writable_folders.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

/// Prepares the entries that the view needs directly in /tmp. All isolated shells share that folder, so an
/// earlier shell may have changed them.
void prepare_shared_tmp(const fs::path& tmp, View& view) {
  const fs::path place = resolve_links("/tmp").target;
  std::erase_if(view.mounts, [&](const Mount& mount) {
    if (mount.place.parent_path() != place) return false;
    std::error_code ignored;
    const fs::path entry = tmp / mount.place.filename();
    if (!fs::is_directory(fs::symlink_status(entry, ignored))) fs::remove(entry, ignored);
    // bwrap 0.8 refuses to make a link that is there already.
    if (mount.kind == Mount::Kind::link) fs::create_symlink(mount.source, entry, ignored);
    return mount.kind == Mount::Kind::link;
  });
}

/// Makes /dev/shm writable, since POSIX shared memory and semaphores are files there. Landlock can't tell a
/// shell's own from other programs'.
void add_shared_memory(Launch& launch) {
  std::error_code missing;
  const fs::path folder = fs::canonical("/dev/shm", missing);
  const auto is_inside = [&](const fs::path& guarded) { return controls(folder, guarded); };
  if (!missing && !is_inside(base::temporary_folder()) &&
      std::ranges::none_of(launch.sandbox.guarded, is_inside))
    launch.writable->push_back(folder);
}

/// Confines shells without namespaces, isolates them, or has a client's launcher confine them. A server's
/// isolated shells share a network, their pids and a /tmp.
class LinuxConfiner final : public Confiner {
 public:
  LinuxConfiner(AsioLoop& loop, PrivateFiles& files) : loop_(loop), files_(files) {}

  std::unique_ptr<Confinement> confinement_for(Launch& launch) override {
    if (!launch.writable)
      return launch.client_sandbox ? enter_client_sandbox(launch, files_, {})
                                   : std::make_unique<Confinement>();

    // A client's sandbox lets a shell write in no folder of ours but its own.
    const fs::path caches =
        files_.folder(launch.client_sandbox ? launch.writable_folder() : "shared") / "caches";
    fs::create_directory(caches);
    add_variables(launch, private_caches(launch, caches));
    launch.writable->push_back(caches);
    if (launch.sandbox.isolation && !launch.client_sandbox) return isolate(launch);

    SocketRules sockets{.allowed = launch.sandbox.sockets, .writable = *launch.writable};
    sockets.allowed.insert(sockets.allowed.end(), launch.writable->begin(), launch.writable->end());
    // Allow the server's folder, which holds the other shells' temporary folders.
    sockets.allowed.push_back(files_.folder({}));
    add_shared_memory(launch);
    if (launch.client_sandbox) return enter_client_sandbox(launch, files_, std::move(sockets));
    return confine_writes(*launch.writable, std::move(sockets));
  }

  [[nodiscard]] bool can_enter(const fs::path& folder) const override {
    return latest_ && latest_->shows(folder / ".");
  }

 private:
  static void add_variables(Launch& launch, const Variables& variables) {
    for (const auto& [name, value] : variables) launch.environment[name] = value;
  }

  WorkspaceWatch& watch_for(const Launch& launch) {
    const fs::path server_folder = resolve_links(files_.folder({})).target;
    Paths users_folders = *launch.writable;
    std::erase_if(users_folders, [&](const fs::path& folder) {
      return lies_in(resolve_links(folder).target, server_folder);
    });
    const Paths& denied = launch.sandbox.isolation->unreadable;
    return watches_
        .try_emplace({users_folders, launch.workspace, denied}, users_folders,
                     DeniedPaths(denied, launch.workspace))
        .first->second;
  }

  std::unique_ptr<IsolatedSandbox> isolate(Launch& launch) {
    const Paths& writable = *launch.writable;
    const Isolation& isolation = *launch.sandbox.isolation;
    if (!commons_) commons_.emplace(loop_, writable);
    if (!commons_->init->is_alive()) commons_->init = std::make_shared<NamespaceInit>(commons_->namespaces);

    // /tmp is a subfolder of the shared folder, as the caches are, since a command may change its mode.
    const fs::path tmp = files_.folder("shared") / "tmp";
    fs::create_directory(tmp);
    fs::permissions(tmp, fs::perms::all | fs::perms::sticky_bit);

    // The server's folder has the command files, and the output files that results name.
    const fs::path server_folder = files_.folder({});
    WorkspaceWatch& watch = watch_for(launch);
    Paths locked = watch.before_new_shell();
    const Paths denied(watch.files().denied.begin(), watch.files().denied.end());
    ViewRequest request{.writable = writable,
                        .needed = {server_folder},
                        .home = base::home_folder(),
                        .tmp = tmp,
                        .credentials = find_credentials(),
                        .stand_ins = make_stand_ins(files_.folder(launch.shell_id + "/stand-ins"), denied,
                                                    !launch.sandbox.sockets.empty()),
                        .protected_files = std::move(locked)};
    View view = IsolatedSandbox::view_of(request, watch.files());
    prepare_shared_tmp(tmp, view);

    IsolatedProcess::Plan plan{
        .mounts = std::move(view.mounts),
        .writable = writable,
        .private_folders = {"/dev", server_folder, files_.folder(launch.writable_folder())},
        .sockets = {.allowed = launch.sandbox.sockets,
                    .writable = writable,
                    .own_network = !isolation.allow_network}};
    if (!lies_in_any(resolve_links("/tmp").target, writable)) plan.private_folders.emplace_back("/tmp");
    plan.writable.push_back(tmp);
    auto sandbox = std::make_unique<IsolatedSandbox>(*commons_, watch, std::move(plan), std::move(request),
                                                     std::move(view.covers), launch);
    for (const fs::path& needed : {fs::path(launch.program), fs::path(launch.directory) / "."}) {
      if (!sandbox->mounts()->shows(needed))
        throw std::system_error(errno, std::generic_category(),
                                "an isolated shell can't see " + needed.lexically_normal().string());
    }
    add_variables(launch, sandbox->variables());
    latest_ = sandbox->mounts();
    return sandbox;
  }

  AsioLoop& loop_;
  PrivateFiles& files_;
  /// Made for the first shell.
  std::optional<IsolatedCommons> commons_;
  /// Keyed by the writable folders, the workspace and the denied paths.
  std::map<std::tuple<Paths, Paths, Paths>, WorkspaceWatch> watches_;
  /// The latest isolated shell's mounts. They are kept after it has gone, for a copy that is to start in its
  /// directory.
  std::shared_ptr<const MountNamespace> latest_;
};

/// Takes every step of starting an isolated shell, apart from running the shell's program.
void try_isolation(const Paths& writable) {
  const SharedNamespaces shared(writable);
  IsolatedProcess trial(shared, std::make_shared<NamespaceInit>(shared),
                        {.mounts = {{Mount::Kind::read_only, "/", "/"}, {Mount::Kind::devices, "/dev"}},
                         .sockets = {.own_network = true}});
  Covers covers(shared, *trial.mounts());
  covers.want({{Cover::Kind::read_only, "/dev/shm"}});
  covers.renew();
  trial.try_entering();
}

}  // namespace

std::unique_ptr<Confiner> make_confiner(AsioLoop& loop, PrivateFiles& files) {
  return std::make_unique<LinuxConfiner>(loop, files);
}

void require_sandbox(const Sandbox& sandbox) {
  const WriteRules supported({});
  if (!SyscallFilter::can_broker() && !sandbox.sockets.empty()) {
    throw std::system_error(
        ENOTSUP, std::generic_category(),
        "no Unix socket can be allowed here (--allow-socket): another program holds the one seccomp "
        "listener, as with WSL's mirrored networking, or a container forbids its use");
  }
  if (!sandbox.isolation) return;
  static_cast<void>(host_rules_of(*sandbox.isolation));

  // The current directory is likely to be the workspace, unless it can't be confined.
  std::error_code ignored;
  const auto likely = writable_folders(sandbox, {fs::current_path(ignored)});
  const Paths* writable = std::get_if<Paths>(&likely);
  try_isolation(writable != nullptr ? *writable : sandbox.writable);
}

}  // namespace shell_registry
