#include <cstdio>
#include <functional>
#include <optional>
#include <stdexcept>
#include <utility>

#include "base/own_process.hpp"
#include "base/private_files.hpp"
#include "base/quoting.hpp"
#include "base/strings.hpp"
#include "base/this_system.hpp"
#include "server/commands.hpp"
#include "server/setup/diagnosis.hpp"
#include "server/setup/job_probe.hpp"
#include "server/setup/trial.hpp"

namespace server::setup {
namespace {

using shell_registry::CommandStatus;

/// Whether the server is of use without what a check tries.
enum class Need { required, optional };

class Checklist {
 public:
  /// `attempt` says what worked, or throws what did not. Returns whether it worked.
  bool check(const char* name, Need need, const std::string& remedy,
             const std::function<std::string()>& attempt) {
    try {
      approve(name, attempt());
      return true;
    } catch (const std::exception& error) {
      const std::string cause = error.what();
      complain(name, need, cause + (cause.ends_with('.') ? " " : ". ") + remedy);
      return false;
    }
  }

  void complain(const char* name, Need need, const std::string& text) {
    print(need == Need::required ? "FAIL" : "warn", name, text);
    failed_ |= need == Need::required;
  }

  static void approve(const char* name, const std::string& text) { print("ok", name, text); }

  [[nodiscard]] int status() const { return failed_ ? 1 : 0; }

 private:
  static void print(const char* verdict, const char* name, const std::string& text) {
    std::printf("%-6s%-10s%s\n", verdict, name, base::visible(text).c_str());
    std::fflush(stdout);
  }

  bool failed_ = false;
};

void require_that(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

bool has_printed(const shell_registry::CommandResult& result, std::string_view text) {
  return result.output.text.find(text) != std::string::npos;
}

std::string try_command(Trial& trial) {
  const auto result = trial.run(trial.commands().prints_42_and_fails_with_3);
  require_that(has_printed(result, "42") && result.exit_code == 3,
               "A command that prints 42 and exits with 3 gave " + base::in_quotes(result.output.text) +
                   " and " + (result.exit_code ? std::to_string(*result.exit_code) : "no exit code"));
  return "A command gave its output and its exit code.";
}

std::string try_timeout(Trial& trial) {
  shell_registry::ExecuteRequest briefly;
  briefly.timeout = std::chrono::milliseconds(300);
  require_that(trial.run(trial.commands().takes_30_seconds, briefly).status == CommandStatus::timed_out,
               "A slow command did not time out");
  require_that(trial.run(trial.commands().succeeds).exit_code == 0,
               "After a timeout, the shell did not run the next command");
  return "A slow command was stopped, and the shell ran the next one.";
}

std::string try_prompt(Trial& trial) {
  const auto asked = trial.run(trial.commands().asks_for_name);
  require_that(asked.status == CommandStatus::waiting_for_input, "A program's question was not noticed");
  require_that(has_printed(trial.answer("doctor"), "hello doctor"), "A program did not get its answer");
  return "A program's question was noticed and answered.";
}

std::string try_cleanup(Trial& trial, const TrialFolder& folder) {
  const auto job_lives = make_job_probe(folder.path / "job");
  trial.run(trial.commands().starts_job);
  require_that(job_lives(), "A background job did not start");
  trial.close();
  require_that(!job_lives(), "A background job outlived its shell");
  return "Closing the shell ended its background job.";
}

std::string try_sandbox(shell_registry::Config config, bool isolated) {
  const TrialFolder folder;
  const auto secret = folder.path / "work/secret";
  base::write_private_file(secret, "exposed");
  config.via.reset();
  config.sandbox.emplace();
  if (isolated) config.sandbox->isolation.emplace().unreadable = {secret};
  Trial trial(config, folder);
  const auto result =
      trial.run(through_sh(R"(cd "$SHELL_DOCTOR"; touch work/inside outside; cat work/secret)"));
  require_that(exists(folder.path / "work/inside"),
               "A command could not write in the workspace: " + base::in_quotes(result.output.text));
  require_that(!exists(folder.path / "outside"), "A command could write outside the workspace");
  if (!isolated) return "With --sandbox, a command could write only in the workspace.";
  require_that(!has_printed(result, "exposed"), "A command could read a file that was denied to it");
  return "With --isolate, a command also could not read a denied file.";
}

bool started_without_rc(const shell_registry::ShellInfo& shell) {
  return shell_registry::find_note<shell_registry::note::StartedWithoutRc>(shell.notes) != nullptr;
}

void check_shells(Checklist& list, shell_registry::Config config) {
  const auto sandbox = std::exchange(config.sandbox, std::nullopt);
  const std::string suspect_rc = "If `doctor --no-rc` passes, the cause is in your start-up files.";

  const TrialFolder folder;
  std::optional<Trial> trial;
  const bool opened = list.check("shell", Need::required, "Choose another shell with --shell.", [&] {
    const auto start = shell_registry::Clock::now();
    trial.emplace(config, folder);
    const auto taken = std::chrono::ceil<std::chrono::milliseconds>(shell_registry::Clock::now() - start);
    return trial->shell().type + " started in " + base::seconds_text(taken) + " seconds.";
  });
  if (!opened) return;
  if (!config.no_rc) {
    config.no_rc = !list.check(
        "start-up", Need::optional,
        "Look in them for an exec, an exit or a slow step, or raise --startup-timeout.", [&] {
          require_that(!started_without_rc(trial->shell()),
                       "Your start-up files kept the shell from starting, so it runs without them");
          return "Your start-up files loaded.";
        });
  }
  if (!list.check("command", Need::required, suspect_rc, [&] { return try_command(*trial); })) return;
  list.check("timeout", Need::required, suspect_rc, [&] { return try_timeout(*trial); });
  list.check("prompt", Need::optional, "Have the agent read the screen when a command seems stuck.",
             [&] { return try_prompt(*trial); });
  // A far shell can't reach the job's file.
  if (!config.via)
    list.check("cleanup", Need::required, suspect_rc, [&] { return try_cleanup(*trial, folder); });
  trial.reset();

  if (base::on_windows) {
    return list.complain(
        "sandbox", Need::optional,
        "--sandbox and --isolate are not available on Windows, so commands have all of your rights.");
  }
  const bool isolation_asked = sandbox && sandbox->isolation;
  list.check("sandbox", sandbox && !isolation_asked ? Need::required : Need::optional,
             "Until that is mended, leave out --sandbox.", [&] { return try_sandbox(config, false); });
  list.check("isolate", isolation_asked ? Need::required : Need::optional,
             "Until that is mended, leave out --isolate.", [&] { return try_sandbox(config, true); });
}

void check_clients(Checklist& list) {
  for (const auto& client : known_clients()) {
    const auto faults = diagnose(client);
    if (!faults) continue;
    if (faults->empty()) Checklist::approve("client", client.name + ": its entry has all that it needs.");
    for (const Fault& fault : *faults) {
      list.complain("client", fault.is_fatal ? Need::required : Need::optional,
                    client.name + ": " + fault.what + ". " + fault.remedy);
    }
  }
}

}  // namespace
}  // namespace server::setup

int server::run(const Doctor& request) {
  base::survive_failed_writes();
  setup::Checklist list;
  setup::check_shells(list, request.registry);
  setup::check_clients(list);
  return list.status();
}
