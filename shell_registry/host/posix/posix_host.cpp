#include "shell_registry/host/posix/posix_host.hpp"

#include <random>

#include "base/posix/private_files.hpp"
#include "shell_registry/host/posix/asio_loop.hpp"
#include "shell_registry/host/posix/guardian.hpp"
#include "shell_registry/host/posix/local_machine.hpp"

namespace shell_registry {
namespace {

/// Folders under one root in $TMPDIR, which the guardian removes in the end.
class TemporaryFiles final : public PrivateFiles {
 public:
  explicit TemporaryFiles(Guardian& guardian) : guardian_(guardian) {}

  std::filesystem::path folder(const std::filesystem::path& name) override {
    // Once a cleaner of /tmp has deleted the root, anyone can take its name.
    if (root_.empty() || base::is_foreign(root_)) {
      root_ = base::temporary_folder() / ("shell-registry-" + std::to_string(std::random_device()()));
      guardian_.add_path(root_);
    }
    std::filesystem::path path = root_;
    base::ensure_private_folder(path);
    for (const auto& part : name) base::ensure_private_folder(path /= part);
    return path;
  }

  void remove_folder(const std::string& name) override {
    if (!root_.empty() && !base::is_foreign(root_)) base::remove_own(root_ / name);
  }

  void remove_at_exit(const std::filesystem::path& path) override { guardian_.add_path(path); }

 private:
  Guardian& guardian_;
  std::filesystem::path root_;
};

class PosixHost final : public Host {
 public:
  explicit PosixHost(boost::asio::io_context& io) : loop_(io) {}

  [[nodiscard]] EventLoop& loop() override { return loop_; }
  [[nodiscard]] Machine& machine() override { return machine_; }
  [[nodiscard]] PrivateFiles& files() override { return files_; }

 private:
  AsioLoop loop_;
  Guardian guardian_;
  TemporaryFiles files_{guardian_};
  LocalMachine machine_{loop_, guardian_, files_};
};

}  // namespace

std::unique_ptr<Host> make_posix_host(boost::asio::io_context& io) {
  return std::make_unique<PosixHost>(io);
}

}  // namespace shell_registry
