// Shells that are started through a launcher (`via`), such as ssh.

#include <array>

#include "tests/e2e/far/far_fixture.hpp"

namespace far_shells {

TEST_CASE("A via shell has its cwd and env over there, and its state outlives the connection") {
  if (!SshFixture::possible()) return;
  SshFixture t;
  create_directory(t.far_home / "it's");
  write_file(t.far_home / ".bashrc", "echo Welcome; printf 'Loading... '; sleep 0.1; echo done\n");
  has(t.server.call("create_shell", {{"via", t.ssh()}, {"cwd", "~/it's"}, {"env", {"K=$(a) b"}}}),
      {{"status", "idle"}, {"cwd", t.far_home / "it's"}, {"shellType", "bash"}});
  const Json first{{"shellId", "shell-1"}};
  has(t.server.run("f() { echo \"$K\"; }; f", first),
      {{"output", "$(a) b\n"}, {"shellStatus", "idle"}, {"notes", nullptr}});
  has(t.server.run("kill -KILL $$", first), {{"status", "crashed"}, {"shellStatus", "crashed"}});
  says(refusal(t.server, "true", first), {"crashed"});

  t.server.call("create_shell", {{"from", "shell-1"}});
  has(t.server.run("f; [ $SSH_TTY = $(tty) ]", {{"shellId", "shell-2"}}),
      {{"output", "$(a) b\n"}, {"exitCode", 0}, {"cwd", t.far_home / "it's"}});
  says(t.server.refused("create_shell", {{"from", "shell-2"}, {"via", "dash"}}), {"another machine"});
  says(t.server.refused("create_shell", {{"via", t.ssh()}, {"cwd", "absent"}}), {"absent"});
}

TEST_CASE("ssh's question about a host key is passed on, and gets no probe") {
  if (!SshFixture::possible()) return;
  SshFixture t;
  const std::string launcher = t.ssh("dash", {"-o", "UserKnownHostsFile=" + (t.home / "known").string()});
  says(has(t.server.call("create_shell", {{"via", launcher}}), {{"status", "waiting-for-input"}})["prompt"],
       {"yes/no"});
  says(refusal(t.server, "true", {{"shellId", "shell-1"}}), {"yes/no", "send_input_to_shell"});
  CHECK_THAT(has(t.server.send("yes"), {{"shellStatus", "idle"}})["output"], !mentions("Please type"));
  has(t.server.run("pwd", {{"shellId", "shell-1"}}), {{"output", t.far_home.string() + "\n"}});
}

TEST_CASE("A launcher that leads to no shell is an error that says why") {
  // For anyone but root, fish's own prompt could be a question, and then no probe is typed.
  constexpr const char* fish = "fish --no-config -C 'function fish_prompt; echo \"fish> \"; end'";
  const auto [launcher, words] =
      GENERATE_COPY(table<std::string, std::string>({{"echo no route $((6 * 7)); exit 9", "no route 42"},
                                                     {"echo wait; sleep 600", "silent"},
                                                     {fish, "start sh"}}));
  CAPTURE(launcher);
  harness::Fixture t;
  auto& server = t.start({"--no-rc", "--startup-timeout", "3"});
  says(server.refused("create_shell", {{"via", launcher}}), {words});
  CHECK(server.shells().empty());
}

TEST_CASE("Calls that wait for the only place survive the failure of its launcher") {
  harness::Fixture t;
  auto& server = t.start({"--no-rc", "--via", "exit 3", "--max-shells", "1"});
  for (int round = 0; round < 5; ++round) {
    std::array<int, 3> calls{};
    for (int& call : calls) call = server.begin("execute_shell_command", {{"command", "true"}});
    const auto text_of = [&](int call) {
      return has(server.reply(call).at("result"), {{"isError", true}})["content"][0]["text"]
          .get<std::string>();
    };
    CHECK_THAT(text_of(calls[0]), mentions("exit code 3"));
    // A call that has waited a second for the shell ahead of it asks for another
    // shell, and may hit the limit.
    for (const int call : {calls[1], calls[2]})
      CHECK_THAT(text_of(call), mentions("exit code 3") || mentions("Maximum number"));
  }
  CHECK(server.shells().empty());
}

TEST_CASE("A prompt that looks like a question can be vouched for") {
  harness::Fixture t;
  auto& server = t.start({"--no-rc"});
  has(server.call("create_shell", {{"via", "PS1='what now: ' dash"}}), {{"prompt", "what now: "}});
  has(server.run("echo there", inside()), {{"output", "there\n"}, {"shellStatus", "idle"}});
}

TEST_CASE("With --via, every shell is far, and state follows from one to the next") {
  machines::Machine t;
  auto& server = t.start({"--no-rc", "--via", "WHERE=far bash --norc", "--record", t.root / "casts"});
  has(server.run("kept=yes; pwd", {{"cwd", "/usr"}}), {{"output", "/usr\n"}});
  server.run("sleep 600", {{"background", true}});
  says(has(server.run("echo $WHERE $kept; pwd", {{"cwd", "share"}}),
           {{"shellId", "shell-2"}, {"output", "far yes\n/usr/share\n"}})["notes"],
       {"shell-1 was busy"});
  says(server.refused("create_shell", {{"via", "bash"}}), {"--via"});
  says(server.refused("create_shell", {{"shell", "/bin/sh"}}), {"launcher"});
  server.call("create_shell");
  has(server.run("echo $WHERE", {{"shellId", "shell-3"}}), {{"output", "far\n"}});

  server.process().stop();
  t.require_nothing_left();
  std::string recorded;
  for (const auto& cast : std::filesystem::directory_iterator(t.root / "casts")) recorded += read_file(cast);
  CHECK_THAT(recorded, mentions("far yes") && !mentions("__sr"));
}

}  // namespace far_shells
