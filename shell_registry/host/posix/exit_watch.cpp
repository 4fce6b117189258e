#include "shell_registry/host/posix/exit_watch.hpp"

#include <cerrno>
#include <memory>
#include <utility>

#include <sys/wait.h>

#include "base/posix/system.hpp"
#include "base/posix/thread.hpp"
#include "shell_registry/host/posix/os.hpp"

namespace shell_registry {

base::Descriptor watch_exit(int child) {
  if (base::Descriptor process = os::open_process(child)) return process;
  // A thread, because SIGCHLD belongs to the program that embeds us. The pipe closes when the thread ends.
  auto ends = base::open_pipe(base::Blocking::no, "watching a process");
  base::start_thread([child, writing = std::make_shared<base::Descriptor>(std::move(ends[1]))] {
    siginfo_t exit{};
    while (::waitid(P_PID, child, &exit, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
  }).detach();
  return std::move(ends[0]);
}

}  // namespace shell_registry
