#include "shell_registry/host/posix/local_machine.hpp"

#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <map>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include <sys/wait.h>
#include <unistd.h>

#include "base/posix/environment.hpp"
#include "base/posix/programs.hpp"
#include "base/posix/system.hpp"
#include "shell_registry/dialects/dialect.hpp"
#include "shell_registry/host/directories.hpp"
#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/posix/asio_loop.hpp"
#include "shell_registry/host/posix/guardian.hpp"
#include "shell_registry/host/posix/local_shell.hpp"
#include "shell_registry/host/posix/processes.hpp"
#include "shell_registry/host/posix/session_killer.hpp"
#include "shell_registry/host/private_files.hpp"
#include "shell_registry/sandbox/confinement.hpp"
#include "shell_registry/sandbox/writable_folders.hpp"

namespace shell_registry {
namespace {

/// A parent that ignores SIGCHLD passes that on, and the kernel would then discard our children's statuses.
void keep_exit_statuses() {
  struct sigaction action{};
  ::sigaction(SIGCHLD, nullptr, &action);
  if (action.sa_handler == SIG_IGN) std::signal(SIGCHLD, SIG_DFL);
}

/// The machine that this process runs on.
class LocalMachine final : public Machine {
 public:
  LocalMachine(AsioLoop& loop, Guardian& guardian, PrivateFiles& files)
      : loop_(loop), guardian_(guardian), files_(files), confiner_(make_confiner(files)) {}

  [[nodiscard]] Variables environment() const override { return base::environment(); }

  [[nodiscard]] std::string current_directory() const override {
    std::error_code ignored;
    return std::filesystem::current_path(ignored);
  }

  [[nodiscard]] bool has_locale(const std::string& name) const override {
#if defined(__linux__) && !defined(__GLIBC__)
    // musl accepts any name, whatever locales the shell's own C library has.
    return false;
#endif
    locale_t locale = ::newlocale(LC_CTYPE_MASK, name.c_str(), nullptr);
    if (locale != nullptr) ::freelocale(locale);
    return locale != nullptr;
  }

  [[nodiscard]] std::optional<ShellProgram> find_shell(const std::string& name, const Variables& environment,
                                                       const std::string& directory) const override {
    const auto folders = environment.find("PATH");
    const auto path = base::find_program(
        name.find('/') == std::string::npos ? name : (std::filesystem::path(directory) / name).string(),
        folders != environment.end() ? folders->second.c_str() : nullptr);
    if (!path) return std::nullopt;
    // A link's target comes first, since sh is bash on some systems.
    std::error_code ignored;
    const Dialect* target = dialect_named(std::filesystem::canonical(*path, ignored).filename().string());
    return ShellProgram{*path, target != nullptr ? target : dialect_named(path->filename().string())};
  }

  [[nodiscard]] Outcome<std::string> resolve_directory(const std::string& asked,
                                                       const std::string& base) const override {
    using Bad = error::BadDirectory;
    if (asked.find('\0') != std::string::npos) return Bad{asked, Bad::Cause::nul_byte};
    std::string path = absolute_directory(base::expand_home(asked), base);
    if (confiner_->can_enter(path)) return path;
    if (::access((path + "/.").c_str(), X_OK) != 0)
      return Bad{path, Bad::Cause::system, {errno, std::generic_category()}};
    return path;
  }

  [[nodiscard]] Outcome<Folders> writable_folders(const Sandbox& sandbox,
                                                  const Folders& workspace) const override {
    return shell_registry::writable_folders(sandbox, workspace);
  }

  std::unique_ptr<ShellProcess> spawn(const Launch& launch) override {
    keep_exit_statuses();
    keep_guardian_running();
    auto shell =
        start_local_shell(loop_, launch, files_, last_addressed_, confiner_->confinement_for(launch));
    guardian_.add_session(shell->tree().pid());
    return shell;
  }

  void end(std::unique_ptr<ShellProcess> shell, Duration grace, std::function<void()> done) override {
    await_exit(std::move(shell), loop_.now() + grace, std::move(done));
  }

 private:
  /// Starts the guardian, and another whenever that one is killed.
  void keep_guardian_running() {
    if (!guardian_.ensure_running() && guardian_exit_) return;
    guardian_exit_.reset();
    guardian_exit_.emplace(loop_, watch_exit(guardian_.pid()));
    guardian_exit_->when_readable([this] {
      guardian_exit_.reset();
      try {
        keep_guardian_running();
      } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the next spawn tries again
      }
    });
  }

  /// The terminal stays open meanwhile, since sh can run nothing once it has gone.
  void await_exit(std::shared_ptr<ShellProcess> shell, Time until, std::function<void()> done) {
    const int session = shell->tree().pid();
    if (loop_.now() >= until || shell->exit_code()) {
      // First, so that its descriptors are free for looking at processes when no others are left.
      shell.reset();
      return empty_session(session, SessionKiller({session}), std::move(done));
    }
    shell->tty().read();
    ending_[session] = loop_.at(loop_.now() + std::chrono::milliseconds(2),
                                [this, shell = std::move(shell), until, done = std::move(done)]() mutable {
                                  await_exit(std::move(shell), until, std::move(done));
                                });
  }

  void empty_session(int session, SessionKiller killer, std::function<void()> done) {
    const auto pause = killer.step();
    ending_[session] = loop_.at(loop_.now() + pause.value_or(std::chrono::milliseconds(0)),
                                [this, session, pause, killer = std::move(killer), done = std::move(done)] {
                                  if (pause) return empty_session(session, killer, done);
                                  reap(session);
                                  if (done) done();
                                  loop_.wake();
                                });
  }

  void reap(int session) {
    guardian_.drop_session(session);
    ending_.erase(session);
    unreaped_.push_back(session);
    std::erase_if(unreaped_, [](int pid) { return ::waitpid(pid, nullptr, WNOHANG) != 0; });
    // A screen is many small blocks, which the allocator would keep for good.
    base::release_free_memory();
  }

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

}  // namespace

std::unique_ptr<Machine> make_local_machine(AsioLoop& loop, Guardian& guardian, PrivateFiles& files) {
  return std::make_unique<LocalMachine>(loop, guardian, files);
}

}  // namespace shell_registry
