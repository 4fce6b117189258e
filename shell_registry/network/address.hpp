#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shell_registry::network {

/// An IP address. IPv4 is kept as `::ffff:a.b.c.d`, so that the two spellings are one address.
class Address {
 public:
  /// Takes four decimal numbers without leading zeros, or IPv6 without brackets or a zone.
  static std::optional<Address> parse(std::string_view text);
  /// Takes 4 or 16 bytes.
  static Address from_bytes(std::string_view bytes);

  [[nodiscard]] bool is_v4() const;
  /// The address's 4 or 16 bytes, in network order.
  [[nodiscard]] std::span<const std::uint8_t> bytes() const;
  [[nodiscard]] std::string text() const;

  /// `network` is written like `10.0.0.0/8`. False if it is malformed.
  [[nodiscard]] bool is_in(std::string_view network) const;
  /// Whether it stands for a host on the internet.
  [[nodiscard]] bool is_public() const;
  /// The IPv4 address that a NAT64 gateway passes this one on to. Any other stays as it is.
  [[nodiscard]] Address behind_nat64() const;

  bool operator==(const Address&) const = default;

 private:
  std::array<std::uint8_t, 16> bytes_{};
};

/// The addresses that a `normal_host` stands for without a lookup: itself if it is an address, and 127.0.0.1
/// and ::1 if it is `localhost`. None for any other name.
std::vector<Address> literal_addresses(std::string_view host);
/// Whether a `normal_host` is `localhost`, or an address that is not public.
bool is_private_literal(std::string_view host);

}  // namespace shell_registry::network
