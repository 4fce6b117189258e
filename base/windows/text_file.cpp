#include "base/text_file.hpp"

#include "base/strings.hpp"
#include "base/windows/file_io.hpp"
#include "base/windows/handle.hpp"

namespace base {

std::string read_text_file(const std::filesystem::path& file, std::size_t max_bytes) {
  const auto failure = [] {
    return std::system_error(static_cast<int>(::GetLastError()), std::system_category());
  };
  if (!is_regular_file(file)) throw std::runtime_error("Not a regular file");
  const Handle opened(
      ::CreateFileW(file.c_str(), GENERIC_READ, share_all, nullptr, OPEN_EXISTING, 0, nullptr));
  if (!opened) throw failure();
  const auto length = regular_length(opened.get());
  if (!length) throw std::runtime_error("Not a regular file");
  if (*length > max_bytes) throw std::runtime_error("Larger than " + counted(max_bytes, "byte"));
  std::string text(*length, '\0');
  const auto size = read_at(opened.get(), 0, text);
  if (!size) throw failure();
  text.resize(*size);
  if (text.find('\0') != std::string::npos) throw std::runtime_error("Not UTF-8 text; it may be UTF-16");
  return text;
}

}  // namespace base
