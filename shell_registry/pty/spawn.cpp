#include "shell_registry/pty/spawn.hpp"

#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utmp.h>

#include <boost/asio/io_context.hpp>
#include <boost/process/v2/posix/default_launcher.hpp>
#include <boost/process/v2/process.hpp>

#include "shell_registry/pty/landlock.hpp"

namespace shell_registry {
namespace {

namespace process = boost::process::v2;
using Launcher = process::posix::default_launcher;

/// A Boost.Process initializer. Both functions run in the child, between fork and exec.
struct OnTerminal {
  boost::system::error_code on_exec_setup(Launcher& launcher, const process::filesystem::path& /*program*/,
                                          const char* const*& /*argv*/) const {
    sigset_t none;
    ::sigemptyset(&none);
    for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);

    if (::login_tty(terminal) != 0 || ::dup2(input, STDIN_FILENO) < 0 || ::chdir(directory) != 0 ||
        (rules && !rules->enforce())) {
      return {errno, boost::system::system_category()};
    }
    // Boost 1.81 closes only the descriptors above the pipe on which it reports errors.
    for (int fd = STDERR_FILENO + 1; fd < launcher.fd_whitelist.back(); ++fd)
      ::fcntl(fd, F_SETFD, FD_CLOEXEC);
    return {};
  }

  /// Boost would call exit(), and so run this program's exit handlers in the child.
  static void on_exec_error(Launcher& /*launcher*/, const process::filesystem::path& /*program*/,
                            const char* const*& /*argv*/, const boost::system::error_code& /*error*/) {
    ::_exit(127);
  }

  int terminal;
  int input;
  const char* directory;
  const std::optional<WriteRules>& rules;
};

}  // namespace

int spawn_on_terminal(const Launch& launch, int terminal, int input) {
  std::optional<WriteRules> rules;
  if (launch.writable) rules.emplace(*launch.writable);
  std::vector<const char*> environment;
  environment.reserve(launch.environment.size() + 1);
  for (const std::string& entry : launch.environment) environment.push_back(entry.c_str());
  environment.push_back(nullptr);

  // A context of its own: the child rebuilds the launching context's reactor, and might throw doing so.
  boost::asio::io_context unused;
  Launcher launcher;
  launcher.env = environment.data();
  try {
    launcher(unused.get_executor(), launch.program.string(), launch.arguments,
             OnTerminal{terminal, input, launch.directory.c_str(), rules})
        .detach();
  } catch (const boost::system::system_error& error) {
    // A child that failed to exec may be left for us to reap.
    if (launcher.pid > 0 && ::waitpid(launcher.pid, nullptr, WNOHANG) == 0) discard_child(launcher.pid);
    throw std::system_error(error.code().value(), std::generic_category(),
                            "starting " + launch.program.string());
  }
  return launcher.pid;
}

void discard_child(int pid) {
  ::kill(pid, SIGKILL);
  ::waitpid(pid, nullptr, 0);
}

}  // namespace shell_registry
