#include "server/workspace/small_file.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "base/strings.hpp"

namespace server {

std::string read_small_file(const std::filesystem::path& file, std::size_t max_bytes) {
  if (!is_regular_file(file)) throw std::runtime_error("Not a regular file");
  const auto size = file_size(file);
  if (size > max_bytes) throw std::runtime_error("Larger than " + std::to_string(max_bytes) + " bytes");

  std::string text(size, '\0');
  // O_NONBLOCK, in case it has become a FIFO since.
  const base::Descriptor opened(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  const auto count = opened ? read(opened.get(), text.data(), text.size()) : -1;
  if (count < 0) throw std::system_error(errno, std::generic_category());

  text.resize(count);
  if (text.find('\0') != std::string::npos) throw std::runtime_error("Not UTF-8 text; it may be UTF-16");
  return std::string(base::without_bom(text));
}

}  // namespace server
