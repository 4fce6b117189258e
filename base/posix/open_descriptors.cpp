#include "base/posix/open_descriptors.hpp"

#include <algorithm>
#include <optional>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/posix/folder.hpp"

namespace base {
namespace {

/// Enough for the most shells that a server allows. macOS refuses a higher limit.
constexpr rlim_t wanted_descriptors = 10'240;

std::optional<rlimit>& inherited_limit() {
  static std::optional<rlimit> limit;
  return limit;
}

}  // namespace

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

void raise_descriptor_limit() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted_descriptors) return;
  const rlimit raised{std::min(wanted_descriptors, limit.rlim_max), limit.rlim_max};
  if (::setrlimit(RLIMIT_NOFILE, &raised) == 0) inherited_limit() = limit;
}

void restore_descriptor_limit() {
  if (const auto& limit = inherited_limit()) ::setrlimit(RLIMIT_NOFILE, &*limit);
}

}  // namespace base
