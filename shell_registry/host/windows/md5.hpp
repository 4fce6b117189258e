#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace shell_registry {

/// MD5, because far machines have `md5sum` too. It guards against garbling, and not against an attacker.
class Md5 {
 public:
  /// Throws std::system_error.
  Md5();

  void add(std::string_view bytes);
  /// In hexadecimal. Nothing may be added afterwards.
  std::string finish();

 private:
  std::shared_ptr<void> hash_;
};

}  // namespace shell_registry
