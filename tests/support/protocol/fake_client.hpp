#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "protocol/core/connection.hpp"

namespace mcp::test {

/// A connection with a fake clock and no I/O, serving these tools:
///   echo   replies with its arguments as they were parsed
///   hold   adds its call to `held`, unanswered
///   ask    has `question` confirmed, and adds the outcome to `verdicts`
///   throw  throws
/// and the resource note://{name}/text.
class FakeClient final : public Link {
 public:
  FakeClient();

  void feed(std::string_view bytes);
  void end_input();
  void write(const Json& message) { feed(message.dump() + "\n"); }
  /// Returns the request's id. In the stateless revision, it carries `_meta`.
  int post(const std::string& method, Json params = Json::object());
  int begin(const std::string& tool, const Json& arguments = Json::object());
  void notify(const std::string& method, const Json& params = Json::object());
  void respond(const Json& request, const Json& result);
  /// Posts, and takes the one message that comes back.
  Json request(const std::string& method, const Json& params = Json::object());
  Json call(const std::string& tool, const Json& arguments = Json::object());

  /// Shakes hands or goes stateless, as the revision has it.
  void speak(std::string_view revision, const Json& capabilities = Json::object());
  /// The oldest message that has not been taken. Throws if there is none.
  Json take();
  void advance(Duration time);

  void send(std::string message, DeliveryHooks hooks) override;
  [[nodiscard]] Time now() const override { return now_; }
  [[nodiscard]] Alarm at(Time when, std::function<void()> action) override;

  std::deque<Json> sent;
  std::vector<ToolCall> held;
  std::string question = "Go on?";
  std::vector<Verdict> verdicts;
  std::vector<std::vector<std::filesystem::path>> roots;
  Service service;
  Connection connection{service, *this};

 private:
  Framer framer_;
  Json meta_;
  int last_id_ = 0;
  Time now_;
  std::multimap<Time, std::weak_ptr<std::function<void()>>> alarms_;
};

inline constexpr std::chrono::seconds ask_timeout{50};

}  // namespace mcp::test
