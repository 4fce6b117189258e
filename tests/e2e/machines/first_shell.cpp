// The first shell starts when the client lists the tools.

#include <csignal>

#include "tests/e2e/machines/machine.hpp"

namespace machines {
namespace {

namespace fs = std::filesystem;

/// Each shell notes its pid when it has loaded its start-up file.
class NotingMachine : public Machine {
 public:
  NotingMachine() { write_file(home / ".bashrc", "echo $$ >>" + (work / "pids").string()); }

  Client& start_and_list(Words flags = {}) {
    auto& server = start(std::move(flags));
    server.result("tools/list");
    eventually("a shell has started", [&] { return pids().size() == 1; });
    return server;
  }
};

}  // namespace

TEST_CASE("The first command takes the shell that started ahead, which was not listed until then") {
  NotingMachine t;
  auto& server = t.start_and_list({"--max-shells", "1"});
  server.result("tools/list");
  CHECK(server.shells().empty());
  has(server.run("echo $$"), {{"shellId", "shell-1"}, {"output", std::to_string(t.pids().at(0)) + "\n"}});
  require_working(server);
  CHECK(t.pids().size() == 1);
}

TEST_CASE("A command that names its directory needs no workspace") {
  NotingMachine t;
  auto& server = t.start_and_list();
  fs::rename(t.work, t.root / "renamed");
  says(server.refused("execute_shell_command", {{"command", "true"}}), {"Cannot use the directory"});
  has(server.run("true", {{"cwd", t.root / "renamed"}}), {{"cwd", t.root / "renamed"}});
}

TEST_CASE("create_shell starts afresh, with the first id") {
  NotingMachine t;
  auto& server = t.start_and_list({"--max-shells", "1"});
  const Json created = has(server.call("create_shell"), {{"shellId", "shell-1"}});
  CHECK(created.at("pid") == t.pids().at(1));
  eventually("the other has gone", [&] { return !alive(t.pids().at(0)); });
  require_working(server);
}

TEST_CASE("A shell that started ahead is not used once it has died, or its folder has been replaced") {
  const bool dies = GENERATE(false, true);
  CAPTURE(dies);
  NotingMachine t;
  // The shell is killed only at its first prompt. One that dies earlier is started again
  // without its start-up file.
  write_file(t.home / ".bashrc",
             "PROMPT_COMMAND='unset PROMPT_COMMAND; echo $$ >>" + (t.work / "pids").string() + "'");
  auto& server = t.start_and_list();
  if (dies) {
    kill(t.pids().at(0), SIGKILL);
    eventually("the server has seen that",
               [&] { return leftovers::children(server.process().pid()).size() == 1; });
  } else {
    fs::rename(t.work, t.root / "backup");
    fs::create_directory(t.work);
  }
  has(server.run("touch new"), {{"shellId", "shell-1"}, {"exitCode", 0}, {"notes", nullptr}});
  CHECK(exists(t.work / "new"));
}

TEST_CASE("A launcher never connects ahead") {
  Machine t;
  auto& server = t.start({"--via", "sh"});
  server.result("tools/list");
  server.shells();
  server.shells();
  CHECK(leftovers::children(server.process().pid()).empty());
}

}  // namespace machines
