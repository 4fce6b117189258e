#pragma once

#include <string>
#include <vector>

#include "guides/runner/model/keys.hpp"
#include "guides/runner/model/wire.hpp"

namespace guide {

struct ModelSettings {
  std::string provider, model;
  /// Empty for the provider's own.
  std::string base_url;
  /// Of one request, after a rate limit, overload or time-out.
  int retries = 3;
  Seconds request_timeout{120};
  /// Replies of the model in one scenario.
  int max_steps = 40;
};

/// A conversation with a model, from whose replies the keys are removed.
class Conversation {
 public:
  Conversation(const ModelSettings& settings, const Keys& keys, const std::string& system,
               const std::string& prompt, const Json& tools);

  /// The model's next reply. Adds the cause of each retry to `retries`. Throws Timeout at the deadline, and
  /// std::runtime_error for any other failure.
  Turn next(const Deadline& deadline, std::vector<std::string>& retries);
  void answer(const std::vector<ToolAnswer>& answers) { wire_.append(request_["messages"], answers); }

 private:
  Turn read_turn(const std::string& body);

  const ModelSettings& settings_;
  const Keys& keys_;
  const WireFormat& wire_;
  Json request_;
};

}  // namespace guide
