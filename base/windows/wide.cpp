#include "base/windows/wide.hpp"

#include <windows.h>

namespace base {

std::wstring wide(std::string_view text) {
  // No byte becomes more than one unit.
  std::wstring result(text.size(), L'\0');
  result.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), result.data(),
                                      static_cast<int>(result.size())));
  return result;
}

std::string narrow(std::wstring_view text) {
  // No unit becomes more than three bytes.
  std::string result(3 * text.size(), '\0');
  result.resize(::WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), result.data(),
                                      static_cast<int>(result.size()), nullptr, nullptr));
  return result;
}

int compare_ignoring_case(std::wstring_view one, std::wstring_view other) {
  // An empty view may have a null pointer, which the call refuses.
  if (one.empty() || other.empty()) return one.compare(other);
  return ::CompareStringOrdinal(one.data(), static_cast<int>(one.size()), other.data(),
                                static_cast<int>(other.size()), TRUE) -
         CSTR_EQUAL;
}

}  // namespace base
