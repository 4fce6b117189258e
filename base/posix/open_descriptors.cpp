#include "base/posix/open_descriptors.hpp"

#include <algorithm>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/posix/folder.hpp"

namespace base {

std::vector<int> open_descriptors() {
  if (auto listed = numbered_entries("/dev/fd")) return std::move(*listed);
  std::vector<int> open;
  constexpr rlim_t max_tried = 65'536;
  rlimit limit{.rlim_cur = max_tried};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  for (int number = 0; number < static_cast<int>(std::min(limit.rlim_cur, max_tried)); ++number) {
    if (::fcntl(number, F_GETFD) >= 0) open.push_back(number);
  }
  return open;
}

void close_from(int first, Closing closing) {
  if (try_close_range(first, closing)) return;
  for (const int descriptor : open_descriptors()) {
    if (descriptor < first) continue;
    if (closing == Closing::now) ::close(descriptor);
    if (closing == Closing::on_exec) ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
}

}  // namespace base
