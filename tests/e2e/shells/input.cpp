#include "tests/e2e/shells/table.hpp"

namespace shells {

TEST_CASE("The shell's own prompt for a line is seen and answered") {
  FOR_EACH_SHELL(row);
  ShellFixture shell(row.program);
  has(shell.run(row.ask), {{"status", "waiting-for-input"}, {"shellStatus", "waiting-for-input"}});
  has(shell.client.send("typed"), {{"status", "completed"}, {"exitCode", 0}});
  CHECK(shell.run("echo $answer")["output"] == "typed\n");
}

TEST_CASE("A program's prompt is seen, and Ctrl+C reaches it") {
  FOR_EACH_SHELL(row);
  ShellFixture shell(row.program);
  has(shell.run("/bin/cat"), {{"status", "waiting-for-input"}});
  has(shell.client.send("echoed"), {{"status", "waiting-for-input"}, {"output", "echoed\nechoed\n"}});
  has(shell.client.call("send_input_to_shell", {{"shellId", "shell-1"}, {"keys", {"Ctrl+C"}}}),
      {{"status", "completed"}, {"exitCode", 130}});
  CHECK(shell.run("echo next")["output"] == "next\n");
}

TEST_CASE("Input that a command leaves unread goes nowhere") {
  FOR_EACH_SHELL(row);
  ShellFixture shell(row.program);
  shell.run("sh -c 'read line'");
  const Json result = has(shell.client.send("first\ntouch stray"), {{"status", "completed"}});
  CHECK(result.contains("notes"));
  has(shell.run("sh -c 'read line'"), {{"status", "waiting-for-input"}});
  shell.client.send("second");
  CHECK_FALSE(exists(shell.work / "stray"));
}

TEST_CASE("Input of any size arrives whole") {
  const std::string mode = GENERATE("icanon", "-icanon");
  std::string text = std::string(30'000, 'x') + "\n" + std::string(4'000, 'y') + "\n";
  for (int line = 0; line < 20'000; ++line) text += "line é " + std::to_string(line) + "\n";

  ShellFixture shell("bash");
  shell.run("stty " + mode + "; head -c " + std::to_string(text.size()) + " >got");
  has(shell.client.send(text, {{"includeNewline", false}}), {{"status", "completed"}});
  CHECK(harness::read_file(shell.work / "got") == text);
}

TEST_CASE("A wait is seen in every way of waiting") {
  const std::string script = GENERATE(
      "os.read(0, 1)", "select.select([0], [], [])", "select.select([0], [], [], 60)",
      "p = select.poll(); p.register(0, select.POLLIN); p.poll()",
      "p = select.epoll(); p.register(0, select.EPOLLIN); p.poll()", "open(\"/dev/tty\").read()",
      "threading.Thread(target=input).start(); time.sleep(600)",
      "print(\"Name: \", end=\"\", flush=True); [select.select([0], [], [], 0.05) for _ in range(9999)]");
  CAPTURE(script);
  ShellFixture shell("bash");
  has(shell.run("python3 -c 'import os, select, threading, time; " + script + "' | cat"),
      {{"status", "waiting-for-input"}});
}

TEST_CASE("A program that only looks like waiting is busy") {
  const std::string script =
      GENERATE("print(\"Continue? \", end=\"\", flush=True); time.sleep(0.6)",
               "print(\"working\"); select.select([0], [], [], 0.6)",
               "tty.setraw(0); [(os.write(1, b\".\"), select.select([0], [], [], 0.02)) for _ in range(40)]");
  CAPTURE(script);
  ShellFixture shell("bash");
  has(shell.run("python3 -c 'import os, select, time, tty; " + script + "'"), {{"status", "completed"}});
}

TEST_CASE("Input sent as secret is kept out of the output, even where the terminal echoes") {
  ShellFixture shell("bash");
  shell.run("read -r -p 'Token: ' token; echo \"${#token} long\"");
  const Json result = has(shell.client.send("s3cr3t-t0k3n", {{"secret", true}}), {{"status", "completed"}});
  CHECK(result["output"] == "\n12 long\n");
}

}  // namespace shells
