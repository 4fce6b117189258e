#include "shell_registry/host/local/temporary_files.hpp"

#include <system_error>

#include "base/private_files.hpp"
#include "base/random.hpp"

namespace shell_registry {

std::filesystem::path TemporaryFiles::folder(const std::filesystem::path& name) {
  // Once a cleaner of /tmp has deleted the root, anyone can take its name.
  if (root_.empty() || base::is_foreign(root_)) {
    root_ = base::temporary_folder() / ("shell-registry-" + base::random_digits(10, 10));
    guard_(root_, Kind::root);
  }
  std::filesystem::path path = root_;
  base::ensure_private_folder(path);
  for (const auto& part : name) base::ensure_private_folder(path /= part);
  return path;
}

/// The deleting is done on a thread, since a sandbox's TMPDIR may hold so many files that it takes seconds.
void TemporaryFiles::remove_folder(const std::string& name, std::function<void()> done) {
  std::filesystem::path doomed;
  if (!root_.empty() && !base::is_foreign(root_)) {
    // The folder is renamed first, since after a shell has failed to start, the next one gets its id at once.
    doomed = root_ / ("removed-" + std::to_string(++removals_));
    std::error_code failure;
    std::filesystem::rename(root_ / name, doomed, failure);
    if (failure) doomed = root_ / name;
    if (failure == std::errc::no_such_file_or_directory) doomed.clear();
  }
  const auto remove = [doomed] {
    if (!doomed.empty()) base::remove_own(doomed);
  };
  loop_.offload(remove, done ? std::move(done) : [] {});
}

}  // namespace shell_registry
