#include "shell_registry/host/windows/md5.hpp"

#include <array>

#include "base/hex.hpp"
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
  return base::hex_encoded({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

}  // namespace shell_registry
