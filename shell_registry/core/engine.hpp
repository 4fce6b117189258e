#pragma once

#include <list>
#include <memory>
#include <string>
#include <string_view>

#include "shell_registry/core/queue.hpp"

namespace shell_registry {

/// What all the `Registry` objects of one set of shells share: the shells, the calls in flight, and the turn
/// of the loop that moves them on.
///
/// Whatever wakes the loop, `advance` reads the shells, does all that has become due, and replies last. So a
/// reply never comes in the middle of a change, and may call back in.
class Engine {
 public:
  Engine(std::unique_ptr<Host> system, Config settings);
  Engine(const Engine&) = delete;

  // Each of these starts a call. It gets no reply once its client has left.
  void open(const std::shared_ptr<ClientScope>& client, OpenRequest request, Call<ShellInfo> call);
  void submit(const std::shared_ptr<ClientScope>& client, Request request, Call<CommandResult> call);
  void close(const std::shared_ptr<ClientScope>& client, std::string_view shell, Call<std::string> call);
  /// Replies with the error on a later turn.
  void refuse(const std::shared_ptr<ClientScope>& client, Error error, Call<CommandResult> call);

  /// Has `advance` run soon. Call this after any change that the loop must follow up.
  void schedule();
  /// Finds a shell that the caller may be about to change, and schedules a turn. Null if there is no such
  /// shell.
  std::shared_ptr<Shell> attend_to(std::string_view shell);

  const std::unique_ptr<Host> host;
  const Config config;
  StallFreeLoop loop{host->loop()};
  Machine& machine = host->machine();
  Observers observers;
  ShellTable table{*host, loop, config, observers};
  Router router{table};
  Queue queue{loop, table, router};

 private:
  using Replies = Queue::Replies;

  /// A call that waits for a new shell to be ready.
  struct Opening {
    std::shared_ptr<ClientScope> client;
    std::shared_ptr<Shell> shell;
    Call<ShellInfo> call;
    /// When the call reaches `Config::max_wait`, by the real clock.
    Time limit;
  };

  /// A call that waits for a shell's processes and files to go.
  struct Closing {
    std::string shell_id;
    Call<std::string> call;
    /// As `Opening::limit`. A program may go on saving its work for longer than a call can wait.
    Time limit;
    std::shared_ptr<bool> is_gone = std::make_shared<bool>();
  };

  void advance(bool scheduled_turn);
  Time finish_openings(Time now, Replies& replies);
  Time finish_closings(Time now, Replies& replies);

  std::list<Opening> openings_;
  std::list<Closing> closings_;
  bool scheduled_ = false;
};

}  // namespace shell_registry
