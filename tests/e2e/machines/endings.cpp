// However a command, a shell or the server ends, nothing is left behind and nothing else is harmed.

#include <algorithm>
#include <csignal>
#include <functional>

#include <sys/stat.h>

#include "tests/e2e/machines/machine.hpp"

namespace machines {
namespace {

namespace fs = std::filesystem;

/// Fills the current shell with processes that are hard to end, and its folder with output.
void make_a_mess(const Machine& machine, Client& server) {
  has(server.run(R"(echo $$ >pids
                    sleep 600 >/dev/null 2>&1 & echo $! >>pids
                    (trap '' HUP TERM; sleep 600 & echo $! >>pids)
                    sleep 600 & echo $! >>pids; kill -STOP $!
                    sh -c 'trap "" HUP TERM; while :; do sleep 600 & sleep 0.05; done' & echo $! >>pids
                    seq 20000)"),
      {{"exitCode", 0}});
  has(server.run(R"(sh -c 'trap "" HUP INT TERM; echo $$ >>pids; echo up; sleep 600')",
                 {{"background", true}, {"waitFor", "^up"}}),
      {{"matched", true}});
  REQUIRE(std::ranges::count_if(machine.pids(), alive) == 6);
  REQUIRE_FALSE(leftovers::files(machine.tmp).empty());
}

void replace_guardian(pid_t server) {
  const pid_t old = leftovers::guardian_of(server);
  REQUIRE(old > 0);
  kill(old, SIGKILL);
  eventually("another guardian stands by", [&] {
    const pid_t next = leftovers::guardian_of(server);
    return next > 0 && next != old;
  });
}

/// The server's folder in TMPDIR.
fs::path runtime_folder(const Machine& machine) {
  return leftovers::files(machine.tmp).at(0);
}

}  // namespace

TEST_CASE("Nothing outlives the server") {
  using End = std::function<void(guide::Process&)>;
  const auto [how, status, end] = GENERATE(table<std::string, int, End>({
      {"end of input", 0, &guide::Process::close_input},
      {"closed stdout", 0, &guide::Process::close_output},
      {"SIGTERM", 0, [](auto& server) { server.signal(SIGTERM); }},
      {"SIGINT to the group", 0, [](auto& server) { server.signal_group(SIGINT); }},
      {"SIGHUP", 0, [](auto& server) { server.signal(SIGHUP); }},
      {"SIGUSR1", 128 + SIGUSR1, [](auto& server) { server.signal(SIGUSR1); }},
      {"SIGKILL to the group", 128 + SIGKILL, [](auto& server) { server.signal_group(SIGKILL); }},
      {"SIGKILL to the guardian, and then to the server", 128 + SIGKILL,
       [](auto& server) {
         replace_guardian(server.pid());
         server.signal_group(SIGKILL);
       }},
  }));
  CAPTURE(how);
  Machine t;
  auto& server = t.start({"--grace", "0.3"});
  make_a_mess(t, server);
  end(server.process());
  CHECK(server.process().wait() == status);
  t.require_nothing_left();
}

TEST_CASE("When close_shell answers, the shell's processes, descriptors and files are gone") {
  const std::string shell = GENERATE("bash", "zsh", "sh");
  CAPTURE(shell);
  Machine t;
  auto& server = t.start({"--shell", shell, "--grace", "0.3"});
  const pid_t pid = server.process().pid();
  server.call("close_shell", {{"shellId", server.run("true")["shellId"]}});
  const auto descriptors = leftovers::descriptors(pid);
  const auto files = leftovers::files(t.tmp);

  make_a_mess(t, server);
  server.call("close_shell", {{"shellId", "shell-2"}});
  CHECK(leftovers::process_names(t) == Words{"shell-guardian", "shell-registry"});
  CHECK(leftovers::children(pid).size() == 1);
  CHECK(leftovers::descriptors(pid) == descriptors);
  CHECK(leftovers::files(t.tmp) == files);
}

TEST_CASE("A shell that is killed and has no earlier jobs takes its command along, and leaves no zombie") {
  Machine t;
  auto& server = t.start();
  server.run(R"(echo $$ >pids; sh -c 'trap "" HUP; echo up; sleep 600')", {{"waitFor", "^up"}});
  kill(t.pids().at(0), SIGKILL);
  has(server.read({{"timeoutSeconds", 30}}), {{"status", "crashed"}, {"exitCode", 128 + SIGKILL}});
  eventually("only the guardian remains", [&] {
    return leftovers::processes(t).size() == 2 && leftovers::children(server.process().pid()).size() == 1;
  });
}

TEST_CASE("The jobs of a shell that is killed can still print, and end when it is closed") {
  Machine t;
  auto& server = t.start({"--max-shells", "1"});
  server.run("echo $$ >pids; mkfifo gate; (cat gate; seq 30000; sleep 600) & echo $! >>pids");
  kill(t.pids().at(0), SIGKILL);
  eventually("it has crashed", [&] { return server.shells()["shell-1"]["status"] == "crashed"; });
  says(server.refused("execute_shell_command", {{"command", "true"}}), {"maximum", "close_shell"});
  write_file(t.work / "gate", "");
  eventually("the job has printed", [&] { return server.read({{"fromLine", -1}})["output"] == "30000\n"; });
  server.call("close_shell", {{"shellId", "shell-1"}});
  CHECK(leftovers::process_names(t) == Words{"shell-guardian", "shell-registry"});
}

TEST_CASE("A job that keeps changing its pid is ended too") {
  Machine t;
  auto& server = t.start({"--grace", "0.3"});
  // Each process starts the next and exits. The lock is held while any of them lives. They stop when the file
  // `hopping` has gone, even if this test fails.
  write_file(t.work / "hopping", "");
  const std::string hop = "hop() { [ -e hopping ] && hop & }";
  has(server.run("(flock 9; trap '' HUP TERM; " + hop + "; hop) 9>lock"), {{"exitCode", 0}});
  const auto locked = [&] {
    return guide::run_program(t.launch({"flock", "-n", "lock", "true"})).status != 0;
  };
  REQUIRE(locked());
  server.call("close_shell", {{"shellId", "shell-1"}});
  eventually("the job has ended", [&] { return !locked(); }, guide::Seconds(3));
}

TEST_CASE("Stopping ends all that the command started, and nothing older") {
  const std::string shell = GENERATE("bash", "zsh", "sh");
  CAPTURE(shell);
  Machine t;
  auto& server = t.start({"--shell", shell});
  server.run("sleep 600 & echo $! >pids; sh -c 'sleep 0.1; sleep 600 & echo $! >>pids; wait' &");
  has(server.run(R"(sleep 600 & echo $! >>pids
                    (sleep 600 & echo $! >>pids)
                    sleep 600 & echo $! >>pids; kill -STOP $!
                    until [ $(wc -l <pids) = 5 ]; do sleep 0.01; done; echo up; sleep 600)",
                 {{"background", true}, {"waitFor", "^up"}}),
      {{"matched", true}});
  has(server.call("interrupt_shell", {{"shellId", "shell-1"}}), {{"status", "interrupted"}});
  CHECK(std::ranges::count_if(t.pids(), alive) == 2);
  CHECK(alive(t.pids().at(0)));

