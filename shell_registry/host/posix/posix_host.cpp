#include "shell_registry/host/local/local_host.hpp"
#include "shell_registry/host/local/temporary_files.hpp"
#include "shell_registry/host/posix/guardian.hpp"
#include "shell_registry/host/posix/local_machine.hpp"
#include "shell_registry/registry.hpp"
#include "shell_registry/sandbox/confinement.hpp"

namespace shell_registry {
namespace {

class PosixHost final : public Host {
 public:
  explicit PosixHost(boost::asio::io_context& io) : loop_(io) {}

  [[nodiscard]] EventLoop& loop() override { return loop_; }
  [[nodiscard]] Machine& machine() override { return *machine_; }
  [[nodiscard]] PrivateFiles& files() override { return files_; }

 private:
  /// It is declared first, so that it is destroyed last, and cleans up after the loop's threads have ended.
  Guardian guardian_;
  AsioLoop loop_;
  TemporaryFiles files_{loop_, [this](const std::filesystem::path& path, TemporaryFiles::Kind kind) {
                          kind == TemporaryFiles::Kind::root ? guardian_.add_folder(path)
                                                             : guardian_.add_file(path);
                        }};
  std::unique_ptr<Machine> machine_ = make_local_machine(loop_, guardian_, files_);
};

}  // namespace

std::unique_ptr<Host> make_local_host(boost::asio::io_context& io, const Config& config) {
  if (config.sandbox) require_sandbox(*config.sandbox);
  return std::make_unique<PosixHost>(io);
}

Dialects local_dialects() {
  return posix_dialects();
}

std::optional<int> run_helper(int /*argc*/, char** /*argv*/) {
  return std::nullopt;
}

}  // namespace shell_registry
