#pragma once

#include <chrono>
#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/jsonrpc.hpp"
#include "protocol/link.hpp"

namespace mcp {

struct Exchange;

inline constexpr std::string_view tasks_extension = "io.modelcontextprotocol/tasks";

/// The calls that go on after their request was answered with a task, and what became of them.
class Tasks {
 public:
  explicit Tasks(Link& link) : link_(link) {}
  Tasks(const Tasks&) = delete;
  ~Tasks();

  /// How many tasks must be kept, because they are working or the client has not seen how they ended.
  [[nodiscard]] std::size_t owed() const;

  /// Makes a task of the call, and returns the result that tells the client so.
  Json adopt(const std::shared_ptr<Exchange>& exchange);
  /// Keeps the receipt until the client fetches the task's result, and then sends it along with that.
  void add_receipt(const Exchange& exchange, Receipt receipt);
  void complete(const Exchange& exchange, const Json& result);
  void fail(const Exchange& exchange, const Fault& fault);

  /// These three throw a Fault if there is no such task.
  Json get(const std::string& id, DeliveryHooks& reply);
  void check_known(const std::string& id);
  void cancel(const std::string& id);

 private:
  using Date = std::chrono::system_clock::time_point;
  enum class Status { working, completed, failed, cancelled };

  struct Task {
    std::string id;
    Status status = Status::working;
    /// Null unless the task is working.
    std::shared_ptr<Exchange> exchange;
    /// The result or the error as JSON text, which takes less room than its parsed form.
    std::string outcome;
    std::vector<Receipt> receipts;
    /// The client knows how the task ended, so it may be forgotten early.
    bool collected = false;
    Date created_at;
    Date updated_at;
    Time created;
    Duration time_to_live{};
    Alarm expiry;
  };

  static Json describe(const Task& task);
  Task& named(const std::string& id);
  Task& running(const Exchange& exchange);
  void settle(Task& task, Status status, std::string outcome);
  void stop(Task& task);
  void mark_collected(Task& task);
  void expire_in(Task& task, Duration time);
  void forget(const Task& task);
  void trim();

  Link& link_;
  /// Oldest first.
  std::list<Task> tasks_;
  std::size_t outcome_bytes_ = 0;
};

}  // namespace mcp
