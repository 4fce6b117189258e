#include "protocol/core/uri.hpp"

#include <algorithm>
#include <cctype>

#include "base/ascii.hpp"
#include "base/escapes.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace mcp {
namespace {

std::string_view take_segment(std::string_view& text) {
  const auto segment = text.substr(0, text.find('/'));
  text.remove_prefix(segment.size());
  return segment;
}

bool starts_with_drive(std::string_view path) {
  return path.size() >= 2 && base::is_letter(path[0]) && path[1] == ':' &&
         (path.size() == 2 || path[2] == '\\');
}

/// `host` is empty for this machine.
std::optional<std::filesystem::path> windows_path(std::string_view host, std::string path) {
  // Some clients put the drive where the host belongs, as in file://C:/a, and others a share in the path.
  if (!host.empty()) path.insert(0, "//" + base::percent_decoded(host));
  if (!base::utf8::is_valid(path) || path.find('\0') != std::string::npos) return std::nullopt;
  std::ranges::replace(path, '/', '\\');
  const std::size_t slashes = std::min(path.find_first_not_of('\\'), path.size());
  std::string_view rest = std::string_view(path).substr(slashes);
  // A drive alone would mean its current directory. VS Code writes drives in small letters.
  if (starts_with_drive(rest))
    return static_cast<char>(std::toupper(rest[0])) + std::string(rest.size() == 2 ? ":\\" : rest.substr(1));
  std::string share = "\\\\" + std::string(rest);
  // Paths that start with `\\.` or `\\?` name devices, not shares.
  const std::string_view server = base::take_until(rest, '\\');
  if (slashes < 2 || server == "." || server == "?" || rest.empty()) return std::nullopt;
  return share;
}

}  // namespace

std::optional<std::filesystem::path> local_path(std::string_view uri, base::System system) {
  if (base::lower_case(uri.substr(0, 5)) != "file:") return std::nullopt;
  uri.remove_prefix(5);
  std::string_view host;
  if (uri.starts_with("//")) {
    uri.remove_prefix(2);
    host = take_segment(uri);
    if (base::lower_case(host) == "localhost") host = {};
  }
  auto path = base::percent_decoded(uri);
  if (system == base::System::windows) return windows_path(host, std::move(path));
  if (!host.empty() || !path.starts_with('/') || path.find('\0') != std::string::npos) return std::nullopt;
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
