// `inside`, in the places where people use it.

#include "tests/e2e/far/far_fixture.hpp"
#include "tests/e2e/far/slow_link.hpp"

namespace far_shells {

TEST_CASE("Over ssh, results are exact under the user's rc file, and nothing is left there") {
  if (!SshFixture::possible()) return;
  const std::string shell = GENERATE("bash", "zsh", "dash");
  CAPTURE(shell);
  SshFixture t;
  const std::string rc =
      "PS1='far [x]\n> '; alias stty='echo no' read=no test=no ll='echo long'; export GIT_PAGER=less; set "
      "-uC -o vi\n"
      "HISTFILE=~/history HISTSIZE=99 SAVEHIST=99 PROMPT_COMMAND='history -a; PS1=changed\\>'\n";
  for (const char* file : {".bashrc", ".zshrc", ".shrc"}) write_file(t.far_home / file, rc);
  enter(t.server, t.ssh(shell));
  require_exact(t.server);
  has(t.server.run("ll", inside()), {{"output", "long\n"}});

  has(t.server.run("exit 4", inside()), {{"status", "crashed"}, {"exitCode", 4}, {"inside", nullptr}});
  CHECK(leftovers::files(t.far_home).size() == 3);
  CHECK(leftovers::files(t.sshd.far.tmp).empty());
  machines::require_working(t.server);
}

TEST_CASE("Over a link with 100 ms of delay, results are exact") {
  if (!SshFixture::possible()) return;
  SshFixture t;
  const SlowLink link(t.sshd.port, std::chrono::milliseconds(50));
  enter(t.server, t.ssh("bash", {"-p", link.port}));
  require_exact(t.server);
}

TEST_CASE("In a container with a read-only BusyBox root, results are exact") {
  if (!machines::installed({"/usr/bin/bwrap", "/usr/bin/busybox"})) return;
  harness::Fixture t;
  auto& server = t.start({"--no-rc"});
  has(server.run("mkdir -p box/{bin,dev,proc} && cp --parents /usr/bin/busybox $(ldd /usr/bin/busybox | grep "
                 "-o '/[^ ]*') box && "
                 "for name in $(busybox --list); do ln -s /usr/bin/busybox box/bin/$name; done"),
      {{"exitCode", 0}});
  enter(server,
        "bwrap --unshare-all --hostname box --ro-bind box / --dev /dev --proc /proc --clearenv --setenv PATH "
        "/bin sh");
  require_exact(server);
  says(has(server.run("touch /new", inside()), {{"exitCode", 1}})["inside"], {"@box"});
  server.call("copy_file", {{"from", "/usr/bin/busybox"}, {"to", "/dev/shm/copy"}, {"toShellId", "shell-1"}});
  has(server.run("cmp /usr/bin/busybox /dev/shm/copy", inside()), {{"exitCode", 0}});
  server.call("write_file", inside({{"path", "/dev/shm/text"}, {"content", "one"}}));
  server.call("edit_file", inside({{"path", "/dev/shm/text"}, {"old", "one"}, {"new", "two"}}));
  has(server.call("read_file", inside({{"path", "/dev/shm/text"}})), {{"content", "two"}});

  server.run("exit", inside());
  enter(server,
        "bwrap --unshare-all --ro-bind box / --dev /dev --remount-ro /dev --clearenv --setenv PATH /bin sh",
        {{"shellId", "shell-1"}});
  has(server.run("echo works", inside()), {{"output", "works\n"}});
  says(refusal(server, "echo ran", inside({{"tty", false}})), {"no pipe"});
}

TEST_CASE("Under sudo, results are exact") {
  if (!machines::installed({"/usr/bin/sudo"}) || !machines::GuestMachine::possible()) return;
  const std::string terminal = GENERATE("use_pty", "!use_pty");
  CAPTURE(terminal);
  machines::GuestMachine t;
  write_file(t.root / "etc/sudoers", read_file(t.root / "etc/sudoers") + "Defaults " + terminal + "\n");
  auto& server = t.start_as_guest({"--no-rc"});
  has(server.run("sudo bash --norc"), {{"secret", true}});
  says(refusal(server, "true"), {"no shell", "hidden"});
  server.send(machines::GuestMachine::password, {{"waitFor", "# $"}});
  require_exact(server);
  says(has(server.run("id -u", inside()), {{"output", "0\n"}})["inside"], {"root@"});
  has(server.run("exit", inside()), {{"status", "crashed"}});
}

TEST_CASE("On our own terminal, an inner shell's programs are judged as usual") {
  harness::Fixture t;
  auto& server = t.start({"--no-rc"});
  enter(server, GENERATE("bash --norc", "zsh -f", "dash"));
  require_exact(server);
  has(server.run("head -n 1", inside()), {{"status", "waiting-for-input"}});
  has(server.send("line"), {{"exitCode", 0}});
  has(server.run("stty -echo; read -r word", inside()), {{"secret", true}});
  has(server.send("word"), {{"exitCode", 0}, {"output", ""}});
}

TEST_CASE("A subshell's exit is not taken for the far shell's") {
  harness::Fixture t;
  auto& server = t.start({"--no-rc"});
  enter(server, GENERATE("bash --norc", "zsh -f", "dash"));
  // A shell that has announced its exit counts as gone after two seconds.
  has(server.run("x=1; (exit 2); sleep 2.2", inside()), {{"status", "completed"}, {"exitCode", 0}});
}

TEST_CASE("A far REPL takes Ctrl+C for itself, and a far password stays hidden") {
  if (!SshFixture::possible()) return;
  SshFixture t;
  enter(t.server, t.ssh(GENERATE("bash", "zsh -f", "dash")));
  t.server.run("python3 -q; echo after", inside());
  t.server.call("send_input_to_shell", {{"shellId", "shell-1"}, {"keys", {"Ctrl+C"}}});
  says(has(t.server.send("exit()", {{"waitFor", "no such line"}}), {{"exitCode", 0}})["output"], {"after"});

  has(t.server.run("stty -echo; printf 'Password: '; read -r word; echo ${#word}", inside()),
      {{"secret", true}});
  says(refusal(t.server, "true"), {"hidden"});
  says(t.server.send("sesame", {{"waitFor", "no such line"}})["output"], {"6"});
}

TEST_CASE("A far bash that is named sh, as Fedora's sh is, serves as bash") {
  harness::Fixture t;
  std::filesystem::create_symlink("/bin/bash", t.work / "sh");
  auto& server = t.start({"--no-rc"});
  enter(server, "./sh");
  require_exact(server);
}

TEST_CASE("A far bash that is too old for its dialect, as macOS's is, serves as sh") {
  harness::Fixture t;
  write_file(t.work / "old", "BASH_VERSION='3.2.57(1)-release'\n");
  auto& server = t.start({"--no-rc"});
  enter(server, GENERATE("bash --rcfile old", "ENV=old bash --posix"));
  has(server.run("kept=yes; shopt -qo posix && (exit 3)", inside()), {{"shellType", "sh"}, {"exitCode", 3}});
  has(server.run("set -e; false; kept=no", inside()), {{"status", "completed"}, {"exitCode", 1}});
  CHECK(server.run(")", inside())["exitCode"] > 0);
  for (const std::string endless : {"sleep 600", "while :; do :; done", "sleep 600"}) {
    has(server.run(endless + "; kept=no", inside({{"timeoutSeconds", 0.3}})),
        {{"status", "timed-out"}, {"output", ""}});
    has(server.run("echo $kept", inside()), {{"output", "yes\n"}, {"notes", nullptr}});
  }
}

}  // namespace far_shells
