#include "shell_registry/network/target.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/strings.hpp"
#include "shell_registry/network/address.hpp"

namespace shell_registry::network {
namespace {

constexpr std::size_t max_name_bytes = 253;
constexpr std::size_t max_label_bytes = 63;

bool is_label(std::string_view label) {
  return !label.empty() && label.size() <= max_label_bytes &&
         std::ranges::all_of(label, [](char byte) { return base::is_name_part(byte) || byte == '-'; });
}

/// Whether inet_aton, and so getaddrinfo, would take the label for part of an address.
bool is_numeric_label(std::string_view label) {
  if (label.starts_with("0x"))
    return label.find_first_not_of("0123456789abcdef", 2) == std::string_view::npos;
  return std::ranges::all_of(label, base::is_digit);
}

bool is_host_name(std::string_view name) {
  if (name.empty() || name.size() > max_name_bytes || name.ends_with('.')) return false;
  std::string_view label;
  while (!name.empty()) {
    label = base::take_until(name, '.');
    if (!is_label(label)) return false;
  }
  return !is_numeric_label(label);
}

}  // namespace

std::optional<std::string> normal_host(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']') && base::has_any(text, ":"))
    text = text.substr(1, text.size() - 2);
  else if (text.ends_with('.') && !base::has_any(text, ":"))
    text.remove_suffix(1);
  if (const auto address = Address::parse(text)) return address->text();
  std::string name = base::lower_case(text);
  if (!is_host_name(name)) return std::nullopt;
  return name;
}

std::optional<Target> Target::parse(std::string_view text, std::optional<std::uint16_t> default_port) {
  std::optional<std::uint16_t> port = default_port;
  const std::size_t colon = text.find(':', text.starts_with('[') ? text.find(']') : 0);
  if (colon != std::string_view::npos) {
    const std::string_view digits = text.substr(colon + 1);
    if (!std::ranges::all_of(digits, base::is_digit)) return std::nullopt;
    port = base::parse_number<std::uint16_t>(digits);
  }
  auto host = normal_host(text.substr(0, colon));
  if (!host || port.value_or(0) == 0) return std::nullopt;
  return Target{std::move(*host), *port};
}

std::string Target::text() const {
  return (base::has_any(host, ":") ? '[' + host + ']' : host) + ':' + std::to_string(port);
}

}  // namespace shell_registry::network
