// Episodes with a further client of the session, and stalls of the server.

#include <csignal>
#include <thread>

#include "guides/runner/client/match.hpp"
#include "tests/soak/agent.hpp"

namespace soak {
namespace {

using namespace std::chrono_literals;

guide::Launch in_a_hurry(guide::Launch launch) {
  launch.command.insert(launch.command.end(), {"--max-wait", "0.02"});
  return launch;
}

void require_match(const Json& result, const Json& wanted) {
  const std::string differences = guide::describe_failures(guide::match(result, wanted));
  if (!differences.empty()) throw std::runtime_error(differences + "\nin " + guide::brief(result, 1000));
}

/// A client whose calls soon become tasks. The other agents play on while it waits.
class Visitor {
 public:
  explicit Visitor(Stage& stage)
      : board_(stage.board),
        client_(in_a_hurry(stage.joining),
                {.revision = guide::modern_revision,
                 .capabilities = {{"extensions", {{"io.modelcontextprotocol/tasks", Json::object()}}}}}) {}

  /// A result, or a task.
  Json call(const std::string& tool, const Json& arguments) {
    board_.count_operation();
    return request("tools/call", {{"name", tool}, {"arguments", arguments}});
  }

  Json run(const std::string& command, Json arguments = Json::object()) {
    arguments.update({{"command", command}, {"timeoutSeconds", ample_seconds}});
    return call("execute_shell_command", arguments);
  }

  /// The structured result of either.
  Json outcome(Json answer) {
    const Json task{{"taskId", answer["taskId"]}};
    for (; answer["status"] == "working"; board_.pause(2ms)) answer = request("tasks/get", task);
    if (answer.contains("result")) answer = answer["result"];
    require(answer.contains("structuredContent"), "the call succeeds: " + guide::brief(answer));
    return answer["structuredContent"];
  }

  void die() {
    client_.process().signal(SIGKILL);
    client_.process().wait();
  }

 private:
  Json request(const std::string& method, Json params) {
    const int id = client_.post(method, std::move(params));
    for (const guide::Deadline deadline = client_.options.max_wait; !deadline.passed(); board_.pause(1ms)) {
      const auto reply = client_.next_message(Seconds::zero());
      if (!reply) continue;
      require_match(*reply, {{"id", id}, {"result", Json::object()}});
      return reply->at("result");
    }
    throw std::runtime_error("no reply to a visitor's " + method);
  }

  SharedClient& board_;
  guide::Client client_;
};

/// No agent plays meanwhile, but their calls are in flight.
void stop_for(pid_t server, Seconds span) {
  ::kill(server, SIGSTOP);
  std::this_thread::sleep_for(span);
  ::kill(server, SIGCONT);
}

}  // namespace

/// A task holds nobody up, and its end is told to its own client alone.
void Agent::task() {
  Visitor visitor(stage_);
  const Script script = endless_script();
  const Json task = visitor.run(script.text, {{"shellId", shell_.id}});
  require_match(task, {{"resultType", "task"}});
  ++shell_.commands;
  expect(begin("read_shell_output", {{"waitFor", script.output}}),
         {{"status", "running"}, {"matched", true}, {"commandId", shell_.commands}});
  expect(begin("read_shell_output"), {{"status", "running"}});
  expect_error(begin("execute_shell_command", {{"command", "exit"}}), "busy");
  expect_stopped(begin("interrupt_shell"), {}, "interrupted");
  require_match(visitor.outcome(task), {{"status", "interrupted"}, {"commandId", shell_.commands}});
  require(!stage_.announced.contains({shell_.id, shell_.commands}), "no other client hears of its end");
}

/// Commands that name no shell build on each other, while a task has the shell that was the current one.
void Agent::state_during_task() {
  Visitor visitor(stage_);
  const std::string first = word();
  const std::string second = word();
  // The visitor may have inherited an earlier visitor's closed shell, or a last result from a far shell. So
  // the first command says where it is to run.
  const Json began =
      visitor.outcome(visitor.run("K=" + first, {{"cwd", stage_.folders[0]}, {"inside", false}}));
  const Json task = visitor.run("sleep 600");
  require_match(task, {{"resultType", "task"}});
  const Json copied = visitor.outcome(visitor.run("echo $K; K=" + second));
  require_match(copied, {{"output", first + "\n"}});
  require_match(visitor.outcome(visitor.run("echo $K")),
                {{"output", second + "\n"}, {"shellId", copied["shellId"]}});
  for (const Json& result : {began, copied})
    require(
        !stage_.board.outcome(stage_.board.begin("close_shell", {{"shellId", result["shellId"]}})).is_error,
        "the visitor's shell can be closed");
  require_match(visitor.outcome(task), {{"status", "interrupted"}, {"shellId", began["shellId"]}});
}

/// A command outlives the client that ran it.
void Agent::departure() {
  Visitor visitor(stage_);
  const Script script = quick_script();
  const std::string answer = word();
  const Json asked = visitor.outcome(
      visitor.run("printf 'Go? '; head -n 1 >/dev/null; " + script.text, {{"shellId", shell_.id}}));
  require_match(asked, {{"status", "waiting-for-input"}, {"commandId", ++shell_.commands}});
  visitor.die();
  const std::string output =
      expect(begin("send_input_to_shell", {{"input", answer}, {"waitFor", "^never$"}}),
             {{"status", "completed"}, {"exitCode", script.exit_code}, {"cwd", shell_.directory}})["output"];
  require(output.ends_with(script.output), "the rest of the command runs");
}

void Agent::stall() {
  const Script script = quick_script();
  const int call = begin_command(script.text);
  stage_.board.pause(moment(1ms));
  stop_for(stage_.server, moment(400ms));
  expect_completed(call, script, shell_);
}

/// The stall lasts longer than the command's timeout, and longer than a far shell has to answer.
void Agent::long_stall() {
  const Script script = quick_script();
  const int call = begin_command("sleep 0.05; " + script.text, {{"timeoutSeconds", 3}});
  stage_.board.pause(moment(50ms));
  stop_for(stage_.server, 3.5s);
  expect_completed(call, script, shell_);
}

}  // namespace soak
