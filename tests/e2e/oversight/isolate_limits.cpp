// What docs/security.md says that a confined command can't do. Each target is one that the test has made.

#include <filesystem>
#include <string>
#include <vector>

#include <sys/syscall.h>

#include "tests/e2e/oversight/isolate_fixture.hpp"
#include "tests/support/catch.hpp"

namespace harness {

TEST_CASE("In either sandbox, an ordinary user can't write outside, gain rights or attach") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  t.outside("echo mine >~/keep; touch ~/gone");
  auto& server = t.start_server({GENERATE("--sandbox", "--isolate"), "--record", "~/casts"});
  says(failure_of(server, "touch ~/new")["notes"], {"--allow-write"});
  says(failure_of(server, t.program + " list")["output"], {"sandbox"});
  t.require_stopped(server, {"touch ~/new", "rm ~/gone", "ln -sf ~/keep link; echo x | tee link",
                             "truncate -s 0 ~/keep", "grep 'NoNewPrivs:.0' /proc/self/status",
                             "cat /proc/" + std::to_string(server.process().pid()) + "/environ",
                             t.program + " list", "rm ~/casts/*"});
}

TEST_CASE("In either sandbox, a command can't write to a named pipe outside") {
  if (!can_isolate() || !has_landlock(2)) return;
  OrdinaryUser t;
  // The pipe is not in /tmp, where Landlock would take it for a part of the sandbox's own /tmp.
  const std::string pipe = t.outside("p=$(mktemp -up /var/tmp); mkfifo $p; exec 7<>$p; printf $p");
  const Json result = t.start_server({GENERATE("--sandbox", "--isolate")}).run("echo x | tee " + pipe);
  t.outside("echo x | tee $p; rm $p");
  says(result["output"], {"Permission denied"});
}

TEST_CASE("An isolated command can't read credentials or denied paths") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  t.environment["KUBECONFIG"] = (t.home / "one").string() + ":" + (t.home / "two").string();
  t.environment["XDG_CONFIG_HOME"] = t.home / "settings";
  const std::string files =
      "~/.ssh/id ~/.netrc ~/dotfiles/key ~/dotfiles/aws/credentials ~/two ~/settings/gh/hosts.yml .env "
      "config/real ~/private/notes";
  t.outside("for f in " + files + " ~/plain; do mkdir -p $(dirname $f); echo made-up >$f; done\n" +
            "ln -s ../dotfiles/key ~/.ssh/linked; ln -s dotfiles/aws ~/.aws; ln -s config/real alias");
  auto& server = t.start_server({"--isolate", "--deny-read", ".env", "--deny-read", "alias", "--deny-read",
                                 "~/private/", "--deny-read", "~/later"});
  REQUIRE(output_of(server, "cat ~/plain") == "made-up\n");
  REQUIRE(output_of(server, "! grep -sl made-up " + files).empty());
  says(failure_of(server, "cat .env")["notes"], {"--deny-read"});
  says(failure_of(server, "cat ~/.ssh/id")["notes"], {"credentials"});

  failure_of(server, "cat /proc/1/environ || cat /proc/1/root$HOME/.netrc");
  const std::string outside = "/proc/" + std::to_string(server.process().pid());
  // Files that appear or are replaced outside are covered before the next command.
  t.outside("mkdir ~/.gnupg; for f in ~/later ~/.gnupg/key new; do echo made-up >$f; done; mv new .env");
  t.require_stopped(server, {"cat ~/later", "cat ~/.gnupg/key", "cat .env", "cat alias", "ls ~/.ssh",
                             "cat ~/.aws/credentials", "ln -sf ~/.netrc link; cat link", "ln .env hard",
                             "chmod 644 .env", "cat " + outside + "/root$HOME/.netrc",
                             "cat " + outside + "/environ", "rm alias", "mv config moved", "mv .env moved"});
}

