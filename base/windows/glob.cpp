#include "base/glob.hpp"

namespace base {

// Not PathMatchSpec, which has DOS's rules for dots and takes `;` for a list.
bool matches_glob(const std::string& pattern, const std::string& text) {
  std::size_t next = 0;
  // After a mismatch, the latest star takes one more byte. No earlier star could do better.
  std::size_t after_star = std::string::npos;
  std::size_t star_end = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (next < pattern.size() && pattern[next] == '*') {
      after_star = ++next;
      star_end = at;
    } else if (next < pattern.size() && (pattern[next] == '?' || pattern[next] == text[at])) {
      ++next;
      ++at;
    } else if (after_star != std::string::npos) {
      next = after_star;
      at = ++star_end;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', next) == std::string::npos;
}

}  // namespace base