  const auto before = leftovers::process_names(t);
  has(server.run("while :; do (sleep 600 &); sleep 0.01; done", {{"timeoutSeconds", 0.2}}),
      {{"status", "timed-out"}});
  CHECK(leftovers::process_names(t) == before);
}

TEST_CASE("No signal reaches a daemon, another shell or a stranger") {
  Machine t;
  // Each witness notes any signal that can be caught, and ends when its script has gone.
  write_file(t.work / "witness", R"(trap 'echo $$ >>signalled' HUP INT TERM URG CONT; echo $$ >>pids
                                    while [ -e witness ]; do sleep 0.1; done)");
  guide::Process stranger(t.launch({"sh", "witness"}));
  auto& neighbour = t.start();
  neighbour.run("sh witness", {{"background", true}});
  auto& server = t.start();
  server.call("create_shell", {{"name", "other"}});
  server.run("sh witness", {{"shellId", "other"}, {"background", true}});
  server.run("setsid -f sh witness </dev/null >/dev/null 2>&1; sleep 600", {{"background", true}});
  eventually("all four have started", [&] { return t.pids().size() == 4; });

  has(server.call("interrupt_shell", {{"shellId", "shell-2"}}), {{"status", "interrupted"}});
  has(server.run("sleep 600", {{"timeoutSeconds", 0.05}}), {{"status", "timed-out"}});
  server.call("close_shell", {{"shellId", "shell-2"}});
  CHECK(std::ranges::count_if(t.pids(), alive) == 4);
  server.run("sleep 0.1");  // One round of the witnesses' loop.
  CHECK_FALSE(fs::exists(t.work / "signalled"));

  const pid_t guardian = leftovers::guardian_of(server.process().pid());
  server.process().signal_group(SIGKILL);
  eventually("the guardian is done", [&] { return !alive(guardian); });
  CHECK(std::ranges::count_if(t.pids(), alive) == 3);
  fs::remove(t.work / "witness");
  CHECK(stranger.wait() == 0);
}

TEST_CASE("Runtime files are private, whatever the umask") {
  Machine t;
  guide::Launch launch = t.server();
  launch.before_exec = [] { umask(0); };
  auto& client = t.connect(launch);
  has(client.run("seq 20000; umask"), {{"totalLines", 20001}});
  // The state files exist only around a command that may change the state, hence `x=1`. The shell itself
  // makes a checkpoint's file (.state.1), so only the folder's mode protects that one.
  has(client.run(
          R"(x=1; find "$TMPDIR" -mindepth 1 ! -name .state.1 '(' -perm /077 -o -name .state ')' -printf '%f %m\n')"),
      {{"output", ".state 600\n"}});
  CHECK(leftovers::files(t.tmp).size() >= 4);
}

TEST_CASE("What someone else puts in place of the runtime folder is neither used nor emptied") {
  const std::string impostor = GENERATE("a link", "an open folder", "another user's folder");
  CAPTURE(impostor);
  if (impostor == "another user's folder" && !GuestMachine::possible()) return;
  Machine t;
  auto& server = t.start();
  server.run("true");
  const fs::path folder = runtime_folder(t);
  const fs::path theirs = impostor == "a link" ? t.work / "theirs" : folder;
  fs::remove_all(folder);
  write_file(theirs / "shell-1/command", "echo planted");
  fs::permissions(theirs, impostor == "an open folder" ? fs::perms::all : fs::perms::owner_all);
  if (impostor == "a link") fs::create_symlink(theirs, folder);
  if (impostor == "another user's folder") REQUIRE(chown(folder.c_str(), 60'000, 60'000) == 0);
  const Words before = leftovers::files(theirs);

  const std::string file = has(server.run("seq 20000"), {{"totalLines", 20000}}).at("outputFile");
  CHECK_FALSE(file.starts_with(folder.string() + "/"));
  server.call("close_shell", {{"shellId", "shell-1"}});
  // At the end the server removes the folder if it is the user's own, but not what a link leads to.
  if (impostor != "an open folder") server.process().stop();
  CHECK(leftovers::files(theirs) == before);
  CHECK(read_file(theirs / "shell-1/command") == "echo planted");
}

}  // namespace machines
