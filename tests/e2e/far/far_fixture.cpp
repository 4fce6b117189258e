#include "tests/e2e/far/far_fixture.hpp"

#include "base/quoting.hpp"

namespace far_shells {

Json inside(Json more) {
  more.update({{"shellId", "shell-1"}, {"inside", true}});
  return more;
}

std::string refusal(Client& server, const std::string& command, Json arguments) {
  arguments["command"] = command;
  return server.refused("execute_shell_command", std::move(arguments));
}

void enter(Client& server, const std::string& launcher, Json arguments) {
  has(server.run(launcher, std::move(arguments)), {{"status", "waiting-for-input"}});
}

void require_exact(Client& server) {
  const auto run = [&](const std::string& command, Json more = Json::object()) {
    return server.run(command, inside(std::move(more)));
  };
  says(has(run("kept=yes; f() { echo \"$kept\"; }; cd /dev; false"),
           {{"exitCode", 1}, {"output", ""}, {"cwd", "/dev"}})["inside"],
       {"@"});
  const std::string text = "\ttab !! 'q' \"d\" \\n $HOME %s é\n~.\n" + std::string(5000, 'x') + "\n";
  has(run("f; printf %s " + base::single_quoted(text)), {{"output", "yes\n" + text}, {"exitCode", 0}});
  has(run("echo $GIT_PAGER; pwd", {{"cwd", ".."}}), {{"output", "cat\n/\n"}});
  says(refusal(server, "echo ran", inside({{"cwd", "/absent"}})), {"/absent"});

  has(run("printf 'Name? '; \\read -r name; echo \"<$name>\"; (exit 2)"), {{"prompt", "Name? "}});
  says(has(server.send("me\nkept=no", {{"waitFor", "no such line"}}), {{"exitCode", 2}})["output"], {"<me>"});

  has(run("sh -c 'trap \"exit 0\" INT; echo begun; while :; do sleep 1; done'; kept=no",
          {{"waitFor", "^begun"}}),
      {{"matched", true}});
  has(server.call("interrupt_shell", {{"shellId", "shell-1"}}), {{"status", "interrupted"}});
  has(run("sleep 600; kept=no", {{"timeoutSeconds", 0.3}}), {{"status", "timed-out"}, {"output", ""}});
  has(run(R"([ -t 1 ] || printf 'a\rb\r\n'; cat; f)", {{"tty", false}}), {{"output", "a\rb\r\nyes\n"}});
}

std::string SshFixture::ssh(const std::string& shell, std::vector<std::string> options) const {
  options.emplace_back("-t");
  return sshd.ssh_line(std::move(options), "cd && ENV=~/.shrc exec " + shell);
}

}  // namespace far_shells
