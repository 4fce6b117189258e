#include "base/text_file.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"
#include "base/strings.hpp"

namespace base {

std::string read_text_file(const std::filesystem::path& file, std::size_t max_bytes) {
  if (!is_regular_file(file)) throw std::runtime_error("Not a regular file");
  if (file_size(file) > max_bytes) throw std::runtime_error("Larger than " + counted(max_bytes, "byte"));
  // O_NONBLOCK, in case it has become a FIFO since.
  const Descriptor opened(::open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  auto text = opened ? opened.contents() : std::nullopt;
  if (!text) throw std::system_error(errno, std::generic_category());
  if (text->find('\0') != std::string::npos) throw std::runtime_error("Not UTF-8 text; it may be UTF-16");
  return std::move(*text);
}

}  // namespace base
