#include "shell_registry/files/checksum.hpp"

#include <boost/crc.hpp>

namespace shell_registry {

void Checksum::add(std::string_view bytes) {
  boost::crc_optimal<32, 0x04C11DB7> crc(remainder_);
  crc.process_bytes(bytes.data(), bytes.size());
  remainder_ = crc.get_interim_remainder();
  size_ += bytes.size();
}

std::string Checksum::text() const {
  // The size is summed too, lowest byte first.
  std::string size_bytes;
  for (std::uint64_t rest = size_; rest != 0; rest >>= 8) size_bytes += static_cast<char>(rest);
  Checksum whole = *this;
  whole.add(size_bytes);
  return std::to_string(~whole.remainder_) + '-' + std::to_string(size_);
}

}  // namespace shell_registry
