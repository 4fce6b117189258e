#include "protocol/core/tasks.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <iterator>
#include <utility>

#include <nlohmann/json.hpp>

#include "base/random.hpp"
#include "base/strings.hpp"
#include "protocol/core/limits.hpp"
#include "protocol/core/pending_calls.hpp"

namespace mcp {
namespace {

std::string iso_8601(std::chrono::system_clock::time_point moment) {
  using namespace std::chrono;
  const auto midnight = floor<days>(moment);
  const year_month_day date(midnight);
  const hh_mm_ss time(floor<milliseconds>(moment - midnight));
  const auto number = [](auto span) { return static_cast<int>(span.count()); };
  std::array<char, 96> text{};
  std::snprintf(text.data(), text.size(), "%04d-%02u-%02uT%02d:%02d:%02d.%03dZ", int{date.year()},
                unsigned{date.month()}, unsigned{date.day()}, number(time.hours()), number(time.minutes()),
                number(time.seconds()), number(time.subseconds()));
  return text.data();
}

auto whole_milliseconds(Duration span) {
  return std::chrono::floor<std::chrono::milliseconds>(span).count();
}

std::string lost_result(const std::string& cause) {
  return serialize(error_object(Fault(Code::internal_error, "The call was carried out, but " + cause)));
}

}  // namespace

Tasks::~Tasks() {
  for (const Task& task : tasks_) {
    if (task.exchange) task.exchange->tasks = nullptr;
  }
}

std::size_t Tasks::owed() const {
  return static_cast<std::size_t>(std::ranges::count(tasks_, false, &Task::collected));
}

Json Tasks::adopt(const std::shared_ptr<Exchange>& exchange) {
  exchange->tasks = this;
  // Drop the parameters, which may be megabytes. That also drops the progress token, since a task must send
  // no progress.
  exchange->params = std::make_shared<Json>();

  const Date today = std::chrono::system_clock::now();
  Task& task = tasks_.emplace_back(Task{.id = base::random_digits(),
                                        .exchange = exchange,
                                        .created_at = today,
                                        .updated_at = today,
                                        .created = link_.now()});
  expire_in(task, limits::task_lifetime + limits::task_grace);
  trim();
  Json result = describe(task);
  result["resultType"] = "task";
  return result;
}

void Tasks::add_receipt(const Exchange& exchange, Receipt receipt) {
  running(exchange).receipts.push_back(std::move(receipt));
}

void Tasks::complete(const Exchange& exchange, const Json& result) {
  if (auto text = serialize(result); text.size() <= limits::task_result_bytes) {
    settle(running(exchange), Status::completed, std::move(text));
  } else {
    settle(running(exchange), Status::failed,
           lost_result("its result is over " + std::to_string(limits::task_result_bytes) +
                       " bytes. Ask for less at once."));
  }
  trim();
}

void Tasks::fail(const Exchange& exchange, const Fault& fault) {
  settle(running(exchange), Status::failed, serialize(error_object(fault)));
}

Json Tasks::get(const std::string& id, DeliveryHooks& reply) {
  Task& task = named(id);
  if (task.status != Status::working) mark_collected(task);
  std::ranges::move(std::exchange(task.receipts, {}), std::back_inserter(reply.receipts));
  return describe(task);
}

void Tasks::check_known(const std::string& id) {
  named(id);
}

void Tasks::cancel(const std::string& id) {
  Task& task = named(id);
  // A client need not ask again about a task that it has cancelled.
  mark_collected(task);
  stop(task);
}

Json Tasks::describe(const Task& task) {
  constexpr std::array status_names{"working", "completed", "failed", "cancelled"};
  Json fields{{"taskId", task.id},
              {"status", status_names.at(static_cast<std::size_t>(task.status))},
              {"createdAt", iso_8601(task.created_at)},
              {"lastUpdatedAt", iso_8601(task.updated_at)},
              {"ttlMs", whole_milliseconds(task.time_to_live)},
              {"pollIntervalMs", whole_milliseconds(limits::task_poll_interval)}};
  if (task.status == Status::completed) fields["result"] = parse_json(task.outcome);
  if (task.status == Status::failed) {
    fields["error"] = parse_json(task.outcome);
    fields["statusMessage"] = member(fields["error"], "message");
  }
  return fields;
}

Tasks::Task& Tasks::named(const std::string& id) {
  const auto found = std::ranges::find(tasks_, id, &Task::id);
  if (found == tasks_.end()) throw Fault(Code::invalid_params, "Unknown or expired task: " + base::clip(id));
  return *found;
}

Tasks::Task& Tasks::running(const Exchange& exchange) {
  return *std::ranges::find(tasks_, &exchange, [](const Task& task) { return task.exchange.get(); });
}

void Tasks::settle(Task& task, Status status, std::string outcome) {
  if (task.exchange) std::exchange(task.exchange, nullptr)->tasks = nullptr;
  outcome_bytes_ = outcome_bytes_ - task.outcome.size() + outcome.size();
  task.status = status;
  if (status != Status::completed) task.receipts.clear();
  task.outcome = std::move(outcome);
  task.updated_at = std::chrono::system_clock::now();
}

void Tasks::stop(Task& task) {
  const auto exchange = task.exchange;
  if (!exchange) return;
  // The task is settled first, because the tool may reply as it stops.
  settle(task, Status::cancelled, {});
  exchange->stop.request_stop();
}

void Tasks::mark_collected(Task& task) {
  if (!std::exchange(task.collected, true)) expire_in(task, limits::task_grace);
}

void Tasks::expire_in(Task& task, Duration time) {
  const Time end = link_.now() + time;
  task.time_to_live = end - task.created;
  task.expiry = link_.at(end, [this, &task] {
    stop(task);
    forget(task);
  });
}

void Tasks::forget(const Task& task) {
  outcome_bytes_ -= task.outcome.size();
  tasks_.erase(std::ranges::find(tasks_, &task, [](const Task& kept) { return &kept; }));
}

/// Gets back within the limits. Tasks whose end the client has seen go first, and only then the oldest
/// results that it has not fetched.
void Tasks::trim() {
  while (tasks_.size() > limits::tasks || outcome_bytes_ > limits::kept_task_bytes) {
    if (const auto seen = std::ranges::find(tasks_, true, &Task::collected); seen != tasks_.end()) {
      forget(*seen);
      continue;
    }
    const auto oldest = std::ranges::find(tasks_, Status::completed, &Task::status);
    if (oldest == tasks_.end()) return;
    settle(*oldest, Status::failed, lost_result("its result was not fetched, and newer ones took its room."));
  }
}

}  // namespace mcp
