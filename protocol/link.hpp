#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace mcp {

using Clock = std::chrono::steady_clock;
using Duration = Clock::duration;
using Time = Clock::time_point;

/// Destroying it cancels the alarm.
using Alarm = std::shared_ptr<void>;

/// Runs an action when it is destroyed, unless the reply that it goes with has reached the client by then.
class Receipt {
 public:
  explicit Receipt(std::function<void()> if_lost) : if_lost_(std::move(if_lost)) {}
  Receipt(Receipt&& other) noexcept : if_lost_(std::exchange(other.if_lost_, nullptr)) {}
  Receipt& operator=(Receipt other) noexcept {
    if_lost_.swap(other.if_lost_);
    return *this;
  }
  ~Receipt() {
    if (if_lost_) if_lost_();
  }

  void confirm() { if_lost_ = nullptr; }

 private:
  std::function<void()> if_lost_;
};

/// What goes with a reply on its way out.
struct DeliveryHooks {
  std::vector<Receipt> receipts;
  /// These keep the requests open in the journal, and must live until the reply has been written.
  std::vector<std::shared_ptr<void>> journal_entries;
};

/// All that a connection needs of the outside world. No function may call back before it returns.
class Link {
 public:
  virtual ~Link() = default;

  /// One message, without its newline. Its receipts are to be confirmed once the client has read it.
  virtual void send(std::string message, DeliveryHooks hooks) = 0;
  [[nodiscard]] virtual Time now() const = 0;
  [[nodiscard]] virtual Alarm at(Time when, std::function<void()> action) = 0;
};

}  // namespace mcp
