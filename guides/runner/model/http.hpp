#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "guides/runner/client/wait.hpp"

namespace guide {

struct HttpReply {
  long status = 0;
  std::string body;
  /// Zero if there was neither retry-after-ms nor Retry-After.
  Seconds retry_after{0};
};

/// The connection was refused, or ended before the reply did.
struct ConnectionLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Posts JSON, and follows no redirect. Throws Timeout, Aborted, ConnectionLost, or std::runtime_error if no
/// reply came for another reason.
[[nodiscard]] HttpReply post_json(const std::string& url, const std::vector<std::string>& headers,
                                  const std::string& body, Deadline deadline);

}  // namespace guide