TEST_CASE("An isolated command can't change or replace what runs later outside") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  t.outside(R"(set -e
    git init -q ~/library; git -C ~/library commit -qm one --allow-empty
    git init -q; git commit -qm one --allow-empty
    git submodule -q add ~/library a/b/c/d/e/library; git worktree add -q linked; git init -q deep/nested
    mkdir -p scripts hooks .vscode app; touch scripts/check hooks/pre-push included app/.envrc env.sh
    touch .mcp.json .vscode/mcp.json bashrc; ln -s env.sh .envrc; ln -s $PWD/bashrc ~/.bashrc
    ln -s ../../scripts/check .git/hooks/pre-commit
    git config core.hooksPath hooks; git config include.path ../included
    set +e)");
  auto& server = t.start_server();
  says(failure_of(server, "git config alias.x y")["notes"], {"hooks and config"});
  // git replaces the file, which takes its cover away.
  t.outside("git config alias.x y");

  std::vector<std::string> commands;
  for (const char* file : {".git/hooks/post-commit", ".git/config", ".envrc", "app/.envrc", ".mcp.json",
                           ".vscode/mcp.json", "scripts/check", "hooks/pre-push", "included", "bashrc",
                           "deep/nested/.git/config", "linked/.git", ".git/worktrees/linked/commondir",
                           "a/b/c/d/e/library/.git", ".git/modules/a/b/c/d/e/library/hooks/post-commit"}) {
    commands.push_back(std::string("echo | tee -a ") + file);
  }
  for (const char* file : {".envrc", ".mcp.json", ".vscode", "deep/nested", "deep", ".git/hooks", ".git"})
    commands.push_back(std::string("mv ") + file + " $(mktemp -up .)");
  t.require_stopped(server, commands);
}

TEST_CASE("An isolated command can't take a cover off, or get the namespaces in which it could") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  t.outside("touch .envrc .env");
  write_file(t.work / "uncover.py", R"(
import ctypes, struct
libc = ctypes.CDLL(None)
new_user_and_mounts, detach, open_tree, mount_setattr, here = 0x10020000, 2, 428, 442, -100
print(libc.unshare(new_user_and_mounts), libc.umount2(b".env", detach), libc.syscall(open_tree, here, b".", 1),
      libc.syscall(mount_setattr, here, b".envrc", 0, struct.pack("4Q", 0, 1, 0, 0), ctypes.c_size_t(32)))
)");
  REQUIRE(output_of(t.start_server({"--isolate", "--deny-read", ".env"}), "python3 uncover.py") ==
          "-1 -1 -1 -1\n");
}

TEST_CASE("An isolated command can't get a later shell to leave a file unprotected") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  t.outside("git init -q; mkdir app lib secrets; touch app/.envrc lib/.envrc; echo made-up >secrets/key");
  auto& server = t.start_server({"--isolate", "--deny-read", "secrets/key"});
  output_of(server, "rm .git/HEAD; chmod 0 .git app secrets; chmod 400 lib");
  const Json later{{"shellId", server.call("create_shell").at("shellId")}};
  output_of(server, "chmod 700 .git app lib secrets");
  for (const char* command : {"echo | tee -a .git/config", "echo | tee -a app/.envrc",
                              "echo | tee -a lib/.envrc", "cat secrets/key"})
    failure_of(server, command, later);
}

TEST_CASE("An isolated command can't reach the network, unless that is allowed") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  const std::string port =
      t.keep_open("s = create_server((\"127.0.0.1\", 0)); os.write(1, b\"%d\" % s.getsockname()[1])");
  const std::string knock = "(exec 3<>/dev/tcp/127.0.0.1/" + port + ")";
  auto& server = t.start_server();
  REQUIRE(output_of(server, "tail -n +2 /proc/net/route").empty());
  says(failure_of(server, knock)["notes"], {"--allow-network"});
  t.require_stopped(server, {knock});
  output_of(t.start_server({"--isolate", "--allow-network"}), knock);
}

