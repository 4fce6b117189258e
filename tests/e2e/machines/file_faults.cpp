// No fault leaves half a file.

#include <csignal>

#include "tests/e2e/far/far_fixture.hpp"
#include "tests/e2e/far/slow_link.hpp"

namespace machines {
namespace {

namespace fs = std::filesystem;

/// Makes a sparse file so large that copying it does not finish during a test.
void make_endless(const fs::path& file) {
  write_file(file, "");
  fs::resize_file(file, std::uintmax_t{1} << 40);
}

bool has_temporary_file(const fs::path& folder) {
  return std::ranges::any_of(leftovers::files(folder), [](const std::string& file) {
    std::error_code gone;
    return file.find("/.shell-registry-") != std::string::npos && fs::file_size(file, gone) > 0;
  });
}

/// A far shell whose PATH has only BusyBox's programs, and then only what `change` leaves of them.
std::string busybox_launcher(Machine& t, const std::string& change = ":") {
  const std::string script = "mkdir bin && cd bin && busybox --install -s . && " + change;
  REQUIRE(guide::run_program(t.launch({"sh", "-c", script})).status == 0);
  return "env PATH=" + (t.work / "bin").string() + " /usr/bin/busybox sh";
}

}  // namespace

TEST_CASE("On a full or read-only disk, the old file stays whole") {
  if (!GuestMachine::possible() || !installed({"/usr/bin/busybox"})) return;
  const bool in_busybox = GENERATE(false, true);
  CAPTURE(in_busybox);
  GuestMachine t;
  auto& server = t.start_as_guest(in_busybox ? Words{"--via", busybox_launcher(t)} : Words{},
                                  "cd ../work; mkdir small frozen; mount -t tmpfs -o size=64k none small; "
                                  "mount -t tmpfs none frozen; echo old | tee small/file >frozen/file; "
                                  "chown guest small/file frozen/file; mount -o remount,ro frozen");
  const std::string large(3'000'000, 'x');
  write_file(t.work / "large", large);
  for (const auto& [path, cause] : {std::pair{"small/file", "No space left"}, {"frozen/file", "Read-only"}}) {
    says(server.refused("write_file", {{"path", path}, {"content", large}}), {path, cause});
    says(server.refused("edit_file", {{"path", path}, {"old", "old"}, {"new", large}}), {path, cause});
    says(server.refused("copy_file", {{"from", "large"}, {"to", path}, {"overwrite", true}}), {path, cause});
  }
  has(server.run("cat small/file frozen/file; find small frozen -type f | wc -l"),
      {{"output", "old\nold\n2\n"}});
}

TEST_CASE("A file that must be written in place gets its old content back when the disk fills up") {
  if (!GuestMachine::possible()) return;
  GuestMachine t;
  auto& server = t.start_as_guest({},
                                  "cd ../work; mkdir small; mount -t tmpfs -o size=64k,mode=755 none small; "
                                  "echo old >small/file; chmod 666 small/file");
  says(server.refused("write_file", {{"path", "small/file"}, {"content", std::string(100'000, 'x')}}),
       {"No space left"});
  has(server.run("cat small/file"), {{"output", "old\n"}});
  server.call("write_file", {{"path", "small/file"}, {"content", "new\n"}});
  has(server.run("cat small/file; stat -c %U small/file; ls $TMPDIR | grep -c -- '-7[0-9]\\{19\\}'"),
      {{"output", "new\nroot\n0\n"}});
}

TEST_CASE("The file tools have the shell's rights, and keep a file's owner") {
  if (!installed({"/usr/bin/sudo"}) || !GuestMachine::possible()) return;
  GuestMachine t;
  auto& server = t.start_as_guest({"--no-rc"},
                                  "cd ../work; echo root >private; chmod 600 private; "
                                  "echo root >shared; chmod 666 shared");
  server.run("echo own >locked; chmod 444 locked");
  says(server.refused("read_file", {{"path", "private"}}), {"Permission denied"});
  says(server.refused("copy_file", {{"from", "private"}, {"to", "taken"}}), {"Permission denied"});
  says(server.refused("write_file", {{"path", "locked"}, {"content", ""}}), {"Permission denied"});
  server.call("edit_file", {{"path", "shared"}, {"old", "root"}, {"new", "guest"}});

  server.run("sudo bash --norc");
  server.send(GuestMachine::password, {{"waitFor", "# $"}});
  has(server.call("read_file", far_shells::inside({{"path", "private"}})), {{"content", "root\n"}});
  server.call("edit_file", far_shells::inside({{"path", "locked"}, {"old", "own"}, {"new", "sudo"}}));
  has(server.run("cat shared locked; stat -c '%U %a' shared locked", far_shells::inside()),
      {{"output", "guest\nsudo\nroot 666\nguest 444\n"}});
  server.call("copy_file", {{"from", "private"}, {"fromShellId", "shell-1"}, {"to", "taken"}});
  has(server.run("stat -c '%U %a' taken"), {{"output", "guest 600\n"}});
}

TEST_CASE("A file that changes during an edit is left as the other program wrote it") {
  if (!installed({"/usr/bin/busybox"})) return;
  Machine t;
  // The edit's first use of cp comes after it has read the file.
  const std::string change = "rm cp && printf '#!/bin/sh\\necho other >file\\n' >cp && chmod +x cp";
  auto& server = t.start({"--via", busybox_launcher(t, change)});
  write_file(t.work / "file", "first\n");
  says(server.refused("edit_file", {{"path", "file"}, {"old", "first"}, {"new", "mine"}}),
       {"changed it meanwhile"});
  CHECK(read_file(t.work / "file") == "other\n");
  CHECK_FALSE(has_temporary_file(t.work));
}

TEST_CASE("A copy is not made if its source has changed while it was sent") {
  if (!installed({"/usr/bin/busybox"})) return;
  Machine t;
  const std::string change =
      R"(rm md5sum && printf '#!/bin/sh\ncat >/dev/null; echo later | /usr/bin/md5sum\n' >md5sum && chmod +x md5sum)";
  auto& server = t.start();
  server.call("create_shell", {{"name", "box"}, {"via", busybox_launcher(t, change + " && rm -f cksum")}});
  write_file(t.work / "file", "first\n");
  says(server.refused("copy_file", {{"from", "file"}, {"fromShellId", "box"}, {"to", "copy"}}),
       {"not those that were sent"});
  CHECK_FALSE(exists(t.work / "copy"));
}

TEST_CASE("A far side without base64 says so, and its shell goes on working") {
  if (!installed({"/usr/bin/busybox"})) return;
  Machine t;
  auto& server = t.start({"--via", busybox_launcher(t, "rm base64")});
  write_file(t.work / "file", "old");
  says(server.refused("write_file", {{"path", "file"}, {"content", "new"}}),
       {"base64", "No file was changed"});
  has(server.run("cat file"), {{"output", "old"}});
}

TEST_CASE("Any shell will do as /bin/sh") {
  if (!GuestMachine::possible() || !installed({"/usr/bin/busybox"})) return;
  const std::string shell = GENERATE("/usr/bin/bash", "/usr/bin/busybox", "/usr/bin/zsh");
  CAPTURE(shell);
  GuestMachine t;
  auto& server = t.start_as_guest({"--no-rc"}, "mount --bind " + shell + " /bin/sh");
  const std::string text(2'500'000, 'x');
  server.call("write_file", {{"path", "~/file"}, {"content", text + "one\n"}});
  server.call("edit_file", {{"path", "~/file"}, {"old", "x"}, {"new", ""}, {"all", true}});
  server.call("copy_file", {{"from", "~/file"}, {"to", "new/copy"}});
  has(server.call("read_file", {{"path", "new/copy"}}), {{"content", "one\n"}});
  says(server.refused("read_file", {{"path", "absent"}}), {"No such file"});
}

TEST_CASE("A read may be the first use of a shell that has to be started twice") {
  Machine t;
  write_file(t.home / ".bashrc", "exit 1");
  write_file(t.work / "file", "text");
  says(has(t.start().call("read_file", {{"path", "file"}}), {{"content", "text"}})["notes"],
       {"start-up files"});
}

TEST_CASE("A dd without iflag=fullblock will do") {
  if (!installed({"/usr/bin/busybox"})) return;
  Machine t;
  const std::string change =
      R"(rm dd && printf '#!/bin/sh\ncase "$*" in *iflag*) exit 1; esac; exec /usr/bin/busybox dd "$@"\n' >dd && chmod +x dd)";
  const std::string text(100'000, 'x');
  t.start({"--via", busybox_launcher(t, change)}).call("write_file", {{"path", "file"}, {"content", text}});
  CHECK((read_file(t.work / "file") == text));
}

TEST_CASE("A long copy goes on after its call, and can be waited for or stopped") {
  Machine t;
  auto& server = t.start({"--timeout", "0.001"});
  server.call("create_shell");
  server.call("create_shell");
  write_file(t.work / "large", std::string(5'000'000, 'x'));
  make_endless(t.work / "endless");
  const auto copy = [&](const std::string& from) {
    has(server.call("copy_file", {{"from", from},
                                  {"fromShellId", "shell-2"},
                                  {"to", "copy"},
                                  {"toShellId", "shell-1"},
                                  {"overwrite", true}}),
        {{"status", "running"}, {"shellId", "shell-1"}});
  };
  copy("large");
  says(has(server.read({{"shellId", ""}}), {{"exitCode", 0}, {"commandId", 1}})["notes"],
       {"Copied 5000000 bytes"});

  copy("endless");
  eventually("it tells of its progress",
             [&] { return server.read().dump().find("so far") != std::string::npos; });
  says(server.shells()["shell-2"]["command"], {"copy_file shell-2:endless shell-1:copy"});
  server.call("interrupt_shell", {{"shellId", GENERATE("shell-1", "shell-2")}});
  server.read({{"timeoutSeconds", 45}});
  CHECK(fs::file_size(t.work / "copy") == 5'000'000);
  CHECK_FALSE(has_temporary_file(t.work));
}

TEST_CASE("When the connection drops during a copy, the old file stays whole") {
  if (!far_shells::SshFixture::possible()) return;
  const bool uploads = GENERATE(true, false);
  CAPTURE(uploads);
  far_shells::SshFixture t;
  far_shells::SlowLink link(t.sshd.port, std::chrono::milliseconds(1));
  t.server.call("create_shell", {{"name", "far"}, {"via", t.ssh("bash", {"-p", link.port})}});
  const fs::path from = uploads ? t.work : t.far_home, to = uploads ? t.far_home : t.work;
  make_endless(from / "endless");
  write_file(to / "file", "old");
  const int call = t.server.begin("copy_file", {{"from", "endless"},
                                                {"to", "file"},
                                                {"overwrite", true},
                                                {uploads ? "toShellId" : "fromShellId", "far"}});
  eventually("bytes have arrived", [&] { return has_temporary_file(to); });
  link.cut();
  says(t.server.failure(call), {"connection", "No file was changed"});
  eventually("the half is gone", [&] { return !has_temporary_file(to); });
  CHECK(read_file(to / "file") == "old");
}

TEST_CASE("A copy reaches through two hops, and a file tool never guesses its machine") {
  if (!far_shells::SshFixture::possible()) return;
  far_shells::SshFixture t;
  far_shells::enter(t.server, t.ssh());
  has(t.server.run("cd /; " + t.ssh("dash"), far_shells::inside({{"waitFor", "[#$] $"}})),
      {{"matched", true}});
  t.server.call("write_file", far_shells::inside({{"path", "file"}, {"content", "far"}}));
  says(t.server.refused("read_file", {{"path", "file"}}), {"inside"});
  says(t.server.refused("copy_file", {{"from", "file"}, {"to", "copy"}}), {"inside"});
  t.server.call("copy_file", {{"from", "file"}, {"fromShellId", "shell-1"}, {"to", "copy"}});
  CHECK(read_file(t.far_home / "file") == "far");
  CHECK(read_file(t.work / "copy") == "far");
}

TEST_CASE("When the server is killed during a copy, nothing of it is left") {
  Machine t;
  auto& server = t.start();
  server.call("create_shell");
  server.call("create_shell");
  make_endless(t.work / "endless");
  server.begin("copy_file",
               {{"from", "endless"}, {"fromShellId", "shell-1"}, {"to", "copy"}, {"toShellId", "shell-2"}});
  eventually("bytes have arrived", [&] { return has_temporary_file(t.work); });
  kill(server.process().pid(), SIGKILL);
  t.require_nothing_left();
  CHECK(leftovers::files(t.work).size() == 1);
}

}  // namespace machines
