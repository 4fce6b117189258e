#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <map>
#include <random>
#include <system_error>
#include <utility>

#include <malloc.h>
#include <sys/wait.h>

#include <boost/asio/post.hpp>

#include "base/posix/descriptor.hpp"
#include "base/posix/private_files.hpp"
#include "shell_registry/host/host.hpp"
#include "shell_registry/host/posix/guardian.hpp"
#include "shell_registry/host/posix/local_shell.hpp"

namespace shell_registry {
namespace {

class PosixHost final : public Host, LocalShell::Owner {
 public:
  explicit PosixHost(boost::asio::io_context& io) : io_(io), alarm_(io), guardian_exit_(io) {}

  [[nodiscard]] Time now() const override { return std::chrono::steady_clock::now(); }

  void on_wake(std::function<void()> wake) override { wake_ = std::move(wake); }

  void wake_at(Time time) override {
    // Waking early is harmless, and saves setting the timer twice for every command.
    if (time >= alarm_at_) return;
    alarm_at_ = time;
    alarm_.expires_at(time);
    alarm_.async_wait([this, alive = std::weak_ptr(alive_)](const boost::system::error_code& cancelled) {
      if (cancelled || alive.expired()) return;
      alarm_at_ = Time::max();
      wake_();
    });
  }

  void post(std::function<void()> work) override {
    boost::asio::post(io_, [work = std::move(work), alive = std::weak_ptr(alive_)] {
      if (!alive.expired()) work();
    });
  }

  Pty& spawn(const Launch& launch, Pty::Listener& listener) override {
    keep_exit_statuses();
    keep_guardian_running();
    auto pty = std::make_shared<LocalShell>(io_, launch, listener, static_cast<Owner&>(*this));
    guardian_.add_session(pty->pid());
    ptys_[pty->pid()] = pty;
    pty->start();
    return *pty;
  }

  std::filesystem::path private_folder(const std::string& name) override {
    // Once a cleaner of /tmp has deleted the folder, anyone can take its name.
    if (root_.empty() || base::is_foreign(root_)) {
      root_ = base::temporary_folder() / ("shell-registry-" + std::to_string(std::random_device()()));
      guardian_.add_path(root_);
    }
    base::ensure_private_folder(root_);
    base::ensure_private_folder(root_ / name);
    return root_ / name;
  }

  void remove_private_folder(const std::string& name) override {
    if (!root_.empty() && !base::is_foreign(root_)) base::remove_own(root_ / name);
  }

  void remove_at_exit(const std::filesystem::path& path) override { guardian_.add_path(path); }

 private:
  using Stream = boost::asio::posix::basic_stream_descriptor<boost::asio::io_context::executor_type>;

  /// A parent that ignores SIGCHLD passes that on, and the kernel would then discard our children's statuses.
  static void keep_exit_statuses() {
    struct sigaction action{};
    ::sigaction(SIGCHLD, nullptr, &action);
    if (action.sa_handler == SIG_IGN) std::signal(SIGCHLD, SIG_DFL);
  }

  /// Starts the guardian, and another whenever that one is killed.
  void keep_guardian_running() {
    if (!guardian_.ensure_running() && guardian_exit_.is_open()) return;
    boost::system::error_code failed;
    failed = guardian_exit_.close(failed);
    base::Descriptor process = open_process(guardian_.pid());
    if (guardian_exit_.assign(base::checked(process.get(), "watching a process"), failed))
      throw std::system_error(failed, "watching a process");
    process.release();
    guardian_exit_.async_wait(
        Stream::wait_read, [this, alive = std::weak_ptr(alive_)](const auto& cancelled) {
          if (cancelled || alive.expired()) return;
          try {
            const base::Descriptor spent(guardian_exit_.release());
            keep_guardian_running();
          } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the next spawn tries again
          }
        });
  }

  void on_event() override { wake_(); }

  void on_ended(int session) override {
    guardian_.drop_session(session);
    ptys_.erase(session);
    unreaped_.push_back(session);
    std::erase_if(unreaped_, [](int pid) { return ::waitpid(pid, nullptr, WNOHANG) != 0; });
    // A screen is many small blocks, which the allocator would keep for good.
    ::malloc_trim(0);
  }

  boost::asio::io_context& io_;
  boost::asio::steady_timer alarm_;
  Time alarm_at_ = Time::max();
  std::function<void()> wake_;
  std::filesystem::path root_;
  std::vector<int> unreaped_;
  // Destroyed after the terminals, so that its sweep finds them hung up.
  Guardian guardian_;
  Stream guardian_exit_;
  std::map<int, std::shared_ptr<LocalShell>> ptys_;
  /// Tells queued handlers whether we are still here.
  std::shared_ptr<bool> alive_ = std::make_shared<bool>();
};

}  // namespace

std::unique_ptr<Host> make_posix_host(boost::asio::io_context& io) {
  return std::make_unique<PosixHost>(io);
}

}  // namespace shell_registry
