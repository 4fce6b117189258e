#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/posix/system.hpp"

namespace base {

using Environment = std::map<std::string, std::string, std::less<>>;

/// This process's.
inline Environment environment() {
  Environment variables;
  for (char** entry = environment_entries(); *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const auto equals = text.find('='); equals != std::string_view::npos)
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

}  // namespace base
