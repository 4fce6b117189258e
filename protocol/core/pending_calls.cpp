#include "protocol/core/pending_calls.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include "protocol/call.hpp"
#include "protocol/core/limits.hpp"
#include "protocol/service.hpp"

namespace mcp {

void Call::if_answer_is_lost(std::function<void()> action) const {
  Receipt receipt(std::move(action));
  if (exchange_->calls) {
    exchange_->request.replies->hooks.receipts.push_back(std::move(receipt));
  } else if (exchange_->tasks) {
    exchange_->tasks->add_receipt(*exchange_, std::move(receipt));
  } else if (exchange_->pause) {
    exchange_->pause->receipts.push_back(std::move(receipt));
  }
}

void Exchange::answer(Json&& result) {
  if (calls) {
    calls->end(*this, [&] { request.answer(std::move(result)); });
  } else if (tasks) {
    result.emplace("resultType", "complete");
    tasks->complete(*this, result);
  } else if (pause && !pause->result) {
    pause->result = std::make_shared<Json>(std::move(result));
  }
}

void Exchange::refuse(const Fault& fault) {
  if (calls) {
    calls->end(*this, [&] { request.refuse(fault); });
  } else if (tasks) {
    tasks->fail(*this, fault);
  }
}

PendingCalls::~PendingCalls() {
  for (const auto& [id, exchange] : open_) {
    exchange->calls = nullptr;
    exchange->task_alarm.reset();
  }
}

void PendingCalls::add(Request request, Json&& params, std::size_t bytes, Start start) {
  auto exchange = std::make_shared<Exchange>(Exchange{.request = std::move(request),
                                                      .params = std::make_shared<Json>(std::move(params)),
                                                      .bytes = bytes,
                                                      .arrived = link_.now(),
                                                      .calls = this});
  bytes_ += bytes;
  open_.emplace(exchange->request.id, exchange);
  waiting_.push_back({std::move(exchange), std::move(start), open_.size() > limits::running_calls});
  start_waiting();
}

void PendingCalls::resume(const Request& request, Json&& params, std::size_t bytes) {
  PausedCalls::Paused paused = paused_.take(params);
  if (!paused.exchange) {
    throw Fault(Code::invalid_params,
                "Nothing was run again: this requestState has been used, has expired, or is another call's");
  }
  Exchange& exchange = *paused.exchange;
  exchange.request.replies = request.replies;
  exchange.request.id = request.id;
  exchange.params = std::make_shared<Json>(std::move(params));
  bytes_ += exchange.bytes = bytes;
  exchange.calls = this;
  open_.emplace(request.id, paused.exchange);
  const auto kept_alive = paused.exchange;
  paused_.go_on(std::move(paused));
  if (exchange.calls != nullptr && exchange.task_after) continue_as_task(exchange, *exchange.task_after);
}

void PendingCalls::cancel(const std::string& id) {
  const auto found = open_.find(id);
  if (found == open_.end()) return;
  Exchange& exchange = *found->second;
  std::erase_if(waiting_, [&](const Waiting& call) { return call.exchange.get() == &exchange; });
  end(exchange, [&] {
    exchange.stop.request_stop();
    exchange.request.replies->nothing();
  });
}

void PendingCalls::hold(Hold reason, bool held) {
  if (held) {
    holds_.insert(reason);
  } else {
    holds_.erase(reason);
    start_waiting();
  }
}

bool PendingCalls::accepts_task(const Exchange& exchange) const {
  if (!exchange.request.service.offers_tasks || !exchange.request.profile.takes_tasks) return false;
  return exchange.task_alarm || tasks_.owed() + promised_tasks_ < limits::tasks;
}

void PendingCalls::continue_as_task(Exchange& exchange, Duration after) {
  if (!accepts_task(exchange)) return;
  exchange.task_after = after;
  if (link_.now() - exchange.arrived >= after) return become_task(exchange);
  if (!exchange.task_alarm) ++promised_tasks_;
  exchange.task_alarm = link_.at(exchange.arrived + after, [this, &exchange] { become_task(exchange); });
}

bool PendingCalls::full() const {
  return open_.size() >= limits::open_calls || bytes_ >= limits::open_call_bytes;
}

void PendingCalls::end(Exchange& exchange, const std::function<void()>& respond) {
  const auto kept_alive = open_.extract(exchange.request.id);
  bytes_ -= exchange.bytes;
  exchange.calls = nullptr;
  if (std::exchange(exchange.task_alarm, nullptr)) --promised_tasks_;
  respond();
  start_waiting();
}

void PendingCalls::become_task(Exchange& exchange) {
  const auto shared = open_.at(exchange.request.id);
  end(exchange, [&] { exchange.request.answer(tasks_.adopt(shared)); });
}

void PendingCalls::start_waiting() {
  // A call that answers at once comes back here; the outer loop goes on instead of recursing.
  if (std::exchange(starting_, true)) return;
  while (holds_.empty() && !waiting_.empty() && open_.size() - waiting_.size() < limits::running_calls) {
    const Waiting call = std::move(waiting_.front());
    waiting_.pop_front();
    if (call.overflow) call.exchange->arrived = link_.now();
    try {
      call.start(call.exchange);
    } catch (const std::exception& error) {
      call.exchange->refuse(Fault(Code::internal_error, error.what()));
    }
  }
  starting_ = false;
}

}  // namespace mcp
