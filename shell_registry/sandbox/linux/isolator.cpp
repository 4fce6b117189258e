#include <cerrno>
#include <filesystem>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>
#include <variant>

#include "base/posix/child.hpp"
#include "base/posix/environment.hpp"
#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/private_files.hpp"
#include "shell_registry/sandbox/confinement.hpp"
#include "shell_registry/sandbox/credentials.hpp"
#include "shell_registry/sandbox/linux/bubblewrap.hpp"
#include "shell_registry/sandbox/linux/client_sandbox.hpp"
#include "shell_registry/sandbox/linux/isolated_sandbox.hpp"
#include "shell_registry/sandbox/linux/landlock.hpp"
#include "shell_registry/sandbox/protected_files.hpp"
#include "shell_registry/sandbox/writable_folders.hpp"

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

/// What the view has directly in /tmp stays there for all shells, so an earlier one may have changed it.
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

/// Confines shells with Landlock alone, isolates them, or has a client's launcher confine them. A server's
/// isolated shells share a network and a /tmp.
class Isolator final : public Confiner {
 public:
  explicit Isolator(PrivateFiles& files) : files_(files) {}

  std::unique_ptr<Confinement> confinement_for(const Launch& launch) override {
    if (launch.client_sandbox) return enter_client_sandbox(launch, files_);
    if (launch.isolation) return isolate(launch);
    if (launch.writable) return std::make_unique<WriteConfinement>(*launch.writable);
    return std::make_unique<Confinement>();
  }

  [[nodiscard]] bool can_enter(const fs::path& folder) const override {
    return latest_ && latest_->shows(folder / ".");
  }

 private:
  std::unique_ptr<IsolatedSandbox> isolate(const Launch& launch) {
    Paths writable = launch.writable.value_or(Paths());
    if (!shared_) shared_.emplace(writable);

    // One level down, since a command may change the mode of its /tmp.
    const fs::path tmp = files_.folder("isolated") / "tmp";
    fs::create_directory(tmp);
    fs::permissions(tmp, fs::perms::all | fs::perms::sticky_bit);

    // The server's folder has the command files, and the output files that results name.
    const fs::path server_folder = files_.folder({});
    Paths unreadable = find_credentials();
    unreadable.insert(unreadable.end(), launch.isolation->unreadable.begin(),
                      launch.isolation->unreadable.end());
    View view = plan_view({.writable = writable,
                           .needed = {server_folder},
                           .home = base::home_folder(),
                           .tmp = tmp,
                           .unreadable = std::move(unreadable),
                           .protected_files = find_protected_files(writable)});
    prepare_shared_tmp(tmp, view);

    Paths private_folders{"/dev", server_folder, files_.folder(launch.writable_folder())};
    if (!lies_in_any(resolve_links("/tmp").target, writable)) private_folders.emplace_back("/tmp");
    writable.push_back(tmp);
    auto sandbox = std::make_unique<IsolatedSandbox>(*shared_, view, writable, std::move(private_folders),
                                                     !launch.isolation->allow_network);
    for (const fs::path& needed : {fs::path(launch.program), fs::path(launch.directory) / "."}) {
      if (!sandbox->mounts()->shows(needed))
        throw std::system_error(errno, std::generic_category(),
                                "an isolated shell can't see " + needed.lexically_normal().string());
    }
    latest_ = sandbox->mounts();
    return sandbox;
  }

  PrivateFiles& files_;
  /// Made for the first shell.
  std::optional<SharedNamespaces> shared_;
  /// The latest shell's. It is kept after the shell has gone, for a copy that is to start in its directory.
  std::shared_ptr<const MountNamespace> latest_;
};

}  // namespace

std::unique_ptr<Confiner> make_confiner(PrivateFiles& files) {
  return std::make_unique<Isolator>(files);
}

void require_sandbox(const Sandbox& sandbox) {
  const WriteRules supported(
      {}, sandbox.isolation ? WriteRules::Signals::own_processes : WriteRules::Signals::any);
  if (!sandbox.isolation) return;

  // The current directory is likely to be the workspace, unless it can't be confined.
  std::error_code ignored;
  const auto likely = writable_folders(sandbox, {fs::current_path(ignored)});
  const Paths* writable = std::get_if<Paths>(&likely);
  const SharedNamespaces shared(writable != nullptr ? *writable : sandbox.writable);
  const View view{.mounts = {{Mount::Kind::read_only, "/", "/"}, {Mount::Kind::devices, "/dev"}},
                  .covers = {{Cover::Kind::read_only, "/dev/shm"}}};
  const IsolatedSandbox trial(shared, view, {}, {}, true);
  base::run_in_child("isolation needs namespaces and a seccomp listener of its own",
                     [&] { return trial.enter(); });
}

}  // namespace shell_registry
