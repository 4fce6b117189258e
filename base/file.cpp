#include "base/file.hpp"

namespace base {

std::optional<std::string> File::contents_of(const std::string& path, std::uint64_t max_bytes) {
  const auto length = length_of(path);
  if (!length || *length > max_bytes) return std::nullopt;
  try {
    std::string text(*length, '\0');
    text.resize(File(path, Access::read, *length).read(0, text.data(), text.size()));
    return text;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

}  // namespace base
