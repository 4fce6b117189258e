#include "base/posix/child.hpp"

#include <cerrno>
#include <system_error>

#include <sys/wait.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "base/posix/system.hpp"

namespace base {
void run_in_child(const std::string& doing, const std::function<bool()>& work) {
  // The outcome comes through a pipe, since exit statuses are lost while SIGCHLD is ignored.
  auto ends = open_pipe(Blocking::yes, doing);
  const int child = checked(::fork(), doing);
  if (child == 0) {
    int error = 0;
    if (!work()) error = errno != 0 ? errno : EIO;
    ::_exit(::write(ends[1].get(), &error, sizeof error) < 0 ? 1 : 0);
  }
  while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  // Close our writing end, and then wait for the outcome, since the work may have gone on in a further
  // process.
  ends[1].close();
  int error = ECANCELED;
  while (::read(ends[0].get(), &error, sizeof error) < 0 && errno == EINTR) {
  }
  if (error != 0) throw std::system_error(error, std::generic_category(), doing);
}

}  // namespace base
