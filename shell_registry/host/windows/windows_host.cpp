#include "shell_registry/host/local/local_host.hpp"
#include "shell_registry/host/local/temporary_files.hpp"
#include "shell_registry/host/windows/guardian.hpp"
#include "shell_registry/host/windows/windows_machine.hpp"
#include "shell_registry/registry.hpp"

namespace shell_registry {
namespace {

class WindowsHost final : public Host {
 public:
  explicit WindowsHost(boost::asio::io_context& io) : loop_(io) {}

  [[nodiscard]] EventLoop& loop() override { return loop_; }
  [[nodiscard]] Machine& machine() override { return *machine_; }
  [[nodiscard]] PrivateFiles& files() override { return files_; }

 private:
  /// It is declared first, so that it is destroyed last, and cleans up after the shells and the loop's
  /// threads have ended.
  FileGuardian guardian_;
  AsioLoop loop_;
  TemporaryFiles files_{loop_,
                        [this](const std::filesystem::path& path, auto /*kind*/) { guardian_.add(path); }};
  std::unique_ptr<Machine> machine_ = make_windows_machine(loop_, files_);
};

}  // namespace

std::unique_ptr<Host> make_local_host(boost::asio::io_context& io, const Config& config) {
  if (config.sandbox) refuse_sandbox();
  return std::make_unique<WindowsHost>(io);
}

Dialects local_dialects() {
  return windows_dialects();
}

int keep_shell() {
  refuse_sandbox();
}

}  // namespace shell_registry
