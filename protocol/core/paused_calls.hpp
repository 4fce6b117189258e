#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>

#include "protocol/call.hpp"

namespace mcp {

/// A stateless client can be asked only through a call's result. So a call that has a question halfway
/// through is answered with the question, and waits here. When the client repeats the call with the answer,
/// the repeat takes the paused call's place.
class PausedCalls {
 public:
  struct Question {
    std::string text;
    std::function<void(Verdict)> then;
  };
  struct Paused {
    std::string token;
    std::shared_ptr<Exchange> exchange;
    /// The client has been sent only the first of these.
    std::deque<Question> questions;
  };

  PausedCalls() = default;
  PausedCalls(const PausedCalls&) = delete;
  ~PausedCalls();

  /// For a call that is in flight, or paused already.
  void ask(const std::shared_ptr<Exchange>& exchange, Question question);

  /// Whether a request with these parameters repeats a call that was paused. It must never run its tool.
  [[nodiscard]] static bool is_repeat(const Json& params);
  /// Removes the paused call that `params` repeats. The exchange is null if the token is unknown, or the tool
  /// or its arguments differ.
  Paused take(const Json& params);
  /// Resumes a call that is in flight again: delivers the verdict, and then any question or result that came
  /// up during the pause.
  void go_on(Paused paused);

 private:
  std::deque<Paused> paused_;
};

}  // namespace mcp
