#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace shell_registry {

/// The checksum that far machines have too. It guards against garbling, and against nobody's intent.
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
