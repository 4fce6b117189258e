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
  const auto [reading, writing] = open_pipe(Blocking::no, doing);
  const int child = checked(::fork(), doing);
  if (child == 0) {
    int error = 0;
    if (!work()) error = errno != 0 ? errno : EIO;
    ::_exit(::write(writing.get(), &error, sizeof error) < 0 ? 1 : 0);
  }
  while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  int error = 0;
  if (::read(reading.get(), &error, sizeof error) < 0) error = ECANCELED;
  if (error != 0) throw std::system_error(error, std::generic_category(), doing);
}

}  // namespace base
