// Prompt and directory hooks may ask, hang or fail. The next command runs all the same.

#include "tests/e2e/shells/table.hpp"

namespace shells {

TEST_CASE("A prompt hook that hangs is stopped and dropped") {
  const auto [program, hook] = GENERATE(table<std::string, std::string>(
      {{"bash", "PROMPT_COMMAND='echo >>runs; sleep 600'"},
       {"zsh", "precmd() { echo >>runs; while :; do :; done; }"},
       {"fish", "function hang --on-event fish_prompt; echo >>runs; sleep 600; end"}}));
  CAPTURE(program);
  ShellFixture shell(program, {"--startup-timeout", "3"});
  shell.run(hook);
  says(has(shell.run("echo next", {{"timeoutSeconds", 2}}), {{"output", "next\n"}})["notes"], {"hook"});
  has(shell.run("wc -l <runs"), {{"output", "1\n"}, {"notes", nullptr}});
}

TEST_CASE("A hook that asks on the terminal gets end-of-file") {
  const auto [program, hook] = GENERATE(table<std::string, std::string>({
      {"bash", "PROMPT_COMMAND='read -r reply </dev/tty'"},
      {"bash", "PROMPT_COMMAND='read -r -n 1 reply </dev/tty'"},
      {"zsh", "precmd() { read -q reply; }"},
      {"zsh", "chpwd() { read -k 1 reply; }"},
      {"fish", "function ask --on-variable PWD; head -n 1 /dev/tty; end"},
  }));
  CAPTURE(program, hook);
  ShellFixture shell(program);
  shell.run(hook);
  has(shell.run("echo there", {{"cwd", "/usr"}}), {{"output", "there\n"}, {"cwd", "/usr"}});
  has(shell.run("head -n 1"), {{"status", "waiting-for-input"}});
}

TEST_CASE("A cancelled call's directory does not land on the next one") {
  ShellFixture shell("zsh");
  create_directory(shell.work / "sub");
  shell.run("chpwd() { touch ~/entered; sleep 600; }");
  const int call = shell.client.begin("execute_shell_command", {{"command", "touch ~/ran"}, {"cwd", "sub"}});
  harness::eventually("the hook runs", [&] { return exists(shell.home / "entered"); });
  const Json stopped =
      has(shell.client.call("interrupt_shell", {{"shellId", "shell-1"}}), {{"shellStatus", "idle"}});
  has(shell.client.finish(call), {{"status", "interrupted"}});
  has(shell.run("pwd"), {{"output", stopped["cwd"].get<std::string>() + "\n"}});
  CHECK_FALSE(exists(shell.home / "ran"));
}

TEST_CASE("bash's hooks run at top level, with the command's status, and leave it as it was") {
  ShellFixture shell("bash");
  shell.run("note() { seen=\"$? ${#FUNCNAME[@]}\"; false; }; PROMPT_COMMAND=note");
  shell.run("(exit 6)");
  has(shell.run("echo $? $seen"), {{"output", "6 6 1\n"}});
}

}  // namespace shells
