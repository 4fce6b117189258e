#include "server/session/launch.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <system_error>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/environment.hpp"
#include "base/own_process.hpp"
#include "base/posix/open_descriptors.hpp"
#include "base/posix/signals.hpp"
#include "base/posix/system.hpp"
#include "base/private_files.hpp"
#include "server/session/background.hpp"
#include "server/session/session_caller.hpp"

namespace server::session {
namespace {

void unblock_signals() {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

/// The first client may have leaked a pipe to us. Whoever waits for that pipe's end would otherwise have to
/// wait until the session ends.
void close_descriptors_but(const std::vector<int>& kept) {
  for (const int descriptor : base::open_descriptors()) {
    if (descriptor > STDERR_FILENO && std::ranges::count(kept, descriptor) == 0) close(descriptor);
  }
}

/// Lets go of the first client's stdio. Returns the pipe that stderr now leads to.
base::Descriptor replace_stdio() {
  const base::Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC), "opening /dev/null");
  auto [read, written] = base::open_pipe(base::Blocking::no, "opening a pipe");
  dup2(nothing.get(), STDIN_FILENO);
  dup2(nothing.get(), STDOUT_FILENO);
  dup2(written.get(), STDERR_FILENO);
  return std::move(read);
}

/// Moves to /, so that the session keeps no file system busy. TMPDIR and HOME are made absolute first.
void leave_directory() {
  setenv("TMPDIR", base::temporary_folder().c_str(), 1);
  setenv("HOME", absolute(base::home_folder()).c_str(), 1);
  base::checked(chdir("/"), "entering /");
}

void refuse_first_client(int socket, const std::string& why) {
  ipc::Wire wire(socket, 0);
  wire.queue({Kind::refusal, {why}});
  wire.flush();
}

/// Runs in the forked child. It must not return into the front's code, whose descriptors it closes.
[[noreturn]] void become_background(Claim& claim, int first_client, const std::string& name,
                                    const Options& options) {
  int status = 0;
  try {
    // The second fork takes it out of the client's tree of processes, and out of reach of any terminal.
    setsid();
    if (base::checked(fork(), "starting a process") != 0) _exit(0);
    base::name_this_process("shell-session");
    unblock_signals();
    close_descriptors_but({claim.lock.get(), claim.listener.get(), first_client});
    base::Descriptor log_pipe = replace_stdio();
    leave_directory();
    run_background({name, options, claim, first_client, std::move(log_pipe)});
  } catch (const std::exception& failure) {
    if (first_client >= 0) refuse_first_client(first_client, failure.what());
    status = 1;
  }
  // After an exception in the middle of its work, the session has died, and its lock file must say so.
  if (status == 0 || first_client >= 0) claim.remove_files();
  _exit(status);
}

}  // namespace

base::Descriptor launch_background(const SessionFiles& files, const std::string& name,
                                   const Options& options) {
  // Hold signals back, since one MCP SDK ends its first server at once. A claim that was left half made would
  // pass for a dead session's.
  const base::BlockedSignals blocked;
  auto claim = files.claim();
  if (!claim) return {};
  const std::string doing = "starting a session's background process";
  std::array<base::Descriptor, 2> ends;
  pid_t child = 0;
  try {
    ends = base::open_socket_pair(base::Blocking::no, doing);
    // No exec follows, so the executable may have been deleted or replaced since this process started.
    child = base::checked(fork(), doing);
  } catch (const std::system_error&) {
    claim->remove_files();
    throw;
  }
  if (child == 0) become_background(*claim, ends[1].get(), name, options);
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  return std::move(ends[0]);
}

}  // namespace server::session
