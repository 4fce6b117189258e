#include "base/posix/open_descriptors.hpp"

#include <algorithm>
#include <memory>

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/strings.hpp"

namespace base {

std::vector<int> open_descriptors() {
  std::vector<int> open;
  if (const std::unique_ptr<DIR, int (*)(DIR*)> listing{::opendir("/dev/fd"), ::closedir}) {
    while (const dirent* entry = ::readdir(listing.get())) {
      if (const auto number = parse_number<int>(entry->d_name)) open.push_back(*number);
    }
    return open;
  }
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
