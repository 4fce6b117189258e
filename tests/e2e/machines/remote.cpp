// The server behind ssh, and ssh and sudo inside a shell.

#include <csignal>

#include "tests/e2e/machines/machine.hpp"
#include "tests/support/harness/sshd.hpp"

namespace machines {
namespace {

/// A guest machine with an sshd on loopback. The ssh configuration in the guest's home calls it `box`.
class SshMachine : public GuestMachine {
 public:
  static bool possible() {
    return installed({harness::Sshd::program, "/usr/bin/ssh"}) && GuestMachine::possible();
  }

  explicit SshMachine(const std::string& more_settings = "") {
    const std::string port = harness::free_loopback_port();
    const std::string etc = root / "etc";
    for (const char* key : {"/host_key", "/user_key"})
      REQUIRE(guide::run_program({{"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", etc + key}}).status ==
              0);
    write_file(etc + "/sshd_config",
               "ListenAddress 127.0.0.1:" + port + "\nHostKey " + etc + "/host_key\nAuthorizedKeysFile " +
                   etc + "/user_key.pub\nStrictModes no\nUsePAM no\nPidFile none\nSetEnv TMPDIR=" +
                   tmp.string() + "\n" + more_settings);
    write_file(home / "ssh_config", "Host box\nHostName 127.0.0.1\nPort " + port + "\nUser " + user_name +
                                        "\nIdentityAgent none\nIdentityFile none\nUserKnownHostsFile " +
                                        (home / "known_hosts").string() + "\n");

    guide::Launch launch =
        as_root({harness::Sshd::program, "-D", "-e", "-f", etc + "/sshd_config"}, "mkdir /run/sshd");
    launch.environment.erase("HOME");  // It is not among what a server could leave behind.
    sshd_.emplace(launch);
    eventually("sshd listens", [&] {
      if (sshd_->status()) throw std::runtime_error("sshd ended: " + sshd_->errors());
      return sshd_->errors().find("listening") != std::string::npos;
    });
  }

  /// Connects like a client that is configured with `ssh -T box shell-registry`.
  Client& connect_over_ssh() {
    return connect({{"ssh", "-F", home / "ssh_config", "-i", root / "etc/user_key", "-T", "-o",
                     "BatchMode=yes", "-o", "StrictHostKeyChecking=accept-new", "box", program}});
  }

 private:
  std::optional<guide::Process> sshd_;
};

/// Leaves a job that ignores hang-ups, and a call in flight.
void start_work(const Machine& machine, Client& server) {
  server.run("sleep 600 >/dev/null 2>&1 & echo $! >../work/pids; seq 20000");
  server.begin("execute_shell_command",
               {{"command", "echo $$ >>../work/pids; sleep 600"}, {"timeoutSeconds", 600}});
  eventually("the command runs", [&] { return machine.pids().size() == 2; });
}

void enter_password(Client& server, const Json& asked, const Json& arguments = Json::object()) {
  says(has(asked, {{"status", "waiting-for-input"}, {"secret", true}})["prompt"], {"password"});
  server.send(GuestMachine::password, arguments);
  CHECK_THAT(server.text(), !mentions(GuestMachine::password));
}

}  // namespace

TEST_CASE("ssh carries the server to another machine, and the end of input ends it there") {
  if (!SshMachine::possible()) return;
  SshMachine t;
  auto& server = t.connect_over_ssh();
  has(server.run("whoami; sleep 600 >/dev/null 2>&1 &"), {{"cwd", t.home}});
  says(server.text(), {GuestMachine::user_name});
  require_working(server);
  server.process().close_input();
  CHECK(server.process().wait() == 0);
  t.require_nothing_left();
}

TEST_CASE("A dropped ssh connection leaves nothing on the other machine") {
  if (!SshMachine::possible()) return;
  // To sshd, a stopped ssh client looks like a network that has gone silent.
  const bool silently = GENERATE(false, true);
  CAPTURE(silently);
  SshMachine t(silently ? "ClientAliveInterval 1\nClientAliveCountMax 2\n" : "");
  auto& server = t.connect_over_ssh();
  start_work(t, server);
  server.process().signal(silently ? SIGSTOP : SIGKILL);
  t.require_nothing_left();
  server.process().signal(SIGKILL);
}

TEST_CASE("An interactive ssh inside a shell") {
  if (!SshMachine::possible()) return;
  SshMachine t;
  write_file(t.home / ".bash_profile", "PS1='remote> '\n");
  auto& server = t.start_as_guest();
  says(has(server.run("ssh -F ~/ssh_config box"), {{"status", "waiting-for-input"}})["prompt"], {"yes/no"});
  enter_password(server, server.send("yes"), {{"waitFor", "remote>"}});

  const Json answered = server.send("echo $((6 * 7)) ${SSH_TTY:+remote}", {{"waitFor", "^42 remote"}});
  has(answered, {{"matched", true}});
  if (answered["status"] == "running") server.read({{"timeoutSeconds", 30}});
  says(server.text(), {"waiting for input", "may be working"});

  server.send("echo busy$((1 + 1)); head -n 1", {{"waitFor", "busy2"}});
  server.call("send_input_to_shell", {{"shellId", "shell-1"}, {"keys", {"Ctrl+D"}}, {"waitFor", "remote>"}});
  has(server.send("exit 3", {{"waitFor", "no such line"}}), {{"status", "completed"}, {"exitCode", 3}});
  require_working(server);
}

TEST_CASE("sudo asks for a password, and its children are beyond reach") {
  if (!installed({"/usr/bin/sudo"}) || !GuestMachine::possible()) return;
  // Debian has sudo give its command a terminal of its own.
  const std::string terminal = GENERATE("use_pty", "!use_pty");
  CAPTURE(terminal);
  GuestMachine t;
  write_file(t.root / "etc/sudoers", read_file(t.root / "etc/sudoers") + "Defaults " + terminal + "\n");
  auto& server = t.start_as_guest();
  enter_password(server, server.run("sudo whoami"), {{"waitFor", "no such line"}});
  says(has(server.read({{"fromLine", 1}}), {{"exitCode", 0}})["output"], {"root"});

  has(server.run("sudo sh -c 'echo up; exec sleep 30'", {{"background", true}, {"waitFor", "^up"}}),
      {{"matched", true}});
  has(server.call("interrupt_shell", {{"shellId", "shell-1"}}), {{"status", "interrupted"}});

  // The command ends when the file `stay` has gone. If this test fails, the file goes
  // with the scratch folders.
  write_file(t.work / "stay", "");
  const Json stuck =
      server.run(R"(sudo sh -c 'trap "" INT TERM; echo up; while [ -e stay ]; do sleep 0.1; done')",
                 {{"background", true}, {"waitFor", "^up"}});
  has(stuck, {{"matched", true}});
  says(has(server.call("interrupt_shell", {{"shellId", "shell-1"}}), {{"status", "running"}})["notes"],
       {"Not permitted to stop", "sh (pid"});
  std::filesystem::remove(t.work / "stay");
  has(server.read({{"waitFor", "no such line"}}), {{"shellStatus", "idle"}});
  require_working(server);
}

}  // namespace machines
