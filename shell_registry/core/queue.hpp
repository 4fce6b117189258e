#pragma once

#include <functional>
#include <list>
#include <set>
#include <vector>

#include "shell_registry/call.hpp"
#include "shell_registry/core/starts.hpp"

namespace shell_registry {

/// The calls in flight, in arrival order: each waits for its turn on a shell, and then on a command.
class Queue {
 public:
  using Replies = std::vector<std::function<void()>>;

  Queue(const StallFreeLoop& loop, const ShellTable& table, Router& router)
      : loop_(loop), table_(table), router_(router) {}

  /// `client` must outlive the call.
  void submit(ClientScope& client, Request request, Call<CommandResult> call);
  /// Forgets the client's calls. Unlike cancelling them, that stops no command.
  void drop_calls(const ClientScope& client);
  /// Starts each call whose turn has come. Returns when to call it again.
  Time start_calls(Time now);
  /// Adds a reply to `replies` for each call that is over. Returns when to call it again.
  Time finish_calls(Time now, Replies& replies);
  /// Gives each of the shell's host questions to a call that waits on it and can ask, or else answers no.
  void put_questions(Shell& shell, Replies& replies) const;

  /// The shells that calls are waiting on. A read that names no shell waits on all of them.
  [[nodiscard]] std::set<const Shell*> attended() const;
  /// Whether a call in flight is going to report this command.
  [[nodiscard]] bool awaits(const Command& command) const;

 private:
  struct PendingCall {
    /// Null until the call has started.
    [[nodiscard]] const CommandWait* wait() const { return std::get_if<CommandWait>(&stage); }

    Turn::Caller caller;
    Request request;
    Call<CommandResult> call;
    Time next_progress;
    Start stage = Later{};
    /// When it last had a slice of time for searching.
    Time searched;
  };

  void give_turn(PendingCall& pending, Turn& turn);
  [[nodiscard]] const PendingCall* next_searcher() const;
  [[nodiscard]] bool may_search(const PendingCall& pending) const;
  static void report_progress(PendingCall& pending, Time now, Time& wake, Replies& replies);

  const StallFreeLoop& loop_;
  const ShellTable& table_;
  Router& router_;
  std::list<PendingCall> calls_;
  Time searches_resume_;
};

}  // namespace shell_registry
