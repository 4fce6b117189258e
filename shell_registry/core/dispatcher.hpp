#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <set>
#include <variant>

#include "shell_registry/call.hpp"
#include "shell_registry/core/command_wait.hpp"
#include "shell_registry/core/shell_table.hpp"

namespace shell_registry {

struct InterruptRequest {
  std::string shell;
};

/// The calls in flight, in arrival order: each waits for its turn on a shell, and then on a command.
class Dispatcher {
 public:
  using Request = std::variant<ExecuteRequest, InputRequest, ReadRequest, InterruptRequest>;

  Dispatcher(Host& host, ShellTable& table) : host_(host), table_(table) {}

  /// `client` must outlive the call.
  void submit(ClientScope& client, Request request, Call<CommandResult> call);
  /// Forgets the client's calls. Unlike cancelling them, that stops no command.
  void drop_calls(const ClientScope& client);
  /// Lets the calls start that can. Returns when to call it again.
  Time start_calls(Time now);
  /// Replies to those that are over, by way of `replies`. Returns when to call it again.
  Time finish_calls(Time now, std::vector<std::function<void()>>& replies);

  /// Whether a call is waiting on this shell, or on whichever shell has news first.
  [[nodiscard]] bool attends(const Shell& shell) const;
  /// Whether a call in flight is going to report this command.
  [[nodiscard]] bool reports(const Shell& shell, int command_id) const;

 private:
  struct PendingCall {
    ClientScope& client;
    Request request;
    Call<CommandResult> call;
    Time arrived;
    Time next_progress;
    std::optional<CommandWait> wait;
    std::optional<Error> error;
    bool has_had_turn = false;
    Time searched;
    /// The shell that is looking for a far shell on this call's behalf.
    std::shared_ptr<Shell> awaited;
  };
  /// It is not this call's turn yet.
  struct Later {};
  using Start = std::variant<CommandWait, Error, Later>;
  /// A call's chance to start: whose it is, how long it can wait, and what the calls ahead of it hold.
  struct Turn {
    Time now;
    ClientScope* client = nullptr;
    std::shared_ptr<Shell>* awaited = nullptr;
    bool is_first = false;
    Time arrived;
    /// Until when it can wait for its turn, and then for its command.
    Time limit;
    Time command_limit;
    Time wake = Time::max();
    /// Shells on which an execute or input call is in flight.
    std::set<const Shell*> taken;

    /// Whether the call may wait on, which it does until `time` at most.
    bool can_wait_until(Time time);
    [[nodiscard]] const Config& config() const { return client->config; }
  };

  void give_turn(PendingCall& pending, Turn& turn);
  Start start(ExecuteRequest& request, Turn& turn);
  Start start(InputRequest& request, Turn& turn);
  Start start(ReadRequest& request, Turn& turn);
  Start start(InterruptRequest& request, Turn& turn);
  Start start_anywhere(ExecuteRequest& request, Turn& turn);
  static Start await_entry(const std::shared_ptr<Shell>& shell, Turn& turn);
  static std::optional<Start> go_inside(const std::shared_ptr<Shell>& shell, Turn& turn);
  Start read_any(ReadRequest& request, Turn& turn);
  CommandWait read(const std::shared_ptr<Shell>& shell, const std::shared_ptr<Command>& command,
                   ReadRequest& request, const Turn& turn);
  CommandWait run(const std::shared_ptr<Shell>& shell, ExecuteRequest& request,
                  const std::optional<std::string>& directory, const Turn& turn);
  [[nodiscard]] const PendingCall* next_searcher() const;
  [[nodiscard]] bool may_search(const PendingCall& pending) const;
  void report_progress(PendingCall& pending, Time now, Time& wake,
                       std::vector<std::function<void()>>& replies);

  Host& host_;
  ShellTable& table_;
  std::list<PendingCall> calls_;
  Time searches_resume_;
};

}  // namespace shell_registry
