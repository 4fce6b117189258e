#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/jsonrpc.hpp"
#include "protocol/link.hpp"

namespace mcp {

struct Exchange;

/// A handle on a request that may take time. Copies share it. Once it has been answered or cancelled, or its
/// connection is gone, further answers and progress are ignored.
class Call {
 public:
  explicit Call(std::shared_ptr<Exchange> exchange) : exchange_(std::move(exchange)) {}

  [[nodiscard]] std::stop_token cancellation() const;
  [[nodiscard]] Time arrived() const;
  /// What the request has under this key of its `_meta`, or null.
  [[nodiscard]] const Json& meta(std::string_view key) const;
  [[nodiscard]] bool wants_progress() const;
  void progress(std::string_view message) const;
  /// Call this just before answering. `action` runs if the answer turns out not to have reached the client,
  /// and must not call back into the connection. It may run as late as when the transport is destroyed.
  void if_answer_is_lost(std::function<void()> action) const;

 protected:
  [[nodiscard]] const std::shared_ptr<Exchange>& exchange() const { return exchange_; }

 private:
  std::shared_ptr<Exchange> exchange_;
};

/// `dismissed`: the question was closed without a yes or a no.
enum class Verdict { approved, declined, unanswered, cannot_ask, too_long, dismissed };

struct Image {
  std::string mime_type;
  std::string bytes;
};

class ToolCall : public Call {
 public:
  using Call::Call;

  void reply(std::string text, Json&& structured) const;
  /// The same, with an image after the text. `structured` is null for a tool that has no output schema.
  void reply(std::string text, const Image& image, Json&& structured) const;
  /// Text, and a `_meta` that a host gives to its App and not to the model.
  void reply_with_meta(std::string text, Json&& meta) const;
  /// The tool could not do what was asked, and the model should know why.
  void fail(std::string text) const;

  /// Has the client ask the person for a yes or no. `then` runs at most once, perhaps before this returns. A
  /// stateless client gets the question as the call's result, and `then` is dropped. That client then repeats
  /// the call with the answer, and the repeat's `then` gets it if the tool asks exactly the same question. A
  /// yes that comes after `timeout` makes the client get the question again.
  void confirm(const std::string& question, Duration timeout, std::function<void(Verdict)> then) const;

  /// Whether the client has said that it can ask the person.
  [[nodiscard]] bool can_ask() const;
  /// As `confirm`, for a call whose work has begun and must not be done again. A stateless client's repeat
  /// goes on with this very call, and gets its answer. `timeout` counts from now, and may outlast the call.
  void ask_midway(const std::string& question, Duration timeout, std::function<void(Verdict)> then) const;

  /// For a tool that has no output schema.
  void reply(std::string text) const;

  /// Whether the service offers tasks, this request takes them, and there is a place for one.
  [[nodiscard]] bool accepts_task() const;
  /// If the call is unanswered this long after it arrived, the client gets a task, and the later reply or
  /// failure becomes its result. Cancelling the task cancels the call. The place is kept from now on.
  /// Does nothing unless `accepts_task`. A task can't ask for approval, so `confirm` comes first.
  void continue_as_task(Duration after) const;
};

class ResourceCall : public Call {
 public:
  using Call::Call;

  /// Plain text, in one part or several.
  void reply(std::vector<std::string> parts) const;
  void not_found(const std::string& reason) const;
};

}  // namespace mcp
