#include "shell_registry/host/posix/spawn.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <functional>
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

/// The control channel's place in a shell that reads the terminal. Boost's error pipe is never there, since
/// that is opened after the terminal and so has a higher number.
constexpr int spare_descriptor = 3;

using Preparation = std::function<bool()>;

/// Has this process lead a new session, with default signal handling, and with `descriptors` as its first and
/// only ones. `then` runs in that session, while the others are still open. Safe between fork and exec.
bool start_afresh(const std::vector<int>& descriptors, const Preparation& then) {
  sigset_t none;
  sigemptyset(&none);
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  if (::setsid() < 0 || !then()) return false;

  // Boost 1.81 closes only the descriptors above the pipe on which it reports errors, and before Linux 5.9
  // none.
  base::close_from(STDERR_FILENO + 1, base::Closing::on_exec);
  int place = 0;
  for (const int descriptor : descriptors) {
    if (::dup2(descriptor, place) < 0 || ::fcntl(place, F_SETFD, 0) < 0) return false;
    ++place;
  }
  base::restore_descriptor_limit();
  return true;
}

std::vector<int> descriptors_of_shell(const Launch& launch, int terminal, int control) {
  if (launch.terminal_input) return {terminal, terminal, terminal, control};
  return {control, terminal, terminal};
}

Preparation take_place(const Launch& launch, int terminal, const Confinement& confinement) {
  return [&launch, terminal, &confinement] {
    return ::ioctl(terminal, TIOCSCTTY, 0) == 0 && confinement.enter() &&
           ::chdir(launch.directory.c_str()) == 0;
  };
}

/// Words in the form that exec takes.
class WordList {
 public:
  explicit WordList(std::vector<std::string> words) : words_(std::move(words)) {
    for (std::string& word : words_) pointers_.push_back(word.data());
    pointers_.push_back(nullptr);
  }
  WordList(const WordList&) = delete;

  [[nodiscard]] char* const* get() const { return pointers_.data(); }

 private:
  std::vector<std::string> words_;
  std::vector<char*> pointers_;
};

WordList entries_of(const Variables& environment) {
  std::vector<std::string> entries;
  entries.reserve(environment.size());
  for (const auto& [name, value] : environment)
    entries.push_back(std::string(name).append("=").append(value));
  return WordList(std::move(entries));
}

/// A Boost.Process initializer. The `on_exec` functions run in the child, between fork and exec.
struct Afresh {
  boost::system::error_code on_exec_setup(Launcher& /*launcher*/,
                                          const process::filesystem::path& /*program*/,
                                          const char* const*& /*argv*/) const {
    if (first() && start_afresh(descriptors, then)) return {};
    return {errno, boost::system::system_category()};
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

  const std::vector<int>& descriptors;
  const Preparation& first;
  const Preparation& then;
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

/// Throws unless enough descriptors are free for a launch. Boost 1.81 leaks a descriptor if it runs out of
/// them after the fork.
void require_descriptors(int any) {
  std::array<base::Descriptor, 6> needed;
  for (base::Descriptor& each : needed)
    each = base::Descriptor(::fcntl(any, F_DUPFD_CLOEXEC, 0), "starting a shell");
}

int spawn(const std::string& program, const std::vector<std::string>& arguments, const Variables& variables,
          const std::vector<int>& descriptors, const Preparation& first, const Preparation& then) {
  const WordList environment = entries_of(variables);
  require_descriptors(descriptors.front());
  const SavedChildAction saved;
  // A context of its own: the child rebuilds the launching context's reactor, and might throw doing so.
  boost::asio::io_context unused;
  Launcher launcher;
  launcher.env = environment.get();
  if (descriptors.size() > spare_descriptor) launcher.fd_whitelist.push_back(spare_descriptor);
  bool failed = false;
  try {
    launcher(unused.get_executor(), program, arguments, Afresh{descriptors, first, then, failed}).detach();
  } catch (const boost::system::system_error& error) {
    // The child runs, and only Boost's handle for it is missing, because the kernel has refused a pidfd.
    if (launcher.pid > 0 && !failed) return launcher.pid;
    // A child that failed to exec may be left for us to reap.
    if (launcher.pid > 0 && ::waitpid(launcher.pid, nullptr, WNOHANG) == 0) discard_child(launcher.pid);
    throw std::system_error(error.code().value(), std::generic_category(), "starting " + program);
  }
  return launcher.pid;
}

}  // namespace

int spawn_on_terminal(const Launch& launch, int terminal, int control, const Confinement& confinement) {
  return spawn(
      launch.program, launch.arguments, launch.environment, descriptors_of_shell(launch, terminal, control),
      [&] { return confinement.move_in(); }, take_place(launch, terminal, confinement));
}

int Confinement::start(const Launch& launch, int terminal, int control) {
  return spawn_on_terminal(launch, terminal, control, *this);
}

void exec_on_terminal(const Launch& launch, int terminal, int control, const Confinement& confinement) {
  std::vector<std::string> words = launch.arguments;
  words.insert(words.begin(), launch.program);
  const WordList arguments(std::move(words));
  if (start_afresh(descriptors_of_shell(launch, terminal, control),
                   take_place(launch, terminal, confinement)))
    ::execve(launch.program.c_str(), arguments.get(), entries_of(launch.environment).get());
}

int spawn_helper(const std::vector<std::string>& command, const Variables& environment,
                 const std::vector<int>& descriptors) {
  const Preparation none = [] { return true; };
  return spawn(command.front(), {command.begin() + 1, command.end()}, environment, descriptors, none, none);
}

void discard_child(int pid) {
  ::kill(pid, SIGKILL);
  ::waitpid(pid, nullptr, 0);
}

}  // namespace shell_registry
