#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/posix/asio_loop.hpp"
#include "shell_registry/host/posix/guardian.hpp"
#include "shell_registry/host/posix/session_killer.hpp"
#include "shell_registry/host/private_files.hpp"
#include "shell_registry/sandbox/confinement.hpp"

namespace shell_registry {

/// The machine that this process runs on.
class LocalMachine final : public Machine {
 public:
  LocalMachine(AsioLoop& loop, Guardian& guardian, PrivateFiles& files)
      : loop_(loop), guardian_(guardian), files_(files), confiner_(make_confiner(files)) {}

  [[nodiscard]] Variables environment() const override;
  [[nodiscard]] std::string current_directory() const override;
  [[nodiscard]] bool has_locale(const std::string& name) const override;
  [[nodiscard]] std::optional<ShellProgram> find_shell(const std::string& name, const Variables& environment,
                                                       const std::string& directory) const override;
  [[nodiscard]] Outcome<std::string> resolve_directory(const std::string& asked,
                                                       const std::string& base) const override;
  [[nodiscard]] Outcome<Folders> writable_folders(const Sandbox& sandbox,
                                                  const Folders& workspace) const override;
  std::unique_ptr<ShellProcess> spawn(const Launch& launch) override;
  void end(std::unique_ptr<ShellProcess> shell, Duration grace, std::function<void()> done) override;

 private:
  void keep_guardian_running();
  void await_exit(std::shared_ptr<ShellProcess> shell, Time until, std::function<void()> done);
  void empty_session(int session, SessionKiller killer, std::function<void()> done);
  void reap(int session);

  AsioLoop& loop_;
  Guardian& guardian_;
  PrivateFiles& files_;
  std::unique_ptr<Confiner> confiner_;
  std::optional<WatchedDescriptor> guardian_exit_;
  /// The next step for each session that is being emptied.
  std::map<int, AsioLoop::Timer> ending_;
  std::vector<int> unreaped_;
  Time last_addressed_;
};

}  // namespace shell_registry
