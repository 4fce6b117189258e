// The commands here mean the same in every shell that the soak test runs.

#include <algorithm>
#include <csignal>

#include "tests/soak/agent.hpp"
#include "tests/support/harness/fixture.hpp"

namespace soak {
namespace {

using namespace std::chrono_literals;

/// Far longer than any wait in the test, so that only a stop ends it.
const std::string long_sleep = "sleep 600";

}  // namespace

const std::vector<Agent::Episode> Agent::episodes{
    {"plain", 40, &Agent::plain},
    {"burst", 8, &Agent::burst},
    {"flood", 2, &Agent::flood},
    {"background", 6, &Agent::background},
    {"prompt", 8, &Agent::prompt},
    {"timeout", 4, &Agent::timeout},
    {"timeout race", 4, &Agent::timeout_race},
    {"timeout keeps state", 2, &Agent::timeout_keeps_state},
    {"interrupt", 6, &Agent::interrupt},
    {"cancel", 6, &Agent::cancel},
    {"cancel read", 2, &Agent::cancel_read},
    {"spared job", 1, &Agent::spared_job},
    {"list", 2, &Agent::list},
    {"copy", 0.7, &Agent::copy},
    {"close busy", 0.7, &Agent::close_busy},
    {"exit", 0.3, &Agent::exit},
    {"kill", 0.7, &Agent::kill},
    {"task", 1.5, &Agent::task},
    {"state during task", 0.3, &Agent::state_during_task},
    {"departure", 1, &Agent::departure},
    {"stall", 0.5, &Agent::stall},
    {"long stall", 0.05, &Agent::long_stall},
};

Agent::Script Agent::quick_script() {
  const std::string next = word();
  Script script{"printf '%s\\t%s\\n' $KEPT " + next + "; export KEPT=" + next,
                shell_.kept + "\t" + next + "\n"};
  shell_.kept = next;
  if (between(0, 4) == 0) {
    shell_.directory = stage_.folders[between(0, static_cast<int>(stage_.folders.size()) - 1)];
    script.text += "; cd '" + shell_.directory + "'";
  }
  if (const int ending = between(0, 9); ending < 2) {
    script.exit_code = 1;
    script.text += "; false";
  } else if (ending == 2) {
    script.exit_code = between(0, 125);
    script.text += "; sh -c 'exit " + std::to_string(script.exit_code) + "'";
  }
  return script;
}

Agent::Script Agent::endless_script() {
  const std::vector<std::string> bodies{
      long_sleep,
      long_sleep + " | " + long_sleep,
      "sh -c '" + long_sleep + "; echo late'",
      in_fish() ? "while true; end" : "while :; do :; done",
      in_fish() ? "while true; sleep 0; end" : "while :; do sleep 0; done",
  };
  const std::string sign = word();
  // The `echo` of bash and fish complains if a stop lands in it, which could not be told from a fault of
  // ours.
  const std::string echo = in_fish() || shell_.program.ends_with("bash") ? "env echo " : "echo ";
  return {echo + sign + "; " + bodies[between(0, static_cast<int>(bodies.size()) - 1)] + "; echo late", sign};
}

void Agent::occupy() {
  const Script script = endless_script();
  const int call = begin_command(script.text, {{"background", true}, {"waitFor", script.output}});
  std::string output =
      expect(call, {{"status", "running"}, {"shellStatus", "busy"}, {"matched", true}})["output"];
  // A terminal passes on a line's break after its text, and waitFor matches the text alone.
  for (int reads = 0; reads < 1000 && output == script.output; ++reads) {
    output += expect(begin("read_shell_output", {{"timeoutSeconds", ample_seconds / 1000.0}}),
                     {{"status", "running"}})["output"];
  }
  require(output == script.output + "\n", "the line that it waited for is all the output");
}

void Agent::open() {
  shell_ = {.program = stage_.programs[between(0, static_cast<int>(stage_.programs.size()) - 1)],
            .directory = stage_.folders[0],
            .kept = word()};
  Json arguments{{"cwd", shell_.directory}, {"env", {"KEPT=" + shell_.kept}}};
  // script relays to a terminal of its own, as ssh does.
  if (is_far()) arguments["via"] = "script -qec " + shell_.program.substr(far_prefix.size()) + " /dev/null";
  if (!is_far()) arguments["shell"] = shell_.program;
  const int call = begin("create_shell", std::move(arguments));
  const Json opened = expect(call, {{"status", "idle"}, {"cwd", shell_.directory}, {"notes", nullptr}});
  shell_.id = opened.at("shellId");
  shell_.pid = opened.at("pid");
  // A far shell's launcher counts as its first command.
  shell_.commands = is_far() ? 1 : 0;
}

void Agent::close() {
  expect(begin("close_shell"), {{"shellId", shell_.id}});
  require(!harness::alive(shell_.pid), "the shell has ended");
  expect_error(begin_command("true"), "not found");
  shell_ = {};
}

void Agent::plain() {
  const Script script = quick_script();
  const int call = begin_command(script.text);
  expect_completed(call, script, shell_);
}

/// Calls on one shell run in the order of their arrival.
void Agent::burst() {
  std::vector<std::tuple<int, Script, Model>> sent;
  for (int count = between(2, 6); count > 0; --count) {
    const Script script = quick_script();
    const int call = begin_command(script.text);
    sent.emplace_back(call, script, shell_);
  }
  for (const auto& [call, script, after] : sent) expect_completed(call, script, after);

  const auto& [call, script, after] = sent.front();
  expect_completed(begin("read_shell_output", {{"commandId", after.commands}, {"fromLine", 1}}), script,
                   {.id = after.id, .directory = shell_.directory, .commands = after.commands});
}

void Agent::flood() {
  const int lines = between(6'000, 60'000);
  const std::string output =
      expect(begin_command("seq " + std::to_string(lines)),
             {{"status", "completed"}, {"exitCode", 0}, {"totalLines", lines}})["output"];
  require(output.starts_with(harness::seq(1, 100)) &&
              output.find(harness::seq(lines - 100, lines - 1)) != std::string::npos,
          "the head and the tail are there");

  const int line = between(1, lines - 9);
  const std::string number = std::to_string(line);
  expect(begin("read_shell_output", {{"fromLine", line}, {"maxLines", 10}}),
         {{"output", harness::seq(line, line + 9)}});
  expect(begin("read_shell_output", {{"grep", "^" + number + "$"}}),
         {{"output", number + ":" + number + "\n"}});
}

/// However the reads fall, they return each line once.
void Agent::background() {
  const Script script = quick_script();
  const std::string text = "echo first; sleep " + std::to_string(moment(10ms).count()) + "; " + script.text;
  Json result = expect(begin_command(text, {{"background", true}}), {{"shellId", shell_.id}});
  std::string output = result["output"];
  while (result["status"] == "running") {
    const double max_wait = between(0, 1) == 0 ? moment(5ms).count() : ample_seconds;
    result =
        expect(begin("read_shell_output", {{"timeoutSeconds", max_wait}}), {{"commandId", shell_.commands}});
    output += result["output"];
  }
  require(result["status"] == "completed" && result["exitCode"] == script.exit_code, "it ends with its code");

  require(output == "first\n" + script.output, "the pieces add up to the output");
}

void Agent::prompt() {
  const bool builtin = !in_fish() && between(0, 1) == 0;
  const int asked =
      begin_command(std::string("printf 'Name? '; ") + (builtin ? "read name; echo \"$name\"" : "head -n 1"));
  const std::string answer = word();
  // Sometimes the answer is on its way before the question is.
  const int early = between(0, 2) == 0 ? begin("send_input_to_shell", {{"input", answer}}) : 0;
  const Json question =
      expect(asked, {{"status", "waiting-for-input"}, {"shellStatus", "waiting-for-input"}});
  require(question.at("prompt").get<std::string>().starts_with("Name?"), "the prompt is reported");

  if (early == 0 && between(0, 3) == 0) return expect_stopped(begin("interrupt_shell"), {}, "interrupted");
  const int sent = early != 0 ? early : begin("send_input_to_shell", {{"input", answer}});
  const std::string output = expect(sent, {{"status", "completed"}, {"exitCode", 0}})["output"];
  require(output.find(answer + "\n" + answer) != std::string::npos, "the answer is echoed and then printed");
  if (between(0, 3) == 0) expect_error(begin("send_input_to_shell", {{"input", "exit"}}), "No command");
}

void Agent::timeout() {
  const Script script = endless_script();
  expect_stopped(begin_command(script.text, {{"timeoutSeconds", (moment(30ms) + Seconds(1ms)).count()}}),
                 script, "timed-out");
  ++stage_.timeouts;
}

/// The command ends about when its time is up. Either may win, but the next command must not suffer.
void Agent::timeout_race() {
  const Seconds span = moment(10ms);
  const std::string sign = word();
  const int racing = begin_command("sleep " + std::to_string(span.count()) + "; echo " + sign,
                                   {{"timeoutSeconds", (span + Seconds(1ms) + moment(4ms)).count()}});
  const Script next = quick_script();
  const int following = begin_command(next.text);

  const Json result = expect(racing, {{"commandId", shell_.commands - 1}});
  const std::string output = result["output"];
  if (result["status"] == "completed") {
    require(output.starts_with(sign) && result["exitCode"] == 0, "a completed command has run to its end");
  } else {
    require(result["status"] == "timed-out", "it either completes or times out");
    ++stage_.timeouts;
  }
  expect_completed(following, next, shell_);
}

/// The state is of kinds that only this very process can have: its id, a function and an unexported variable.
void Agent::timeout_keeps_state() {
  const std::string own = word();
  const int learning =
      begin_command(in_fish() ? "set -g own " + own + "; function recall; echo $own $fish_pid; end; recall"
                              : "own=" + own + "; recall() { echo $own $$; }; recall");
  const Script recall{"recall", expect(learning, {{"exitCode", 0}})["output"]};
  require(recall.output.starts_with(own + " "), "the function runs");
  if (between(0, 2) == 0) {
    timeout_race();
  } else {
    timeout();
  }
  const int recalling = begin_command(recall.text);
  expect_completed(recalling, recall, shell_);
}

void Agent::interrupt() {
  if (between(0, 1) == 0) {
    occupy();
    expect_error(begin("execute_shell_command", {{"command", "exit"}}), "busy");
    return expect_stopped(begin("interrupt_shell"), {}, "interrupted");
  }
  const Script script = endless_script();
  const int running = begin_command(script.text);
  stage_.board.pause(moment(10ms));
  const int stopping = begin("interrupt_shell");
  expect_stopped(running, script, "interrupted");
  expect_stopped(stopping, script, "interrupted");
}

void Agent::cancel() {
  const Script script = endless_script();
  const int running = begin_command(script.text);
  // A call that is cancelled while it waits its turn never runs.
  if (between(0, 3) == 0) stage_.board.withdraw(begin("execute_shell_command", {{"command", "exit"}}));
  stage_.board.pause(moment(10ms));
  stage_.board.withdraw(running);
  if (between(0, 1) == 0) return plain();
  expect_stopped(begin("read_shell_output", {{"timeoutSeconds", ample_seconds}}), script, "interrupted");
}

/// Cancelling a read ends only the wait.
void Agent::cancel_read() {
  occupy();
  const int reading = begin("read_shell_output", {{"timeoutSeconds", ample_seconds}});
  stage_.board.pause(moment(5ms));
  stage_.board.withdraw(reading);
  expect(begin("read_shell_output"), {{"status", "running"}, {"output", ""}});
  expect_stopped(begin("interrupt_shell"), {}, "interrupted");
}

/// A timeout stops its own command only. The job lasts until the shell is closed.
void Agent::spared_job() {
  const std::string pid_of_job = in_fish() ? "$last_pid" : "$!";
  const std::string output =
      expect(begin_command(long_sleep + " & echo pid=" + pid_of_job), {{"exitCode", 0}})["output"];
  const pid_t job = std::stoi(output.substr(output.find("pid=") + 4));
  timeout();
  require(harness::alive(job), "the earlier job lives");
  close();
  require(!harness::alive(job), "the job has ended with its shell");
}

void Agent::list() {
  const Json shells = expect(begin("list_active_shells"), Json::object())["shells"];
  const auto listed =
      std::ranges::find_if(shells, [&](const Json& shell) { return shell["shellId"] == shell_.id; });
  require(listed != shells.end() && (*listed)["status"] == "idle" && (*listed)["pid"] == shell_.pid &&
              (*listed)["cwd"] == shell_.directory,
          "the list has the shell as it is");
}

/// Goes on in a copy of the shell. The next command shows whether its state came along.
void Agent::copy() {
  Model copied = shell_;
  const Json opened =
      expect(begin("create_shell", {{"from", shell_.id}}), {{"status", "idle"}, {"cwd", shell_.directory}});
  copied.id = opened.at("shellId");
  copied.pid = opened.at("pid");
  copied.commands = is_far() ? 1 : 0;
  close();
  shell_ = copied;
  plain();
}

void Agent::close_or_copy() {
  if (between(0, 1) == 0) return copy();
  close();
}

void Agent::close_busy() {
  const int running = begin_command(endless_script().text);
  const int queued = begin("execute_shell_command", {{"command", "true"}});
  stage_.board.pause(moment(10ms));
  close();
  expect(running, {{"status", "interrupted"}});
  expect_error(queued, "not found");
}

void Agent::exit() {
  const int code = between(0, 125);
  expect(begin_command("exit " + std::to_string(code)), {{"status", "crashed"}, {"exitCode", code}});
  expect_error(begin_command("true"), "crashed");
  close_or_copy();
}

void Agent::kill() {
  occupy();
  const int reading = begin("read_shell_output", {{"timeoutSeconds", ample_seconds}});
  stage_.board.pause(moment(5ms));
  // The server reaps a shell only once it has ended, and this one has just been seen at work.
  ::kill(shell_.pid, SIGKILL);
  expect(reading, {{"status", "crashed"}, {"shellStatus", "crashed"}, {"exitCode", 128 + SIGKILL}});
  expect_error(begin_command("true"), "crashed");
  close_or_copy();
}

}  // namespace soak
