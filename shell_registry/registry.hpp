#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/call.hpp"
#include "shell_registry/config.hpp"
#include "shell_registry/observer.hpp"
#include "shell_registry/person.hpp"
#include "shell_registry/requests.hpp"
#include "shell_registry/results.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming)
}

namespace shell_registry {

class Delivery;
class Engine;
class Host;
struct ClientScope;

/// Where a request would run if it were made now.
struct Destination {
  /// Empty if it is wherever `Config::via` will lead.
  std::string directory;
  /// The command that would receive input, if one runs.
  std::optional<std::string> command;
  bool hides_input = false;
  /// That command shows the prompt of a shell, or of a REPL.
  bool at_prompt = false;
  /// user@host, for a shell that a command has led to.
  std::optional<std::string> inside;
};

/// What a client takes along if its registry is lost and another takes its place, so that its later calls
/// can't reach the wrong shell or machine.
struct Carryover {
  /// N of the latest `shell-N`. No later shell may have an id that the client could remember.
  int last_shell_number = 0;
  /// Its latest result came from another machine, so a command must say where it is to run.
  bool place_in_doubt = false;
};

/// A further client of a registry's shells, which stands for another process.
struct ClientSettings {
  /// `max_shells`, `grace`, `idle_timeout` and the spool limits are not the client's to choose, and are
  /// ignored.
  Config config;
  /// What its new shells inherit. Its PATH is where their programs are looked for.
  std::map<std::string, std::string, std::less<>> environment;
  /// Its workspace, until `Registry::set_workspace` is called.
  std::filesystem::path directory;
  Carryover carryover;
};

/// The shells, as one client sees them. Use it on the thread that runs the `io_context`; nothing here blocks.
/// Destroying it drops its calls in flight unanswered. If no other Registry shares the shells, it also ends
/// every shell's processes, which may go on saving for `Config::grace` afterwards.
class Registry {
 public:
  /// Starts nothing. Throws std::runtime_error if `config.sandbox` can't be enforced.
  Registry(boost::asio::io_context& io, const Config& config);
  /// Uses `host` in place of the operating system, as tests do.
  Registry(std::unique_ptr<Host> host, Config config);
  /// Shares the shells of `other`, but has its own settings, workspace and current shell. If it needs a
  /// current shell and has had none, it takes over that of a Registry that has been destroyed. A command's
  /// end and its questions are news only to the client that ran it, until that one has gone.
  Registry(Registry& other, ClientSettings client);
  struct Branch {};
  /// A further conversation of the same client, such as a subagent. It starts with the settings and the
  /// workspace of `trunk`, but has its own current shell and its own news.
  Registry(Registry& trunk, Branch tag);
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;
  ~Registry();

  /// New shells start in the first folder, and a sandbox lets them write in all. The current directory
  /// until this is called. Refuses folders that would open a hole in the sandbox.
  [[nodiscard]] std::optional<Error> set_workspace(std::vector<std::filesystem::path> folders);

  /// Starts the shell that the first command is likely to get, so that it need not wait for start-up files.
  /// That shell is neither listed nor counted until then. It follows the workspace, and goes if it is idle
  /// too long.
  void start_ahead();
  void open(OpenRequest request, Call<ShellInfo> call);
  void execute(ExecuteRequest request, Call<CommandResult> call);
  void send_input(InputRequest request, Call<CommandResult> call);
  void read(ReadRequest request, Call<CommandResult> call);
  /// The work is a command, and `CommandResult::file` has what came of it. Only a copy is among its shell's
  /// commands afterwards, and only a copy goes on after its call. Cancelling the call stops the work.
  void use_file(FileRequest request, Call<CommandResult> call);
  void interrupt(std::string_view shell, Call<CommandResult> call);
  /// Replies with the shell's id once its processes and files are gone, or at `Config::max_wait`.
  void close(std::string_view shell, Call<std::string> call);
  /// "name (pid N)" of each process that would outlive the shell, because nohup has started it.
  [[nodiscard]] std::vector<std::string> lasting_jobs(std::string_view shell);
  /// Fills in which machine a request is for, if it names no shell. `execute` and `use_file` do this
  /// themselves. So it is only for a caller that holds a request back, as for an approval, since results that
  /// come meanwhile could change the answer.
  [[nodiscard]] std::optional<Error> settle_place(ExecuteRequest& request);
  [[nodiscard]] std::optional<Error> settle_place(FileRequest& request);

