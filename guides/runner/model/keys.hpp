#pragma once

#include <map>
#include <string>

#include "guides/runner/client/client.hpp"

namespace guide {

/// The providers' API keys.
class Keys {
 public:
  /// Takes them out of this process's environment, and out of what /proc shows of it. Call it before any
  /// thread starts.
  Keys();

  /// Throws Mistake if the variable was not set, or can't be a key.
  [[nodiscard]] const std::string& get(const std::string& variable) const;
  /// Hides the keys in a text, or in every string of a value.
  [[nodiscard]] std::string redact(std::string text) const;
  [[nodiscard]] Json redact_all(const Json& value) const;

 private:
  std::map<std::string, std::string> by_variable_;
};

}  // namespace guide
