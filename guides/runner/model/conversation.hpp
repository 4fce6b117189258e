#pragma once

#include <string>
#include <vector>

#include "guides/runner/model/keys.hpp"
#include "guides/runner/model/wire.hpp"

namespace guide {

struct ModelSettings {
  std::string provider, model;
  /// Empty for the provider's own address.
  std::string base_url;
  /// How often a request is repeated after a rate limit, a server's error, a lost connection or a time-out.
  int retries = 3;
  Seconds request_timeout{120};
  /// The most replies that the model may give in one scenario.
  int max_steps = 40;
};

/// A conversation with a model, from whose replies the keys are removed.
class Conversation {
 public:
  Conversation(const ModelSettings& settings, const Keys& keys, std::string system, std::string prompt,
               Json tools);

  /// The model's next reply. Adds the cause of each retry to `retries`. Throws Timeout at the deadline, and
  /// std::runtime_error for any other failure.
  Turn next(const Deadline& deadline, std::vector<std::string>& retries);
  void answer(const std::vector<ToolAnswer>& answers) {
    wire_->append(request_[wire_->history_field()], answers);
  }

 private:
  void open(const WireFormat& wire);
  /// Sends the request. If it is the first and is refused, tries the provider's other formats.
  HttpReply post(const Deadline& deadline);
  Turn read_turn(const std::string& body);

  const ModelSettings& settings_;
  const Keys& keys_;
  const std::string base_, system_, prompt_;
  const Json tools_;
  const WireFormat* wire_ = nullptr;
  Json request_;
  bool begun_ = false;
};

}  // namespace guide
