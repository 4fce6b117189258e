#include "tests/soak/shared_client.hpp"

#include <algorithm>
#include <thread>

namespace soak {
namespace {

/// Unwinds a caller. It is no std::exception, so that callers don't catch it and report it as a finding.
struct HungUp {};

}  // namespace

void SharedClient::run(const std::vector<std::function<void()>>& callers) {
  std::vector<Caller> states(callers.size());
  std::vector<std::jthread> threads;
  threads.reserve(callers.size());
  for (std::size_t index = 0; index < callers.size(); ++index) {
    threads.emplace_back([this, &caller = states[index], &work = callers[index]] {
      std::unique_lock lock(mutex_);
      caller.turn.wait(lock, [&] { return running_ == &caller; });
      lock.unlock();
      try {
        work();
      } catch (const HungUp&) {  // NOLINT(bugprone-empty-catch): `run` is throwing the cause
      }
      lock.lock();
      caller.returned = true;
      running_ = nullptr;
      idle_.notify_one();
    });
  }
  try {
    serve(states);
  } catch (...) {
    hung_up_ = true;
    for (Caller& caller : states)
      if (!caller.returned) resume(caller);
    throw;
  }
}

void SharedClient::serve(std::vector<Caller>& callers) {
  for (;;) {
    std::optional<Seconds> soonest;
    for (Caller& caller : callers) {
      if (!caller.returned && (replies_.contains(caller.awaited) || caller.deadline.passed())) resume(caller);
      if (!caller.returned) soonest = std::min(soonest.value_or(Seconds::max()), caller.deadline.left());
    }
    if (!soonest) return;
    if (auto message = client_.next_message(*soonest)) accept(std::move(*message));
    if (client_.process().output_ended())
      throw guide::Disconnected("the server ended: " + client_.process().errors());
  }
}

void SharedClient::accept(Json message) {
  const int id = message.value("id", 0);
  if (due_.erase(id) == 0) throw std::runtime_error("a reply that is not due: " + guide::brief(message));
  replies_[id] = std::move(message);
}

void SharedClient::resume(Caller& caller) {
  std::unique_lock lock(mutex_);
  running_ = &caller;
  caller.turn.notify_one();
  idle_.wait(lock, [&] { return running_ == nullptr; });
}

void SharedClient::suspend(int awaited, guide::Deadline deadline) {
  std::unique_lock lock(mutex_);
  Caller& caller = *std::exchange(running_, nullptr);
  caller.awaited = awaited;
  caller.deadline = deadline;
  idle_.notify_one();
  caller.turn.wait(lock, [&] { return running_ == &caller; });
  if (hung_up_) throw HungUp();
}

int SharedClient::begin(const std::string& tool, Json arguments) {
  ++operations_;
  return *due_.insert(client_.begin(tool, std::move(arguments))).first;
}

Json SharedClient::reply(int id) {
  const guide::Deadline deadline = client_.options.max_wait;
  if (!replies_.contains(id)) suspend(id, deadline);
  auto found = replies_.extract(id);
  if (!found) throw deadline.missed("a reply");
  return std::move(found.mapped().at("result"));
}

guide::ToolResult SharedClient::outcome(int id) {
  Json result = reply(id);
  return {result.value("isError", false), result.at("content").at(0).at("text"),
          std::move(result["structuredContent"])};
}

void SharedClient::withdraw(int id) {
  ++operations_;
  client_.cancel(id);
  reply(*due_.insert(client_.post("ping")).first);
  due_.erase(id);
  replies_.erase(id);
}

void SharedClient::pause(Seconds span) {
  suspend(0, span);
}

}  // namespace soak
