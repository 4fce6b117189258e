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

#include "base/environment.hpp"
#include "base/posix/system.hpp"
#include "base/programs.hpp"
#include "shell_registry/dialects/dialect.hpp"
#include "shell_registry/host/directories.hpp"
#include "shell_registry/host/machine.hpp"
#include "shell_registry/host/posix/guardian.hpp"
#include "shell_registry/host/posix/local_shell.hpp"
#include "shell_registry/host/posix/processes.hpp"
#include "shell_registry/host/posix/session_killer.hpp"
#include "shell_registry/host/posix/watched_descriptor.hpp"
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

/// Discards only a bounded amount, so that a flood does not hold up the loop.
void discard_output(ShellProcess& shell) {
  constexpr int most_reads = 64;
  for (int read = 0; read < most_reads; ++read) {
    if (shell.tty().read().empty() && shell.pipe().read().empty()) return;
  }
}

/// The machine that this process runs on.
class LocalMachine final : public Machine {
 public:
  LocalMachine(AsioLoop& loop, Guardian& guardian, PrivateFiles& files)
      : loop_(loop), guardian_(guardian), files_(files), confiner_(make_confiner(loop, files)) {}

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

  [[nodiscard]] SystemTools system_tools() const override {
    SystemTools tools;
    // NixOS has next to nothing in the usual folders.
    tools.path += ':' + environment()["PATH"];
    return tools;
  }

  [[nodiscard]] std::optional<ShellProgram> find_shell(const std::string& name, const Variables& environment,
                                                       const std::string& directory) const override {
    if (name.size() > max_path_bytes) return std::nullopt;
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
    if (auto bad = check_directory_name(asked)) return std::move(*bad);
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
    Launch completed = launch;
    auto confinement = confiner_->confinement_for(completed);
    return start_local_shell(loop_, completed, files_, guardian_, last_addressed_, std::move(confinement));
  }

  void end(std::unique_ptr<ShellProcess> shell, Duration time_to_exit, std::function<void()> done) override {
    const int session = shell->tree().pid();
    SessionKiller::Orders orders = guardian_.orders(session);
    orders.time_to_exit = time_to_exit;
    guardian_.set_orders(orders);
    endings_.emplace(session, Ending{std::move(shell), SessionKiller(orders, loop_.now()), std::move(done)});
    // The first step is taken at once, so that nothing more of the shell's command runs.
    go_on_ending(session);
  }

 private:
  struct Ending {
    std::unique_ptr<ShellProcess> shell;
    SessionKiller killer;
    std::function<void()> done;
    AsioLoop::Timer next_step;
  };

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

  void go_on_ending(int session) {
    using enum SessionKiller::Stage;
    Ending& ending = endings_.at(session);
    const Duration pause = ending.killer.step(session_members({&session, 1}), loop_.now());
    const SessionKiller::Orders& orders = ending.killer.orders();
    if (orders != guardian_.orders(session)) guardian_.set_orders(orders);
    if (ending.shell) discard_output(*ending.shell);
    // Close the control channel, since sh does not act on HUP while it waits for a line.
    if (orders.stage == exiting) ending.shell->control().close();
    // Close the shell's descriptors before the killing. Looking at processes takes descriptors, and there may
    // be no others left.
    if (ending.shell && orders.stage >= killing) {
      using enum Guardian::Outlet;
      for (const auto outlet : {terminal, pipe, lifeline}) guardian_.hold(session, outlet, -1);
      ending.shell.reset();
    }
    ending.next_step = loop_.at(loop_.now() + pause, [this, session, is_done = orders.stage == done] {
      is_done ? reap(session) : go_on_ending(session);
    });
  }

  void reap(int session) {
    guardian_.drop_session(session);
    const auto ended = endings_.extract(session);
    unreaped_.push_back(session);
    std::erase_if(unreaped_, [](int pid) { return ::waitpid(pid, nullptr, WNOHANG) != 0; });
    // A screen is many small blocks, which the allocator would keep for good.
    base::release_free_memory();
    ended.mapped().done();
    loop_.wake();
  }

  AsioLoop& loop_;
  Guardian& guardian_;
  PrivateFiles& files_;
  std::unique_ptr<Confiner> confiner_;
  std::optional<WatchedDescriptor> guardian_exit_;
  /// By session.
  std::map<int, Ending> endings_;
  std::vector<int> unreaped_;
  Time last_addressed_;
};

}  // namespace

std::unique_ptr<Machine> make_local_machine(AsioLoop& loop, Guardian& guardian, PrivateFiles& files) {
  return std::make_unique<LocalMachine>(loop, guardian, files);
}

}  // namespace shell_registry
