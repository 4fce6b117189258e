#include "server/log_stream.hpp"

#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"

namespace server {

std::shared_ptr<const mcp::Stream> open_log_stream(const std::optional<std::filesystem::path>& file) {
  struct Owned {
    explicit Owned(base::Descriptor opened) : descriptor(std::move(opened)), stream(descriptor.get()) {}

    base::Descriptor descriptor;
    mcp::Stream stream;
  };
  const std::string doing = "Cannot log to " + file.value_or("stderr").string();
  const auto owned = std::make_shared<Owned>(base::Descriptor(
      file ? open(file->c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0600)
           : fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0),
      doing));
  return {owned, &owned->stream};
}

}  // namespace server