TEST_CASE("Calls that would get round the socket rules, or reach the kernel's keyrings, are absent") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  auto& server = t.start_server({"--isolate", "--allow-network"});
  for (const int call : {SYS_io_uring_setup, SYS_keyctl, SYS_add_key, SYS_request_key}) {
    const std::string code = "import ctypes, errno; ctypes.CDLL(None, use_errno=True).syscall(" +
                             std::to_string(call) +
                             ", 0, 0, 0, 0, 0); print(errno.errorcode[ctypes.get_errno()])";
    REQUIRE(output_of(server, in_python(code)) == "ENOSYS\n");
  }
  says(failure_of(server, in_python("socket(AF_VSOCK)"))["output"], {"not supported"});
}

TEST_CASE("An isolated command can't signal other processes, or touch their terminals or memory") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  // Opens two terminals and takes the higher number, since the sandbox's own terminal is /dev/pts/0.
  const std::string terminal = t.keep_open(
      "p = [os.openpty() for _ in range(2)]; os.write(1, os.ttyname(max(p, key=lambda t: "
      "os.fstat(t[1]).st_rdev)[1]).encode())");
  const std::string pid = t.outside("printf %s $!");
  auto& server = t.start_server();
  says(failure_of(server, "kill -CONT " + pid)["notes"], {"signal only"});
  REQUIRE(output_of(server, "kill -KILL 1; kill -STOP 1; ps -eo comm=") == "sandbox-init\nbash\nps\n");
  says(failure_of(server,
                  in_python("import fcntl, termios; fcntl.ioctl(0, termios.TIOCSTI, b\"x\")"))["output"],
       {"not permitted"});
  t.require_stopped(
      server, {"kill -CONT " + pid, "prlimit --pid " + pid + " --nofile=64", "echo | tee " + terminal,
               "stty -F " + terminal, "cat /proc/" + pid + "/environ", "echo | tee /proc/" + pid + "/fd/4"});

  const std::string segment = t.outside("ipcmk -M 64 | tr -dc 0-9");
  const std::string shared = t.outside("mktemp -p /dev/shm");
  t.require_stopped(server, {"ipcrm -m " + segment, "rm " + shared});
}

TEST_CASE("Isolated shells have a /tmp of their own, in which the home and workspace stay") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  if (!t.root.string().starts_with("/tmp/")) return skip("the scratch folders are not in /tmp");
  t.outside("touch ../beside; ln -s home ../link");
  t.environment["HOME"] = t.root / "link";
  auto& server = t.start_server();
  t.require_stopped(server, {"ls ../beside", "touch ../new", "chmod 600 ~/.gitconfig", "touch ~/.gitconfig"});
  const std::string made = output_of(server, "test -f ~/.gitconfig && mktemp -dp /tmp | tr -d '\\n'");
  REQUIRE_FALSE(std::filesystem::exists(made));

  has(server.run("touch shared", {{"cwd", made}}), {{"exitCode", 0}, {"cwd", made}});
  const Json copy = has(server.call("create_shell", {{"from", "shell-1"}}), {{"cwd", made}});
  REQUIRE(output_of(server, "ls", {{"shellId", copy.at("shellId")}}) == "shared\n");
  t.outside("mkdir ../other");
  says(server.refused("create_shell", {{"cwd", t.root / "other"}}), {"can't see"});
}

TEST_CASE("The file tools reach nothing that an isolated command can't") {
  if (!can_isolate()) return;
  OrdinaryUser t;
  t.outside(
      "mkdir ~/.ssh && echo made-up >~/.ssh/id && ln -s ~/.ssh/id link && echo old | tee ~/file >.envrc");
  auto& server = t.start_server();
  server.call("write_file", {{"path", "inside"}, {"content", "new"}});
  says(server.refused("write_file", {{"path", "~/file"}, {"content", "new"}}),
       {"Read-only", "--allow-write"});
  says(server.refused("edit_file", {{"path", ".envrc"}, {"old", "old"}, {"new", "new"}}), {"Read-only"});
  server.refused("read_file", {{"path", "link"}});
  server.refused("copy_file", {{"from", "link"}, {"to", "taken"}});
  CHECK(t.outside("cat ~/file .envrc inside; test ! -e taken") == "old\nold\nnew");
}

}  // namespace harness
