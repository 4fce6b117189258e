#include "protocol/core/uri.hpp"

#include "base/escapes.hpp"
#include "base/strings.hpp"

namespace mcp {
namespace {

std::string_view take_segment(std::string_view& text) {
  const auto segment = text.substr(0, text.find('/'));
  text.remove_prefix(segment.size());
  return segment;
}

}  // namespace

std::optional<std::filesystem::path> local_path(std::string_view uri) {
  if (base::lower_case(uri.substr(0, 5)) != "file:") return std::nullopt;
  uri.remove_prefix(5);
  if (uri.starts_with("//")) {
    uri.remove_prefix(2);
    const auto host = take_segment(uri);
    if (!host.empty() && base::lower_case(host) != "localhost") return std::nullopt;
  }
  auto path = base::percent_decoded(uri);
  if (!path.starts_with('/') || path.find('\0') != std::string::npos) return std::nullopt;
  return path;
}

std::optional<std::vector<std::string>> match_uri(std::string_view pattern, std::string_view uri) {
  std::vector<std::string> values;
  while (true) {
    const auto expected = take_segment(pattern);
    const auto actual = take_segment(uri);
    if (expected.starts_with('{') && !actual.empty()) {
      values.push_back(base::percent_decoded(actual));
    } else if (expected != actual) {
      return std::nullopt;
    }
    if (pattern.empty() != uri.empty()) return std::nullopt;
    if (pattern.empty()) return values;
    pattern.remove_prefix(1);
    uri.remove_prefix(1);
  }
}

}  // namespace mcp
