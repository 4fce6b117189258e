#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/posix/descriptor.hpp"
#include "guides/runner/client/client.hpp"

namespace harness {

/// A model provider on loopback that speaks Anthropic's and OpenAI's formats, and answers 400 to a request
/// that breaks either's rules. It finds the scenario's id in the prompt, and plays the next entry of that
/// id's script, or the last one again:
///
///     {"calls": [{"name": ..., "arguments": ...}]}   uses tools
///     {"seen": ["42", "done"]}                       gives a verdict: whether any tool result had each text
///     {"text": ...}                                  only talks
///     {"status": 429, "retryAfter": 1, "body": ...}  is that HTTP reply, which may have "retryAfterMs" too
///     {"hang": true}                                 never answers
///     {"drop": 20}                                   closes the connection after so many bytes of the reply
///     {"cutOff": true, "calls": ...}                 says that the limit on tokens ended the reply
///
/// A request to judge a comparison plays the script "compare". `$KEY` in a reply stands for the API key.
class MockProvider {
 public:
  struct Request {
    guide::Json body;
    guide::Clock::time_point time;
  };

  /// What stands behind OpenAI's two paths.
  enum class Gateway { chat_only, reasoning_model, plain_model_without_chat };

  MockProvider(guide::Json scripts, std::string key, Gateway gateway = Gateway::chat_only);
  ~MockProvider();

  [[nodiscard]] std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }
  /// The valid requests for one script, in order.
  [[nodiscard]] std::vector<Request> requests(const std::string& script);

 private:
  void serve();
  /// Returns the HTTP reply, or nothing if the connection is to be left hanging.
  std::optional<std::string> respond(const std::string& head, const std::string& body);

  guide::Json scripts_;
  std::string key_;
  Gateway gateway_;
  base::Descriptor listener_;
  int port_ = 0;
  std::mutex mutex_;
  std::map<std::string, std::vector<Request>> requests_;
  std::thread thread_;
};

}  // namespace harness
