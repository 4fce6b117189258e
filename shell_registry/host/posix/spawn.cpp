#include "shell_registry/host/posix/spawn.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/posix/default_launcher.hpp>
#include <boost/process/v2/process.hpp>

#include "base/posix/descriptor.hpp"
#include "base/posix/open_descriptors.hpp"

namespace shell_registry {
namespace {

namespace process = boost::process::v2;
using Launcher = process::posix::default_launcher;

/// Never Boost's error pipe, which is opened after the terminal and so has a higher number.
constexpr int spare_descriptor = 3;

/// Leads a new session, with `terminal` as its controlling terminal and as stdin, stdout and stderr.
bool take_terminal(int terminal) {
  return ::setsid() >= 0 && ::ioctl(terminal, TIOCSCTTY, 0) == 0 && ::dup2(terminal, STDIN_FILENO) >= 0 &&
         ::dup2(terminal, STDOUT_FILENO) >= 0 && ::dup2(terminal, STDERR_FILENO) >= 0;
}

/// A Boost.Process initializer. The `on_exec` functions run in the child, between fork and exec.
struct OnTerminal {
  boost::system::error_code on_exec_setup(Launcher& /*launcher*/,
                                          const process::filesystem::path& /*program*/,
                                          const char* const*& /*argv*/) const {
    sigset_t none;
    sigemptyset(&none);
    for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);

    if (!take_terminal(terminal) || !confinement.enter() || ::chdir(directory) != 0 ||
        ::dup2(control, control_place) < 0) {
      return {errno, boost::system::system_category()};
    }
    // Boost 1.81 closes only the descriptors above the pipe on which it reports errors, and before Linux 5.9
    // none.
    base::close_from(STDERR_FILENO + 1, base::Closing::on_exec);
    ::fcntl(control_place, F_SETFD, 0);
    base::restore_descriptor_limit();
    return {};
  }

  /// Boost would call exit(), and so run this program's exit handlers in the child.
  static void on_exec_error(Launcher& /*launcher*/, const process::filesystem::path& /*program*/,
                            const char* const*& /*argv*/, const boost::system::error_code& /*error*/) {
    ::_exit(127);
  }

  void on_error(Launcher& /*launcher*/, const process::filesystem::path& /*program*/,
                const char* const*& /*argv*/, const boost::system::error_code& /*error*/) const {
    failed = true;
  }

  int terminal;
  int control;
  int control_place;
  const char* directory;
  const Confinement& confinement;
  bool& failed;
};

/// Where there are no pidfds, as on macOS, Boost's handle for a child takes over SIGCHLD and then resets it.
class SavedChildAction {
 public:
  SavedChildAction() { ::sigaction(SIGCHLD, nullptr, &action_); }
  SavedChildAction(const SavedChildAction&) = delete;
  ~SavedChildAction() { ::sigaction(SIGCHLD, &action_, nullptr); }

 private:
  struct sigaction action_{};
};

/// Boost 1.81 leaks a descriptor if it runs out of them after the fork.
void require_descriptors(int any) {
  std::array<base::Descriptor, 6> needed;
  for (base::Descriptor& each : needed)
    each = base::Descriptor(::fcntl(any, F_DUPFD_CLOEXEC, 0), "starting a shell");
}

}  // namespace

int spawn_on_terminal(const Launch& launch, int terminal, int control, const Confinement& confinement) {
  std::vector<std::string> entries;
  entries.reserve(launch.environment.size());
  for (const auto& [name, value] : launch.environment)
    entries.push_back(std::string(name).append("=").append(value));
  std::vector<const char*> environment;
  environment.reserve(entries.size() + 1);
  for (const std::string& entry : entries) environment.push_back(entry.c_str());
  environment.push_back(nullptr);

  require_descriptors(terminal);
  const SavedChildAction saved;
  // A context of its own: the child rebuilds the launching context's reactor, and might throw doing so.
  boost::asio::io_context unused;
  Launcher launcher;
  launcher.env = environment.data();
  if (launch.terminal_input) launcher.fd_whitelist.push_back(spare_descriptor);
  bool failed = false;
  try {
    launcher(unused.get_executor(), launch.program, launch.arguments,
             OnTerminal{terminal, control, launch.terminal_input ? spare_descriptor : STDIN_FILENO,
                        launch.directory.c_str(), confinement, failed})
        .detach();
  } catch (const boost::system::system_error& error) {
    // The child runs, and only Boost's handle for it is missing, because the kernel has refused a pidfd.
    if (launcher.pid > 0 && !failed) return launcher.pid;
    // A child that failed to exec may be left for us to reap.
    if (launcher.pid > 0 && ::waitpid(launcher.pid, nullptr, WNOHANG) == 0) discard_child(launcher.pid);
    throw std::system_error(error.code().value(), std::generic_category(), "starting " + launch.program);
  }
  return launcher.pid;
}

void discard_child(int pid) {
  ::kill(pid, SIGKILL);
  ::waitpid(pid, nullptr, 0);
}

}  // namespace shell_registry
