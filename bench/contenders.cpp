#include "bench/contenders.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "base/linux/process_status.hpp"
#include "bench/bare_pty.hpp"
#include "bench/log.hpp"
#include "bench/samples.hpp"

namespace bench {
namespace {

constexpr Seconds max_wait{60};

guide::Launch peer_launch(const Setup& setup, std::vector<std::string> command) {
  auto launch = setup.scratch.launch(std::move(command));
  launch.environment["DO_NOT_TRACK"] = "1";
  launch.environment["DISABLE_TELEMETRY"] = "1";
  // Node may be installed anywhere. Last, so that all contenders run the same bash and Python.
  if (const char* path = std::getenv("PATH")) launch.environment["PATH"].append(":").append(path);
  return launch;
}

/// terminalcp gets a PID namespace of its own, so that whatever it leaves running ends with it.
guide::Launch terminalcp_launch(const Setup& setup, const std::string& mode) {
  return peer_launch(setup, {"unshare", "--pid", "--kill-child", "node", setup.terminalcp.value(), mode});
}

std::filesystem::path proc_folder(pid_t process) {
  return "/proc/" + std::to_string(process);
}

std::uint64_t status_number(const std::filesystem::path& folder, const std::string& name) {
  const std::string field = base::status_field(folder, name);
  if (field.empty()) throw std::runtime_error(folder.string() + "/status has no " + name);
  return std::stoull(field);
}

}  // namespace

Server::Server(const guide::Launch& launch, std::string tool)
    : Client(launch, {.max_wait = max_wait, .remember = false}), tool_(std::move(tool)) {
  const Json tools = result("tools/list").at("tools");
  if (std::ranges::none_of(tools, [&](const Json& listed) { return listed.at("name") == tool_; }))
    throw std::runtime_error("the server does not list " + tool_);
}

std::size_t Server::reply_bytes(const Json& arguments) {
  return request("tools/call", {{"name", tool_}, {"arguments", arguments}}).dump().size();
}

std::string Server::use(Json arguments) {
  call(tool_, std::move(arguments));
  return text();
}

double Server::peak_megabytes() {
  return static_cast<double>(status_number(proc_folder(process().pid()), "VmHWM") * 1024) / megabyte;
}

std::uint64_t context_switches(pid_t process) {
  std::uint64_t switches = 0;
  for (const auto& thread : std::filesystem::directory_iterator(proc_folder(process) / "task"))
    for (const char* kind : {"voluntary_ctxt_switches", "nonvoluntary_ctxt_switches"})
      switches += status_number(thread, kind);
  return switches;
}

Json Ours::complete(const std::string& command, Json arguments) {
  arguments["timeoutSeconds"] = 45;
  Json outcome = run(command, std::move(arguments));
  if (outcome["exitCode"] != 0) throw std::runtime_error(command + " failed: " + guide::brief(text()));
  return outcome;
}

Commands::Commands(const Setup& setup)
    : Server(peer_launch(setup, {"node", setup.commands}), "run_command") {}

Terminalcp::Terminalcp(const Setup& setup)
    : Server(terminalcp_launch(setup, "--mcp"), "terminalcp"), setup_(setup) {}

Terminalcp::~Terminalcp() {
  // `unshare` ignores milder signals than SIGKILL.
  process().signal(SIGKILL);
  if (daemon_) daemon_->signal(SIGKILL);
}

void Terminalcp::open() {
  // Start the daemon for terminalcp. If it starts its own, it gives up after a second, which is too soon for
  // a busy machine.
  const auto socket = setup_.scratch.home / ".terminalcp/server.sock";
  std::filesystem::remove(socket);
  daemon_.emplace(terminalcp_launch(setup_, "--server"));
  guide::eventually("terminalcp's daemon", [&] { return exists(socket); }, max_wait);
  act("start", {{"name", "shell"}, {"command", plain_bash}});
  await_prompt();
}

std::string Terminalcp::type(const std::string& line) {
  act("stdin", {{"id", "shell"}, {"data", line + '\n'}});  // Before a \r it sleeps for 200 ms.
  return await_prompt();
}

std::string Terminalcp::complete(const std::string& command) {
  // terminalcp drops the output that it has not read when a program exits, so `read` keeps the shell alive.
  act("start", {{"name", "job"}, {"command", command + "; printf '" + std::string(prompt) + "'; read"}});
  std::string lines;
  const auto at_prompt = [&] {
    lines = act("stdout", {{"id", "job"}, {"lines", 4}});
    return lines.ends_with(prompt);
  };
  guide::eventually("terminalcp to finish " + command, at_prompt, Seconds(300));
  act("stop", {{"id", "job"}});
  return lines.substr(0, lines.size() - prompt.size());
}

std::string Terminalcp::act(const std::string& action, Json arguments) {
  arguments["action"] = action;
  return use({{"args", std::move(arguments)}});
}

std::string Terminalcp::await_prompt() {
  const guide::Deadline deadline = max_wait;
  std::string printed;
  while (!printed.ends_with(prompt)) {
    if (deadline.passed()) throw deadline.missed("a prompt in terminalcp");
    printed += act("stream", {{"id", "shell"}, {"since_last", true}});
  }
  return printed.substr(0, printed.size() - prompt.size());
}

std::unique_ptr<Terminalcp> open_terminalcp(const Setup& setup) {
  if (!setup.terminalcp) return nullptr;
  auto peer = std::make_unique<Terminalcp>(setup);
  peer->open();
  return peer;
}

}  // namespace bench
