#include "shell_registry/core/dispatcher.hpp"

#include <algorithm>

namespace shell_registry {
namespace {

constexpr Duration progress_interval = std::chrono::seconds(1);
constexpr std::size_t max_pending_calls = 4096;
/// After this much, the replies go out before more are made, so that the caller can hold the rest back.
constexpr std::size_t reply_bytes_a_turn = std::size_t{256} << 10;
/// After this long, the calls that have searches to do wait for a later turn.
constexpr Duration search_time_a_turn = std::chrono::milliseconds(5);
/// Each holds its matches so far, which may be a megabyte. A client's further ones wait their turn.
constexpr std::ptrdiff_t max_greps = 4;

}  // namespace

bool Dispatcher::Turn::can_wait_until(Time time) {
  time = std::min(time, limit);
  if (now < time) wake = std::min(wake, time);
  return now < time;
}

void Dispatcher::submit(ClientScope& client, Request request, Call<CommandResult> call) {
  const Time arrived = call.arrived.value_or(host_.loop().now());
  calls_.push_back(
      {client, std::move(request), std::move(call), arrived, host_.loop().now() + progress_interval});
  const auto* execute = std::get_if<ExecuteRequest>(&calls_.back().request);
  if (execute != nullptr && execute->command.find('\0') != std::string::npos) {
    calls_.back().error = error::Failed{"The command contains a NUL byte, which no shell can take."};
  } else if (calls_.size() > max_pending_calls) {
    calls_.back().error =
        error::Failed{"Over " + std::to_string(max_pending_calls) + " calls are in flight."};
  }
}

void Dispatcher::drop_calls(const ClientScope& client) {
  calls_.remove_if([&](const PendingCall& pending) { return &pending.client == &client; });
}

Time Dispatcher::start_calls(Time now) {
  std::erase_if(calls_, [](const PendingCall& pending) {
    if (!pending.call.cancel.stop_requested()) return false;
    if (pending.wait && std::holds_alternative<ExecuteRequest>(pending.request) &&
        !pending.wait->command()->end) {
      pending.wait->shell()->stop(CommandStatus::interrupted);
    }
    return true;
  });

  Turn turn{.now = now};
  // A client that is behind with its reading must keep no other client from a shell.
  for (const bool held : {false, true}) {
    for (PendingCall& pending : calls_) {
      if (pending.client.results_held == held) give_turn(pending, turn);
    }
  }
  return turn.wake;
}

void Dispatcher::give_turn(PendingCall& pending, Turn& turn) {
  if (!pending.wait && !pending.error) {
    turn.client = &pending.client;
    turn.awaited = &pending.awaited;
    turn.is_first = !std::exchange(pending.has_had_turn, true);
    turn.arrived = pending.arrived;
    turn.limit = pending.arrived + turn.config().max_wait;
    turn.command_limit = pending.arrived + pending.call.max_wait.value_or(turn.config().max_wait);
    Start started = std::visit([&](auto& request) { return start(request, turn); }, pending.request);
    if (auto* wait = std::get_if<CommandWait>(&started)) pending.wait = std::move(*wait);
    if (pending.wait && pending.client.origin) pending.wait->keep_undo();
    if (auto* error = std::get_if<Error>(&started)) pending.error = std::move(*error);
  }
  // Nothing waits behind a read: it may be waiting for what the next call will cause.
  if (pending.wait && !std::holds_alternative<ReadRequest>(pending.request))
    turn.taken.insert(pending.wait->shell().get());
}

/// Of the calls that have searching to do and may do it, the one that has waited longest.
const Dispatcher::PendingCall* Dispatcher::next_searcher() const {
  const PendingCall* next = nullptr;
  for (const PendingCall& pending : calls_) {
    const bool ready =
        pending.wait && pending.wait->searches() && !pending.client.results_held && may_search(pending);
    if (ready && (next == nullptr || pending.searched < next->searched)) next = &pending;
  }
  return next;
}

bool Dispatcher::may_search(const PendingCall& pending) const {
  const auto collects = [&](const PendingCall& other) {
    return &other.client == &pending.client && other.wait && other.wait->collects();
  };
  return !pending.wait->will_collect() || std::ranges::count_if(calls_, collects) < max_greps;
}

Time Dispatcher::finish_calls(Time now, std::vector<std::function<void()>>& replies) {
  Time wake = Time::max();
  std::size_t bytes = 0;
  const PendingCall* const searcher = now >= searches_resume_ ? next_searcher() : nullptr;
  const Time until = searcher != nullptr ? host_.loop().now() + search_time_a_turn : now;
  calls_.remove_if([&](PendingCall& pending) {
    if (pending.client.results_held) return false;
    const bool searches = pending.wait && pending.wait->searches();
    const bool must_yield =
        searches && &pending != searcher && (host_.loop().now() >= until || !may_search(pending));
    if (bytes >= reply_bytes_a_turn || must_yield) {
      wake = std::min(wake, must_yield ? std::max(now, searches_resume_) : now);
      return false;
    }
    if (searches) pending.searched = now;
    std::optional<Outcome<CommandResult>> outcome;
    if (pending.error) outcome = std::move(*pending.error);
    if (pending.wait) outcome = pending.wait->poll(now, wake);
    if (!outcome) {
      report_progress(pending, now, wake, replies);
      return false;
    }
    if (const auto* result = std::get_if<CommandResult>(&*outcome))
      bytes += result->output.text.size() + (result->screen ? result->screen->size() : 0);
    if (auto undo = pending.wait ? pending.wait->take_undo() : nullptr)
      replies.emplace_back([&client = pending.client, undo = std::move(undo)] { client.undo = {undo}; });
    replies.emplace_back([reply = std::move(pending.call.reply), result = std::move(*outcome)]() mutable {
      reply(std::move(result));
    });
    return true;
  });
  // Slow searches get half of the time, since a request and its reply take several turns.
  if (const Time ended = searcher != nullptr ? host_.loop().now() : now; ended > until)
    searches_resume_ = ended + (ended - until) + search_time_a_turn;
  // A call that has ended may have been in another's way.
  return !replies.empty() && !calls_.empty() ? now : wake;
}

void Dispatcher::report_progress(PendingCall& pending, Time now, Time& wake,
                                 std::vector<std::function<void()>>& replies) {
  if (!pending.call.progress) return;
  if (now >= pending.next_progress) {
    pending.next_progress = now + progress_interval;
    const std::string line = pending.wait ? pending.wait->command()->output->latest_line() : "";
    replies.emplace_back([progress = pending.call.progress, line] { progress(line); });
  }
  wake = std::min(wake, pending.next_progress);
}

bool Dispatcher::attends(const Shell& shell) const {
  return std::ranges::any_of(calls_, [&](const PendingCall& pending) {
    const auto* read = std::get_if<ReadRequest>(&pending.request);
    return pending.wait ? pending.wait->shell().get() == &shell : read != nullptr && read->shell.empty();
  });
}

bool Dispatcher::reports(const Shell& shell, int command_id) const {
  return std::ranges::any_of(calls_, [&](const PendingCall& pending) {
    const auto* wait = pending.wait ? &*pending.wait : nullptr;
    return wait != nullptr && wait->shell().get() == &shell && wait->command() &&
           wait->command()->id == command_id;
  });
}

}  // namespace shell_registry
