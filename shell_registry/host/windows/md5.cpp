#include "shell_registry/host/windows/md5.hpp"

#include <array>

#include "base/windows/handle.hpp"

// After windows.h.
#include <bcrypt.h>

namespace shell_registry {

Md5::Md5() {
  static BCRYPT_ALG_HANDLE algorithm = [] {
    BCRYPT_ALG_HANDLE opened = nullptr;
    ::BCryptOpenAlgorithmProvider(&opened, BCRYPT_MD5_ALGORITHM, nullptr, 0);
    return opened;
  }();
  BCRYPT_HASH_HANDLE hash = nullptr;
  if (::BCryptCreateHash(algorithm, &hash, nullptr, 0, nullptr, 0, 0) < 0)
    throw base::system_failure("making a checksum", ERROR_NOT_SUPPORTED);
  hash_.reset(hash, ::BCryptDestroyHash);
}

void Md5::add(std::string_view bytes) {
  ::BCryptHashData(hash_.get(), reinterpret_cast<UCHAR*>(const_cast<char*>(bytes.data())), bytes.size(), 0);
}

std::string Md5::finish() {
  std::array<UCHAR, 16> digest{};
  ::BCryptFinishHash(hash_.get(), digest.data(), digest.size(), 0);
  constexpr std::string_view hex = "0123456789abcdef";
  std::string text;
  for (const UCHAR byte : digest) text += {hex[byte / hex.size()], hex[byte % hex.size()]};
  return text;
}

}  // namespace shell_registry
