#include "base/posix/descriptor.hpp"

#include <array>
#include <cerrno>

#include <fcntl.h>
#include <unistd.h>

namespace base {

std::system_error system_failure(const std::string& doing) {
  return {errno, std::generic_category(), doing};
}

int checked(long result, const std::string& doing) {
  if (result < 0) throw system_failure(doing);
  return static_cast<int>(result);
}

void Descriptor::close() {
  if (fd_ >= 0) ::close(release());
}

std::optional<std::string> Descriptor::contents() const {
  std::string text;
  std::array<char, 16384> buffer;
  while (const ssize_t size = ::pread(fd_, buffer.data(), buffer.size(), static_cast<off_t>(text.size()))) {
    if (size < 0) return std::nullopt;
    text.append(buffer.data(), size);
  }
  return text;
}

std::string read_proc(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file ? file.contents().value_or("") : "";
}

}  // namespace base
