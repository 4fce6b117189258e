#pragma once

// Reading and rewriting HTTP/1, without I/O.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "shell_registry/network/filter.hpp"
#include "shell_registry/network/target.hpp"
#include "shell_registry/network/upstream.hpp"

namespace shell_registry::network {

/// A request that the proxy passes on, as opposed to one for a tunnel.
struct PlainRequest {
  std::string method;
  /// The URL's host, with the port unless that is 80.
  std::string authority;
  /// With the query.
  std::string path;
  std::string version;
  /// The header fields as whole lines, without those about the host, the connection or the proxy.
  std::string fields;
  /// Nothing if the body is chunked.
  std::optional<std::uint64_t> body_bytes;

  bool operator==(const PlainRequest&) const = default;
};

/// What a client asks of the proxy.
struct Request {
  Target target;
  /// Nothing if it wants a tunnel.
  std::optional<PlainRequest> plain;

  bool operator==(const Request&) const = default;
};

/// How many bytes there are up to the end of the first empty line, if that is within `max_head_bytes`.
std::optional<std::size_t> head_length(std::string_view bytes);
/// Takes CONNECT, or any other method with an absolute http:// URL.
std::optional<Request> parse_request(std::string_view head);
std::optional<unsigned> parse_status(std::string_view head);

/// The head to send to the target, or to `upstream` unless that is null.
std::string forwarded_head(const PlainRequest& request, const Upstream* upstream);
/// Asks `upstream` for a tunnel.
std::string connect_head(const Target& target, const Upstream& upstream);

/// Makes a response say that its connection closes, so that no client's pool uses it for another host.
std::unique_ptr<Filter> response_filter();

}  // namespace shell_registry::network
