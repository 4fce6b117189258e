#pragma once

#include <string>
#include <vector>

#include "guides/runner/client/wait.hpp"

namespace guide {

struct HttpReply {
  long status = 0;
  std::string body;
  /// Zero if there was no Retry-After.
  Seconds retry_after{0};
};

/// Posts JSON, and follows no redirect. Throws Timeout, Aborted, or std::runtime_error if no reply came.
[[nodiscard]] HttpReply post_json(const std::string& url, const std::vector<std::string>& headers,
                                  const std::string& body, Deadline deadline);

}  // namespace guide
