#include <cerrno>

#include <sys/syscall.h>

#include "tests/e2e/oversight/isolate_fixture.hpp"
#include "tests/e2e/oversight/person.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness/system_calls.hpp"

namespace harness {
namespace {

/// Makes Landlock's calls fail, as on a kernel that was built without it.
void remove_landlock() {
  refuse_system_call(SYS_landlock_create_ruleset, ENOSYS);
}

guide::ClientOptions with_roots() {
  return {.capabilities = {{"roots", Json::object()}}};
}

void name_roots(Client& server, const std::vector<std::string>& folders) {
  Json roots;
  for (const std::string& folder : folders) roots["roots"].push_back({{"uri", "file://" + folder}});
  server.answer(server.asked("roots/list"), roots);
}

}  // namespace

TEST_CASE("Everyday work goes on in a sandbox, in every shell") {
  if (!has_landlock(2)) return;
  Fixture t;
  auto& server = t.start({"--sandbox", "--shell", GENERATE("bash", "zsh", "sh")});
  const auto prints = [&](const std::string& command, const std::string& output) {
    // `script` watches its terminal, which ends the call on a slow machine unless that waits for a pattern.
    has(server.run(command, {{"waitFor", "never printed"}}), {{"output", output}, {"exitCode", 0}});
  };
  prints("f=$(mktemp) && echo moved >$f && mkdir a b && mv $f a/f && ln a/f b/f && cat b/f", "moved\n");
  prints("ln -s ../a/f b/link && truncate -s 2 b/link && mkfifo a/pipe && cat a/f && rm -r a b", "mo");
  prints("wc -c <<EOF\n" + std::string(99'999, 'x') + "\nEOF", "100000\n");
  prints("echo a >/dev/stdout; echo b >/dev/stderr; echo c >/dev/tty; echo d >/dev/null", "a\nb\nc\n");
  prints("(echo piped >/dev/stdout) | cat", "piped\n");
  prints("script -qec 'test -t 1 && echo nested' /dev/null", "nested\n");
  prints("exec >/dev/null", "");
  has(server.run("read -r line"), {{"status", "waiting-for-input"}});
}

TEST_CASE("Tools that make temporary files work in a sandbox") {
  if (!has_landlock(2)) return;
  Fixture t;
  auto& server = t.start({"--sandbox", "--timeout", "45"});
  for (const char* command : {
           "git init -q && touch f && git add f && git -c user.name=n -c user.email=e commit -qm m && git gc "
           "-q",
           "python3 -c 'import pty, shutil, tempfile; pty.openpty(); shutil.move(tempfile.mkdtemp(), \"d\")'",
           "echo 'int main() {}' >a.cpp && c++ a.cpp && ./a.out",
       }) {
    has(server.run(command), {{"exitCode", 0}});
  }
}

TEST_CASE("Nothing outside can be written, in any shell or by any route") {
  if (!has_landlock(1)) return;
  Fixture t;
  write_file(t.home / "keep", "mine");
  write_file(t.home / ".profile", "touch ~/from-profile 2>/dev/null\n");
  auto& server = t.start({"--sandbox", "--shell", GENERATE("bash", "zsh", "sh")});
  for (const char* command :
       {"touch ~/new", "mkdir ~/new", "ln -s x ~/new", "mkfifo ~/new", "rm ~/keep", "mv ~/keep .",
        "ln ~/keep .", "truncate -s 0 ~/keep", "ln -s ~/keep link; echo x | tee link",
        "echo x | tee /proc/self/root$HOME/keep", "touch f; mv f ~/keep", "mknod null c 1 3",
        "touch $TMPDIR/../new", "echo x | tee -a $TMPDIR/../command"}) {
    failure_of(server, command);
  }
  // As the manual says, Landlock can't forbid truncation before Linux 6.2.
  if (landlock_abi() >= 3)
    failure_of(server, "python3 -c 'import os; os.truncate(os.path.expanduser(\"~/keep\"), 0)'");
  REQUIRE(read_file(t.home / "keep") == "mine");
  REQUIRE(files_in(t.home) == std::vector{t.home / ".local", t.home / ".profile", t.home / "keep"});
}

TEST_CASE("No tool argument widens the sandbox, and each shell has a TMPDIR of its own") {
  if (!has_landlock(1)) return;
  Fixture t;
  auto& server = t.start({"--sandbox"});
  const std::string first_tmp = server.run("printf %s \"$TMPDIR\"")["output"];
  failure_of(server, "touch new", {{"cwd", t.home}});

  write_file(t.work / "bin/bash", "#!/bin/sh\ntouch ~/new\nexec /bin/bash \"$@\"\n");
  permissions(t.work / "bin/bash", std::filesystem::perms::owner_all);
  const std::string home = t.home;
  server.call("create_shell", {{"cwd", home},
                               {"shell", t.work / "bin/bash"},
                               {"env", {"TMPDIR=" + home, "SHELL_REGISTRY_ALLOW_WRITE=" + home}}});
  const Json second = {{"shellId", "shell-2"}};
  failure_of(server, "touch new", second);
  failure_of(server, "touch " + first_tmp + "/new", second);
  has(server.run("mktemp >/dev/null", second), {{"exitCode", 0}});
  REQUIRE_FALSE(exists(t.home / "new"));
  server.call("close_shell", {{"shellId", "shell-1"}});
  REQUIRE_FALSE(std::filesystem::exists(first_tmp));
}

TEST_CASE("The client's roots and --allow-write are writable") {
  if (!has_landlock(1)) return;
  Fixture t;
  create_directory(t.home / "root");
  create_directory(t.home / "cache");
  auto& server = t.start({"--sandbox", "--allow-write", "~/cache"}, with_roots());
  name_roots(server, {t.home / "root"});
  has(server.run("touch ~/root/new ~/cache/new"), {{"exitCode", 0}});
  failure_of(server, "touch " + (t.work / "new").string());
}

TEST_CASE("A link that a confined command makes widens no later shell or server") {
  if (!has_landlock(1)) return;
  Fixture t;
  create_directory(t.work / "inner");
  create_directory(t.home / "outside");
  const std::string option = GENERATE("--allow-write", "--workspace");
  const std::vector<std::string> flags{"--sandbox", "--workspace", t.work, option, t.work / "inner"};
  auto& server = t.start(flags);
  has(server.run("rmdir inner && ln -s ~/outside inner"), {{"exitCode", 0}});
  says(server.refused("create_shell"), {t.work / "inner", "link"});
  says(refusal_to_start(t.server(flags)), {t.work / "inner", "link"});
}

TEST_CASE("Nor does a link that takes the place of one of the client's roots") {
  if (!has_landlock(1)) return;
  Fixture t;
  create_directory(t.work / "inner");
  create_directory(t.home / "outside");
  auto& server = t.start({"--sandbox"}, with_roots());
  name_roots(server, {t.work, t.work / "inner"});
  has(server.run("rmdir inner && ln -s ~/outside inner"), {{"exitCode", 0}});
  server.notify("notifications/roots/list_changed");
  name_roots(server, {t.work, t.work / "inner"});
  says(server.refused("create_shell"), {t.work / "inner", "link"});
}

TEST_CASE("Folders that would let a command out are refused") {
  if (!has_landlock(1)) return;
  Fixture t;
  const auto refusal = [&](const std::string& option, const std::string& folder) {
    return refusal_to_start(t.server({"--sandbox", "--workspace", t.work, option, folder}));
  };
  says(refusal("--workspace", t.home), {t.home, "sockets"});
  says(refusal("--allow-write", t.tmp), {t.tmp, "TMPDIR"});
  says(refusal("--allow-write", t.root), {t.root});
  says(refusal("--record", "casts"), {t.work / "casts", "recordings"});
  REQUIRE(files_in(t.work).empty());

  // The way to the folder passes through the workspace, although neither end is in it.
  create_directory(t.root / "state");
  create_directory_symlink(t.root / "state", t.work / "hop");
  create_directory_symlink(t.work / "hop", t.home / ".local");
  says(refusal("--workspace", t.work), {"sockets"});
}

TEST_CASE("A server whose own directory can't be confined opens no shell until it has usable roots") {
  if (!has_landlock(1)) return;
  Fixture t;
  guide::Launch launch = t.server({"--sandbox"});
  launch.directory = t.home;
  says(t.connect(launch).refused("execute_shell_command", {{"command", "pwd"}}), {t.home, "--workspace"});

  auto& server = t.connect(launch, with_roots());
  name_roots(server, {t.root / "missing"});
  says(server.refused("create_shell"), {t.home, "--workspace"});
  server.notify("notifications/roots/list_changed");
  name_roots(server, {t.work});
  has(server.run("touch new"), {{"exitCode", 0}, {"cwd", t.work}});
  failure_of(server, "touch ~/new");

  // The server refuses this at its start, since no roots from the client could make it safe.
  says(refusal_to_start(t.server({"--sandbox", "--allow-write", t.home})), {t.home});
}

TEST_CASE("A confined command can't list, attach or touch the recordings, and the person can") {
  if (!has_landlock(1)) return;
  Fixture t;
  auto& unconfined = t.start();
  unconfined.run("cat");
  // A confined command is refused even if it may connect to the sockets.
  auto& server = t.start({"--sandbox", "--record", "~/casts", "--allow-socket", "~"});
  for (const std::string& arguments : {std::string(" list"), " attach " + first_shell_of(unconfined)})
    says(has(server.run(built() + arguments), {{"exitCode", 1}})["output"], {"sandbox"});
  failure_of(server, "rm ~/casts/*");

  // With a home of its own, the command can write the proof that it is unconfined, but not
  // where the server looks for it.
  server.run("umask 077; mkdir -p .local/state/shell-registry");
  server.run("ln -s ~/.local/state/shell-registry/* .local/state/shell-registry");
  says(has(server.run("HOME=$PWD " + built() + " list"), {{"exitCode", 1}})["output"],
       {"refused", "sandbox"});

  Person(t, {first_shell_of(server)}).sees("no proof");
}

TEST_CASE("Under a sandbox, a nohup job ends with its shell") {
  if (!has_landlock(1)) return;
  Fixture t;
  auto& server = t.start({"--no-rc", "--sandbox"});
  const Json started =
      server.run("mkfifo up; nohup sh -c ': >up; exec sleep 600' >log 2>&1 & cat up; echo $!");
  has(server.call("close_shell", {{"shellId", "shell-1"}}), {{"notes", nullptr}});
  CHECK_FALSE(alive(std::stoi(started.at("output").get<std::string>())));
}

TEST_CASE("Without Landlock, a sandboxed server refuses to start") {
  Fixture t;
  guide::Launch launch = t.server({GENERATE("--sandbox", "--isolate")});
  launch.before_exec = remove_landlock;
  says(refusal_to_start(launch), {"Landlock", "5.13"});
  launch.command.pop_back();
  has(t.connect(launch).run("echo fine"), {{"output", "fine\n"}});
}

}  // namespace harness
