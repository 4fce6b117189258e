#include "shell_registry/host/posix/posix_host.hpp"

#include "base/private_files.hpp"
#include "base/random.hpp"
#include "shell_registry/host/posix/asio_loop.hpp"
#include "shell_registry/host/posix/guardian.hpp"
#include "shell_registry/host/posix/local_machine.hpp"

namespace shell_registry {
namespace {

/// Folders under one root in $TMPDIR, which the guardian removes in the end.
class TemporaryFiles final : public PrivateFiles {
 public:
  TemporaryFiles(AsioLoop& loop, Guardian& guardian) : loop_(loop), guardian_(guardian) {}

  std::filesystem::path folder(const std::filesystem::path& name) override {
    // Once a cleaner of /tmp has deleted the root, anyone can take its name.
    if (root_.empty() || base::is_foreign(root_)) {
      root_ = base::temporary_folder() / ("shell-registry-" + base::random_digits(10, 10));
      guardian_.add_folder(root_);
    }
    std::filesystem::path path = root_;
    base::ensure_private_folder(path);
    for (const auto& part : name) base::ensure_private_folder(path /= part);
    return path;
  }

  /// A sandbox's TMPDIR may hold so many files that deleting them takes seconds.
  void remove_folder(const std::string& name, std::function<void()> done) override {
    std::filesystem::path doomed;
    if (!root_.empty() && !base::is_foreign(root_)) {
      // After a shell has failed to start, the next one gets its name at once.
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

  void remove_at_exit(const std::filesystem::path& path) override { guardian_.add_file(path); }

 private:
  AsioLoop& loop_;
  Guardian& guardian_;
  std::filesystem::path root_;
  int removals_ = 0;
};

class PosixHost final : public Host {
 public:
  explicit PosixHost(boost::asio::io_context& io) : loop_(io) {}

  [[nodiscard]] EventLoop& loop() override { return loop_; }
  [[nodiscard]] Machine& machine() override { return *machine_; }
  [[nodiscard]] PrivateFiles& files() override { return files_; }

 private:
  /// First, so that it cleans up after the loop's threads have ended.
  Guardian guardian_;
  AsioLoop loop_;
  TemporaryFiles files_{loop_, guardian_};
  std::unique_ptr<Machine> machine_ = make_local_machine(loop_, guardian_, files_);
};

}  // namespace

std::unique_ptr<Host> make_posix_host(boost::asio::io_context& io) {
  return std::make_unique<PosixHost>(io);
}

}  // namespace shell_registry
