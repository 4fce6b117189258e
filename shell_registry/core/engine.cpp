#include "shell_registry/core/engine.hpp"

#include <algorithm>
#include <functional>
#include <stop_token>

#include "shell_registry/shell/reports.hpp"

namespace shell_registry {
namespace {

using OnCancel = std::stop_callback<std::function<void()>>;

/// Whether the shell is still on its way to being ready, or to failing, and needs nobody's answer for that.
bool is_opening(Shell& shell) {
  if (shell.root().failure() || shell.state() > Shell::State::open) return false;
  Level& level = shell.level();
  return shell.state() == Shell::State::starting || level.driver().plan().restoring() ||
         level.entering_unaided();
}

/// Wraps a call so that it gives no reply and no progress once its client has left. Its result then stays
/// unread.
template <class T>
Call<T> while_present(const std::shared_ptr<ClientScope>& client, Call<T> call) {
  call.reply = [client, reply = std::move(call.reply)](Outcome<T> outcome) {
    client->presence ? reply(std::move(outcome)) : client->delivery.rewind();
    client->delivery = {};
  };
  if (call.progress) {
    call.progress = [client, progress = std::move(call.progress)](std::string line) {
      if (client->presence) progress(std::move(line));
    };
  }
  return call;
}

template <class T>
void refuse_soon(EventLoop& loop, Call<T> call, Error error) {
  loop.post([call = std::move(call), error = std::move(error)] {
    if (!call.cancel.stop_requested()) call.reply(error);
  });
}

}  // namespace

Engine::Engine(std::unique_ptr<Host> system, Config settings)
    : host(std::move(system)), config(std::move(settings)) {
  loop.on_wake([this] {
    if (!scheduled_) advance(false);
  });
}

void Engine::schedule() {
  if (std::exchange(scheduled_, true)) return;
  loop.post([this] {
    scheduled_ = false;
    advance(true);
  });
}

void Engine::submit(const std::shared_ptr<ClientScope>& client, Request request, Call<CommandResult> call) {
  // The reply owns the callback, so that it lasts as long as the call.
  auto on_cancel = std::make_shared<OnCancel>(call.cancel, [this] { schedule(); });
  call.reply = [reply = std::move(call.reply), on_cancel](auto outcome) { reply(std::move(outcome)); };
  schedule();
  queue.submit(*client, std::move(request), while_present(client, std::move(call)));
  // The call takes its turn now and not in `advance`, so that calls of every kind take effect in the order in
  // which they were made.
  queue.start_calls(loop.now());
}

std::shared_ptr<Shell> Engine::attend_to(std::string_view shell) {
  schedule();
  auto found = table.find(shell);
  return found.index() == 0 ? std::get<0>(std::move(found)) : nullptr;
}

void Engine::open(const std::shared_ptr<ClientScope>& client, OpenRequest request, Call<ShellInfo> call) {
  call = while_present(client, std::move(call));
  // Schedule before the shell starts, since the loop counts a stall only while it has work. A stall would
  // otherwise use up the shell's start-up time.
  schedule();
  auto opened = table.open(std::move(request), *client, call.sandbox);
  if (auto* error = std::get_if<Error>(&opened)) return refuse_soon(loop, std::move(call), *error);
  const Time limit = call.arrived.value_or(loop.real_now()) + client->config.max_wait;
  openings_.push_back({client, std::get<0>(opened), std::move(call), limit});
}

void Engine::close(const std::shared_ptr<ClientScope>& client, std::string_view shell,
                   Call<std::string> call) {
  call = while_present(client, std::move(call));
  auto found = table.find_readable(shell);
  if (auto* error = std::get_if<Error>(&found)) return refuse_soon(loop, std::move(call), *error);
  schedule();
  const auto closing = std::get<0>(found);
  if (client->bearings && client->bearings->far_shell == closing->id()) client->bearings->in_doubt = false;
  const Time limit = call.arrived.value_or(loop.real_now()) + client->config.max_wait;
  closings_.push_back({closing->id(), std::move(call), limit});
  table.close(closing, [this, is_gone = closings_.back().is_gone] {
    *is_gone = true;
    schedule();
  });
}

void Engine::refuse(const std::shared_ptr<ClientScope>& client, Error error, Call<CommandResult> call) {
  refuse_soon(loop, while_present(client, std::move(call)), std::move(error));
}

void Engine::advance(bool scheduled_turn) {
  for (const ShellTable::Entry& entry : table.entries()) entry.shell->receive(scheduled_turn);
  const Time now = loop.now();
  Replies replies;
  Time wake = queue.start_calls(now);
  const auto attended = queue.attended();
  // How many other shells are being looked at besides any one of them.
  const std::size_t crowd = std::max<std::size_t>(attended.size() + openings_.size(), 1) - 1;
  for (const ShellTable::Entry& entry : table.entries()) {
    entry.shell->introduce();
    const bool was_stopping = entry.shell->stopping();
    wake = std::min(wake, entry.shell->advance(now, attended.contains(entry.shell.get()), crowd));
    if (was_stopping && !entry.shell->stopping()) wake = now;
  }
  // A read of any shell may have been waiting for what the shells have just found.
  wake = std::min(wake, queue.start_calls(now));
  wake = std::min(wake, finish_openings(now, replies));
  wake = std::min(wake, finish_closings(now, replies));
  wake = std::min(wake, queue.finish_calls(now, replies));
  for (const ShellTable::Entry& entry : table.entries()) queue.put_questions(*entry.shell, replies);
  wake = loop.halfway_to(std::min(wake, table.start_up_spare(now, scheduled_turn)));
  wake = std::min(wake, table.expire(now));
  if (wake <= now) {
    schedule();
  } else {
    loop.wake_at(wake);
  }
  for (const auto& reply : replies) reply();
}

Time Engine::finish_openings(Time now, Replies& replies) {
  Time wake = Time::max();
  openings_.remove_if([&](Opening& opening) {
    Shell& shell = *opening.shell;
    if (opening.call.cancel.stop_requested()) return true;
    if (const Time limit = loop.from_real(opening.limit); is_opening(shell) && now < limit) {
      wake = std::min(wake, limit);
      return false;
    }
    if (!shell.root().failure()) Router::on_result(*opening.client, shell, nullptr);
    ShellInfo info = describe(shell);
    info.notes = std::exchange(shell.commons().notes, {});
    const auto outcome = shell.root().failure() ? Outcome<ShellInfo>(*shell.root().failure()) : info;
    replies.emplace_back([reply = std::move(opening.call.reply), outcome] { reply(outcome); });
    return true;
  });
  return wake;
}

Time Engine::finish_closings(Time now, Replies& replies) {
  Time wake = Time::max();
  closings_.remove_if([&](Closing& closing) {
    if (closing.call.cancel.stop_requested()) return true;
    if (const Time limit = loop.from_real(closing.limit); !*closing.is_gone && now < limit) {
      wake = std::min(wake, limit);
      return false;
    }
    replies.emplace_back([reply = std::move(closing.call.reply), id = closing.shell_id] { reply(id); });
    return true;
  });
  return wake;
}

}  // namespace shell_registry