  /// The open shells. Listing them does not delay their cleanup. It lifts the timeout of each command that
  /// waits for input, since the caller now knows of that wait.
  [[nodiscard]] std::vector<ShellInfo> list();
  /// As `list`, but lifts no timeout. It is for an onlooker such as `attach`.
  [[nodiscard]] std::vector<ShellInfo> peek();
  /// The ends and questions of commands that no result has reported. Each is announced once. This consumes no
  /// output, and lifts no timeout.
  [[nodiscard]] std::vector<Announcement> take_announcements();
  /// Call this from `Call::reply` if the reply may not reach its client. The delivery stands for the output
  /// and news in that result, and for the announcements that have been taken since. To destroy it confirms
  /// the reply. It is null if nothing could be lost, and always for a Registry without `ClientSettings`.
  [[nodiscard]] std::shared_ptr<const Delivery> take_delivery();
  /// Makes the output and news of a lost reply unread again. Any Registry of the same shells can do this, at
  /// any later time.
  void redeliver(const Delivery& lost);
  /// While held, calls on commands get no reply, so that replies can't pile up. Commands run on and time out.
  void hold_results(bool held);
  /// Where an execute or input request with this `shell` and `directory` would run.
  [[nodiscard]] Outcome<Destination> destination(const std::optional<std::string>& shell,
                                                 const std::optional<std::string>& directory);

  /// The workspace of the client that opened the shell. Empty if there is no such shell.
  [[nodiscard]] std::vector<std::filesystem::path> workspace_of(std::string_view shell_id) const;

  /// The observer must outlive the shells, or else be given to `unwatch`.
  void watch(Observer& observer);
  void unwatch(Observer& observer);

  // These are for a person who watches the shells while callers use them. None of them consumes output or
  // news.

  /// Bytes that draw the shell's screen and modes on another terminal; `Observer::on_output` continues them.
  [[nodiscard]] Outcome<std::string> repaint(std::string_view shell);
  /// Passes a person's keys to the running command. `Observer::on_input` does not get them. False if no
  /// command runs, or its input queue is full.
  bool type(std::string_view shell, std::string_view bytes);
  /// As `interrupt`, but without waiting. It does nothing, and is false, unless `command_id` is the shell's
  /// `ShellInfo::command_id`.
  bool stop_for_person(std::string_view shell, int command_id);
  /// About `max_bytes` of what came before a mark, or else before now. It does not delay a cleanup.
  [[nodiscard]] Outcome<Scrollback> scrollback(std::string_view shell, std::optional<Scrollback::Mark> before,
                                               std::size_t max_bytes) const;
  /// The prompt at which the shell's command waits. Its timeout is lifted, since a person is to answer.
  [[nodiscard]] Outcome<Prompt> take_up_prompt(std::string_view shell);
  /// Whether that very wait goes on: the command has printed nothing since, and has had no input.
  [[nodiscard]] bool still_asks(const Prompt& prompt);
  /// If `still_asks(prompt)`, types `line` as a secret, and then Enter. Otherwise it types nothing, and is
  /// false.
  [[nodiscard]] bool answer(const Prompt& prompt, std::string_view line);

  /// Has a file removed when this process ends: even by SIGKILL, once a shell has been opened.
  void remove_at_exit(const std::filesystem::path& path);

  [[nodiscard]] const Config& config() const;
  [[nodiscard]] Carryover carryover() const;
  /// N, if this is `shell-N`.
  [[nodiscard]] static std::optional<int> shell_number(std::string_view id);
  /// The supported shells that are in this client's PATH.
  [[nodiscard]] std::vector<std::string> available_shells() const;
  [[nodiscard]] static std::vector<std::string> supported_shells();

 private:
  std::shared_ptr<Engine> engine_;
  std::shared_ptr<ClientScope> client_;
};

/// The whole work of the program that a `ClientSandbox::launcher` runs. It returns that program's exit
/// status.
[[nodiscard]] int keep_shell();

/// Call this first in `main`. On Windows the registry starts its own executable as a helper, and then this
/// does the helper's work and returns the exit status. Otherwise it returns nothing.
[[nodiscard]] std::optional<int> run_helper(int argc, char** argv);

}  // namespace shell_registry
