#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

namespace mcp {

using Clock = std::chrono::steady_clock;
using Duration = Clock::duration;
using Time = Clock::time_point;

/// Destroying it cancels the alarm.
using Alarm = std::shared_ptr<void>;

/// All that a connection needs of the outside world. No function may call back before it returns.
class Link {
 public:
  virtual ~Link() = default;

  /// One message, without its newline.
  virtual void send(std::string message) = 0;
  [[nodiscard]] virtual Time now() const = 0;
  [[nodiscard]] virtual Alarm at(Time when, std::function<void()> action) = 0;
};

}  // namespace mcp
