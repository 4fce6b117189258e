#include "shell_registry/core/queue.hpp"

#include <algorithm>

namespace shell_registry {
namespace {

constexpr Duration progress_interval = std::chrono::seconds(1);
constexpr std::size_t max_pending_calls = 4096;
/// After this much output in one turn, the replies go out before more are made. That gives the server the
/// chance to hold back the rest for a client that is slow to read.
constexpr std::size_t reply_bytes_a_turn = std::size_t{256} << 10;
/// After this long, the calls that have searches to do wait for a later turn.
constexpr Duration search_time_a_turn = std::chrono::milliseconds(5);
/// How many greps one client may have under way, since each holds its matches so far, which may be a
/// megabyte. Further ones wait.
constexpr std::ptrdiff_t max_greps = 4;

}  // namespace

void Queue::submit(ClientScope& client, Request request, Call<CommandResult> call) {
  const Time arrived = call.arrived.value_or(loop_.real_now());
  const Turn::Caller caller{.client = client,
                            .arrived = loop_.now() - (loop_.real_now() - arrived),
                            .limit = arrived + client.config.max_wait,
                            .command_limit = arrived + call.max_wait.value_or(client.config.max_wait),
                            .sandbox = call.sandbox};
  calls_.push_back({caller, std::move(request), std::move(call), loop_.now() + progress_interval});
  if (calls_.size() > max_pending_calls)
    calls_.back().stage = error::OverLimit{error::OverLimit::What::calls, max_pending_calls};
}

void Queue::drop_calls(const ClientScope& client) {
  calls_.remove_if([&](const PendingCall& pending) { return &pending.caller.client == &client; });
}

Time Queue::start_calls(Time now) {
  std::erase_if(calls_, [](const PendingCall& pending) {
    if (!pending.call.cancel.stop_requested()) return false;
    const CommandWait* wait = pending.wait();
    const bool has_started_it = std::holds_alternative<ExecuteRequest>(pending.request) ||
                                std::holds_alternative<FileRequest>(pending.request);
    if (wait != nullptr && has_started_it && !wait->command()->end)
      wait->shell()->level().stop(CommandStatus::interrupted);
    return true;
  });

  Turn turn{
      .loop = loop_, .now = now, .is_awaited = [this](const Command& command) { return awaits(command); }};
  // Clients that are behind with their reading go last, so that their calls keep no other client from a
  // shell.
  for (const bool held : {false, true}) {
    for (PendingCall& pending : calls_) {
      if (pending.caller.client.results_held == held) give_turn(pending, turn);
    }
  }
  return turn.wake;
}

void Queue::give_turn(PendingCall& pending, Turn& turn) {
  turn.caller = &pending.caller;
  if (std::holds_alternative<Later>(pending.stage)) {
    pending.stage = start(pending.request, turn, table_, router_);
    pending.caller.has_had_turn = true;
  }
  // A read does not hold its shell, since it may be waiting for output that the next call's input will cause.
  if (pending.wait() == nullptr || std::holds_alternative<ReadRequest>(pending.request)) return;
  // A call that outlasts the usual limit has become a task. It lets go of its shell, as a command in the
  // background does.
  const bool is_task = pending.caller.command_limit > pending.caller.limit && !turn.can_wait_until();
  if (!is_task) turn.taken.insert(pending.wait()->shell().get());
}

/// Of the calls that have searching to do and may do it, the one that has waited longest.
const Queue::PendingCall* Queue::next_searcher() const {
  const PendingCall* next = nullptr;
  for (const PendingCall& pending : calls_) {
    const bool ready = pending.wait() != nullptr && pending.wait()->searches() &&
                       !pending.caller.client.results_held && may_search(pending);
    if (ready && (next == nullptr || pending.searched < next->searched)) next = &pending;
  }
  return next;
}

bool Queue::may_search(const PendingCall& pending) const {
  const auto collects = [&](const PendingCall& other) {
    return &other.caller.client == &pending.caller.client && other.wait() != nullptr &&
           other.wait()->collects();
  };
  return !pending.wait()->will_collect() || std::ranges::count_if(calls_, collects) < max_greps;
}

Time Queue::finish_calls(Time now, Replies& replies) {
  Time wake = Time::max();
  std::size_t bytes = 0;
  const PendingCall* const searcher = now >= searches_resume_ ? next_searcher() : nullptr;
  const Time until = searcher != nullptr ? loop_.now() + search_time_a_turn : now;
  calls_.remove_if([&](PendingCall& pending) {
    ClientScope& client = pending.caller.client;
    if (client.results_held) return false;
    const bool searches = pending.wait() != nullptr && pending.wait()->searches();
    const bool must_yield =
        searches && &pending != searcher && (loop_.now() >= until || !may_search(pending));
    if (bytes >= reply_bytes_a_turn || must_yield) {
      wake = std::min(wake, must_yield ? std::max(now, searches_resume_) : now);
      return false;
    }
    if (searches) pending.searched = now;
    std::optional<Outcome<CommandResult>> outcome;
    Delivery delivery;
    if (auto* error = std::get_if<Error>(&pending.stage)) outcome = std::move(*error);
    if (auto* wait = std::get_if<CommandWait>(&pending.stage))
      outcome = wait->poll(now, wake, client.origin ? &delivery : nullptr);
    if (!outcome) {
      report_progress(pending, now, wake, replies);
      return false;
    }
    if (const auto* result = std::get_if<CommandResult>(&*outcome)) {
      bytes += result->output.text.size() + (result->screen ? result->screen->size() : 0);
      Router::on_result(client, *pending.wait()->shell(), pending.wait()->command().get());
    }
    replies.emplace_back([&client, delivery = std::move(delivery), reply = std::move(pending.call.reply),
                          result = std::move(*outcome)]() mutable {
      client.delivery = std::move(delivery);
      reply(std::move(result));
    });
    return true;
  });
  // After a slow search, pause all searches for as long as it took. Other requests need several turns each,
  // and would otherwise wait for a slice at every one.
  if (const Time ended = searcher != nullptr ? loop_.now() : now; ended > until)
    searches_resume_ = ended + (ended - until) + search_time_a_turn;
  // Take another turn at once, since a call that has ended may have held a shell that another waits for.
  return !replies.empty() && !calls_.empty() ? now : wake;
}

void Queue::report_progress(PendingCall& pending, Time now, Time& wake, Replies& replies) {
  if (!pending.call.progress) return;
  if (now >= pending.next_progress) {
    pending.next_progress = now + progress_interval;
    const std::string line =
        pending.wait() != nullptr ? pending.wait()->command()->output->latest_line() : "";
    replies.emplace_back([progress = pending.call.progress, line] { progress(line); });
  }
  wake = std::min(wake, pending.next_progress);
}

void Queue::put_questions(Shell& shell, Replies& replies) const {
  ShellProcess* process = shell.root().driver().process();
  if (process == nullptr || process->sandbox() == nullptr) return;
  for (HostQuestion& question : process->sandbox()->take_questions()) {
    const auto asker = std::ranges::find_if(calls_, [&](const PendingCall& pending) {
      return pending.call.ask && pending.wait() != nullptr && pending.wait()->shell().get() == &shell;
    });
    if (asker == calls_.end()) {
      replies.emplace_back([answer = std::move(question.answer)] { answer(false); });
      continue;
    }
    // The person must not have to race the command's timeout.
    shell.level().lift_timeout();
    shell.commons().notes.emplace_back(note::HostAsked{question.host});
    replies.emplace_back([ask = asker->call.ask, question = std::move(question)] { ask(question); });
  }
}

std::set<const Shell*> Queue::attended() const {
  std::set<const Shell*> shells;
  for (const PendingCall& pending : calls_) {
    const auto* read = std::get_if<ReadRequest>(&pending.request);
    if (pending.wait() != nullptr) {
      shells.insert(pending.wait()->shell().get());
    } else if (read != nullptr && read->shell.empty()) {
      for (const ShellTable::Entry& entry : table_.entries()) shells.insert(entry.shell.get());
    }
  }
  return shells;
}

bool Queue::awaits(const Command& command) const {
  return std::ranges::any_of(calls_, [&](const PendingCall& pending) {
    return pending.wait() != nullptr && pending.wait()->command().get() == &command;
  });
}

}  // namespace shell_registry
