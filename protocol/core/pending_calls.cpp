#include "protocol/core/pending_calls.hpp"

#include <nlohmann/json.hpp>

#include "protocol/core/limits.hpp"

namespace mcp {

void Exchange::answer(Json&& result) {
  if (calls) calls->end(*this, [&] { request.answer(std::move(result)); });
}

void Exchange::refuse(const Fault& fault) {
  if (calls) calls->end(*this, [&] { request.refuse(fault); });
}

PendingCalls::~PendingCalls() {
  for (const auto& [id, exchange] : open_) exchange->calls = nullptr;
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

void PendingCalls::hold(bool held) {
  held_ = held;
  start_waiting();
}

bool PendingCalls::full() const {
  return open_.size() >= limits::open_calls || bytes_ >= limits::open_call_bytes;
}

void PendingCalls::end(Exchange& exchange, const std::function<void()>& respond) {
  const auto kept_alive = open_.extract(exchange.request.id);
  bytes_ -= exchange.bytes;
  exchange.calls = nullptr;
  respond();
  start_waiting();
}

void PendingCalls::start_waiting() {
  // A call that answers at once comes back here; the outer loop goes on instead of recursing.
  if (std::exchange(starting_, true)) return;
  while (!held_ && !waiting_.empty() && open_.size() - waiting_.size() < limits::running_calls) {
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
