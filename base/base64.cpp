#include "base/base64.hpp"

#include <boost/beast/core/detail/base64.hpp>

namespace base {

namespace base64 = boost::beast::detail::base64;

std::string base64_encoded(std::string_view bytes) {
  std::string text(base64::encoded_size(bytes.size()), '\0');
  base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

bool append_base64_decoded(std::string_view text, std::string& bytes) {
  if (text.size() % 4 != 0) return false;
  const std::size_t before = bytes.size();
  bytes.resize(before + base64::decoded_size(text.size()));
  const auto [written, read] = base64::decode(bytes.data() + before, text.data(), text.size());
  bytes.resize(before + written);
  return std::string_view("==").starts_with(text.substr(read));
}

}  // namespace base
