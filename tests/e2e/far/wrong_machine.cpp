// A command never runs anywhere but where the last result said.

#include "tests/e2e/far/far_fixture.hpp"
#include "tests/e2e/far/slow_link.hpp"

namespace far_shells {

TEST_CASE("When the connection drops, the command has crashed and those behind it are refused") {
  if (!SshFixture::possible()) return;
  SshFixture t;
  SlowLink link(t.sshd.port, {});
  enter(t.server, t.ssh("bash", {"-p", link.port}));
  const int running =
      t.server.begin("execute_shell_command", inside({{"command", "touch begun; sleep 600"}}));
  const int waiting = t.server.begin("execute_shell_command", inside({{"command", "touch stray"}}));
  eventually("the command runs", [&] { return exists(t.far_home / "begun"); });
  link.cut();
  says(has(t.server.finish(running), {{"status", "crashed"}, {"exitCode", 255}})["notes"], {"has ended"});
  says(t.server.failure(waiting), {"nothing ran"});
  says(refusal(t.server, "touch stray"), {"no shell"});
  says(refusal(t.server, "touch stray", Json::object()), {"inside: false"});
  has(t.server.run("ls", {{"inside", false}}), {{"output", ""}, {"inside", nullptr}});
}

TEST_CASE("A silent connection is reported, and works again when it is back") {
  if (!SshFixture::possible()) return;
  SshFixture t;
  SlowLink link(t.sshd.port, {});
  enter(t.server, t.ssh("bash", {"-p", link.port}));
  t.server.run("echo begun; sleep 600; touch late", inside({{"waitFor", "^begun"}}));
  link.silent = true;
  says(has(t.server.call("interrupt_shell", {{"shellId", "shell-1"}}), {{"status", "running"}})["notes"],
       {"silent"});
  link.silent = false;
  has(t.server.read({{"timeoutSeconds", 30}}), {{"status", "interrupted"}});
  has(t.server.run("ls", inside()), {{"output", ""}, {"exitCode", 0}});
}

TEST_CASE("With two hops, inside means the second, and its unseen end is not passed over") {
  if (!SshFixture::possible()) return;
  SshFixture t;
  SlowLink link(t.sshd.port, {});
  enter(t.server, t.ssh());
  t.server.run("hop=first", inside());
  enter(t.server, t.ssh("dash", {"-p", link.port}) + "; touch back", inside());
  has(t.server.run("hop=second", inside()), {{"shellType", "sh"}});
  require_exact(t.server);

  link.cut();
  eventually("the first hop is back", [&] { return t.server.shells()["shell-1"]["shellType"] == "bash"; });
  says(refusal(t.server, "touch stray"), {"has ended"});
  eventually("its command ends", [&] { return t.server.read()["status"] != "running"; });
  has(t.server.run("echo $hop; ls", inside()), {{"output", "first\nback\n"}});
}

TEST_CASE("What takes a lost shell's place gets none of the next command") {
  if (!SshFixture::possible()) return;
  SshFixture t({"--no-rc", "--startup-timeout", "3"});
  SlowLink link(t.sshd.port, {});
  enter(t.server, t.ssh("bash", {"-p", link.port}) + "; echo next; cat >typed");
  t.server.run("true", inside());
  link.cut();
  eventually("the next program runs", [&] {
    return t.server.read({{"grep", "next$"}})["output"].get<std::string>().ends_with("next\n");
  });
  says(refusal(t.server, "echo precious"), {"nothing ran"});
  t.server.call("interrupt_shell", {{"shellId", "shell-1"}});
  CHECK_THAT(read_file(t.work / "typed"), !mentions("precious"));
}

TEST_CASE("When a far shell is lost just after a result, the next command is refused") {
  // The shell runs stty on its way to the gate, and again when it has fetched the line that saves its state.
  const auto [command, fatal_arguments] =
      GENERATE(table<std::string, std::string>({{"touch armed", "*"}, {"touch armed; kept=1", "*rows*"}}));
  CAPTURE(command);
  harness::Fixture t;
  auto& server = t.start({"--no-rc", "--startup-timeout", "3"});
  write_file(t.work / "stty", "#!/bin/sh\n[ -e armed ] && case $* in " + fatal_arguments +
                                  R"() exec kill -KILL "$SHELL_PID" "$PPID" ;; esac
                                  PATH=${PATH#*:} exec stty "$@")");
  permissions(t.work / "stty", std::filesystem::perms::owner_all);
  enter(server, "sh -c 'SHELL_PID=$$ PATH=$PWD:$PATH exec bash --norc +m'; echo next; cat >typed; sleep 600");
  has(server.run(command, inside()), {{"exitCode", 0}});
  eventually("the next program runs", [&] { return exists(t.work / "typed"); });
  says(refusal(server, "echo precious"), {"nothing ran"});
  CHECK_THAT(read_file(t.work / "typed"), !mentions("precious"));
}

TEST_CASE("A far shell that exits has crashed, even if its launcher goes on") {
  harness::Fixture t;
  auto& server = t.start({"--no-rc"});
  enter(server, "dash; sleep 600");
  has(server.run("exit 3", inside()), {{"status", "crashed"}, {"exitCode", 3}, {"shellStatus", "busy"}});
}

TEST_CASE("Only a shell that can be driven is sent a command") {
  const auto [program, words] = GENERATE(table<std::string, std::string>({{"fish --no-config", "start sh"},
                                                                          {"python3 -q", "probe"},
                                                                          {"vim -u NONE", "draws"},
                                                                          {"read -rs", "hidden"}}));
  CAPTURE(program);
  harness::Fixture t;
  auto& server = t.start({"--no-rc"});
  enter(server, program);
  says(refusal(server, "touch stray"), {"no shell", words});
  CHECK_FALSE(exists(t.work / "stray"));
  if (!program.starts_with("fish")) return;
  server.send("sh", {{"waitFor", "[#$] $"}});
  has(server.run("echo works", inside()), {{"output", "works\n"}});
}

TEST_CASE("Between far commands nothing is typed or interrupted, and other commands stay here") {
  harness::Fixture t;
  auto& server = t.start({"--no-rc"});
  enter(server, "export where=here; where=there bash --norc");
  server.run("cd /usr", inside());
  says(server.refused("send_input_to_shell", {{"shellId", "shell-1"}, {"input", "touch stray"}}),
       {"nothing was typed"});
  says(server.call("interrupt_shell", {{"shellId", "shell-1"}})["notes"], {"nothing was interrupted"});
  says(refusal(server, "true", {{"shellId", "shell-1"}}), {"busy", "inside"});
  has(server.run("echo ${where-unset}", {{"inside", false}}),
      {{"shellId", "shell-2"}, {"output", "here\n"}, {"cwd", t.work}});
  has(server.run("echo $where", inside()), {{"output", "there\n"}, {"cwd", "/usr"}});
}

}  // namespace far_shells
