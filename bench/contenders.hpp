#pragma once

// The three MCP servers. Each is ready when it has answered `tools/list`.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "guides/runner/client/client.hpp"
#include "guides/runner/client/scratch.hpp"

namespace bench {

using guide::Json;

/// Where the programs are, and the folders that they run in.
struct Setup {
  std::filesystem::path server;
  std::filesystem::path commands;
  std::optional<std::filesystem::path> terminalcp;
  /// Another build of the server, for the measure `baseline`.
  std::optional<std::filesystem::path> baseline;
  guide::Scratch scratch;
};

/// Counts a process's wake-ups: each thread that wakes is later switched out again, by its own will or not.
[[nodiscard]] std::uint64_t context_switches(pid_t process);

class Server : public guide::Client {
 public:
  /// Throws unless the server lists `tool`.
  Server(const guide::Launch& launch, std::string tool);

  /// The bytes on the wire of the answer to `tools/list`, and of the answer to a call of the tool.
  [[nodiscard]] std::size_t listing_bytes() { return request("tools/list").dump().size(); }
  [[nodiscard]] std::size_t reply_bytes(const Json& arguments);
  [[nodiscard]] double peak_megabytes();

 protected:
  /// Calls the tool and returns its text. Throws if it is an error.
  std::string use(Json arguments);

 private:
  std::string tool_;
};

class Ours : public Server {
 public:
  explicit Ours(const Setup& setup) : Ours(setup.scratch.launch({setup.server})) {}
  explicit Ours(const guide::Launch& launch) : Server(launch, "execute_shell_command") {}
  /// The result of a command that must succeed, with time enough for any that is measured.
  Json complete(const std::string& command, Json arguments = {});
  std::string echo() { return run("echo hi").at("output"); }
};

/// mcp-server-commands: a fresh `sh -c` on pipes for each call.
class Commands : public Server {
 public:
  explicit Commands(const Setup& setup);
  std::string echo() { return use({{"command", "echo hi"}}); }
};

/// terminalcp: terminals kept by a daemon. It cannot wait for anything, so its callers poll.
class Terminalcp : public Server {
 public:
  explicit Terminalcp(const Setup& setup);
  ~Terminalcp();

  /// Starts the daemon, and `plain_bash` in it.
  void open();
  /// Types a line into it, and returns what is printed before the next prompt.
  std::string type(const std::string& line);
  /// Runs a command on a terminal of its own, and returns the last lines on that.
  std::string complete(const std::string& command);

 private:
  std::string act(const std::string& action, Json arguments = {});
  std::string await_prompt();

  const Setup& setup_;
  std::optional<guide::Process> daemon_;
};

/// Starts terminalcp and opens its shell, if it is installed.
[[nodiscard]] std::unique_ptr<Terminalcp> open_terminalcp(const Setup& setup);

}  // namespace bench
