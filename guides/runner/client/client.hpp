#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "guides/runner/client/process.hpp"

namespace guide {

using Json = nlohmann::json;

/// The newest revision with a handshake, and the stateless one.
inline constexpr const char* legacy_revision = "2025-11-25";
inline constexpr const char* modern_revision = "2026-07-28";

struct ClientOptions {
  /// If this is empty, there is no handshake and no `_meta`, so that a test can write its own.
  std::string revision = legacy_revision;
  Json capabilities = Json::object();
  /// How long any one wait may last.
  Seconds max_wait{60};
  /// Whether `received` is kept. Turn it off for long or timed runs.
  bool remember = true;
  /// Goes into the `_meta` of each tool call.
  Json meta = Json::object();
};

/// A JSON-RPC error came where a result was wanted.
struct Rejected : std::runtime_error {
  using runtime_error::runtime_error;
};

struct ToolResult {
  bool is_error = false;
  std::string text;
  /// `structuredContent`; null if there is none.
  Json data;
};

/// A blocking MCP client of a server that it starts. It throws Timeout, Disconnected, or std::runtime_error
/// for a reply of the wrong kind. One thread uses it at a time.
class Client {
 public:
  /// Makes the handshake if the revision has one.
  explicit Client(const Launch& launch, ClientOptions chosen = {});

  /// The server's process, for its pid, stderr, signals, EOF and exit status.
  [[nodiscard]] Process& process() { return process_; }
  /// May be changed between calls.
  ClientOptions options;

  // Tools. Each of these returns the structured result, and throws if the call is refused.

  Json call(const std::string& tool, Json arguments = {});
  Json run(const std::string& command, Json arguments = {});
  /// These two go to shell-1 unless `arguments` names a shell. For keys alone, use `call`.
  Json send(const std::string& input, Json arguments = {});
  Json read(Json arguments = {});
  /// `list_active_shells`, as an object by id.
  Json shells();
  /// The text of the error; throws if the call succeeds.
  std::string refused(const std::string& tool, Json arguments = {});
  /// Returns the result even if it is an error. A stateless call that asks for input is repeated with the
  /// responders' answers.
  ToolResult invoke(const std::string& tool, Json arguments = {});
  /// The text of the latest tool result.
  [[nodiscard]] const std::string& text() const { return text_; }

  // Several calls in flight: `begin` returns an id for one of the others.

  int begin(const std::string& tool, Json arguments = {});
  Json finish(int id);
  std::string failure(int id);
  ToolResult outcome(int id);
  void cancel(int id);

  // JSON-RPC. Replies are whole messages, with `result` or `error`.

  int post(const std::string& method, Json params = {});
  /// Waits for the reply to a request. A null id takes an error that has no id.
  Json reply(const Json& id);
  Json request(const std::string& method, Json params = {}) { return reply(post(method, std::move(params))); }
  /// The `result` of a request; throws on an `error`.
  Json result(const std::string& method, Json params = {});
  void notify(const std::string& method, Json params = {});
  void write(const Json& message);
  /// Writes any bytes, and then a newline.
  void write_line(std::string line);
  void handshake();
  /// The result of `initialize`.
  [[nodiscard]] const Json& initialized() const { return initialized_; }

  // What the server sends.

  /// Takes the next request or notification with this method.
  Json asked(const std::string& method);
  void answer(const Json& request, Json result);
  /// From now on, answers this method's requests with what `responder` makes of their params.
  void respond_to(const std::string& method, std::function<Json(const Json&)> responder);
  /// Takes the oldest message that nothing has claimed, if one comes in time.
  [[nodiscard]] std::optional<Json> next_message(Deadline deadline);
  /// Every message that has arrived, in order, claimed or not.
  [[nodiscard]] const std::vector<Json>& received();

 private:
  bool receive(const Deadline& deadline);
  Json claim(const std::function<bool(const Json&)>& wanted, const std::string& what);
  ToolResult tool_result(Json raw);
  Disconnected ended(const std::string& when);

  Process process_;
  int last_id_ = 0;
  Json initialized_;
  std::string text_;
  std::deque<Json> unclaimed_;
  std::vector<Json> received_;
  std::map<std::string, std::function<Json(const Json&)>> responders_;
};

/// The answer that accepts an `elicitation/create` with these params, every box ticked.
[[nodiscard]] Json approval(const Json& params);

/// JSON on one line, shortened for a message. Invalid UTF-8 is replaced.
[[nodiscard]] std::string brief(const Json& value, size_t limit = 400);

}  // namespace guide
