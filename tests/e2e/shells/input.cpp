#include "tests/e2e/shells/table.hpp"

namespace shells {

FOR_EACH_SHELL("The shell's own prompt for a line is seen and answered") {
  ShellFixture shell(row);
  has(shell.run(row.far ? "printf '? '; " + row.ask : row.ask),
      {{"status", "waiting-for-input"}, {"shellStatus", "waiting-for-input"}});
  has(shell.client.send("typed"), {{"status", "completed"}, {"exitCode", 0}});
  CHECK(shell.run("echo $answer")["output"] == "typed\n");
}

FOR_EACH_LOCAL_SHELL("A program's prompt is seen, and Ctrl+C reaches it") {
  ShellFixture shell(row);
  has(shell.run("/bin/cat"), {{"status", "waiting-for-input"}});
  has(shell.client.send("echoed"), {{"status", "waiting-for-input"}, {"output", "echoed\nechoed\n"}});
  has(shell.client.call("send_input_to_shell", {{"shellId", "shell-1"}, {"keys", {"Ctrl+C"}}}),
      {{"status", "completed"}, {"exitCode", 130}});
  CHECK(shell.run("echo next")["output"] == "next\n");
}

FOR_EACH_LOCAL_SHELL("Input that a command leaves unread goes nowhere") {
  ShellFixture shell(row);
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

TEST_CASE("A blocked read is seen beside a job that prints, and is reported once") {
  ShellFixture shell("bash");
  shell.run("while :; do echo log; sleep 0.05; done &");
  has(shell.run("python3 -c 'import threading, time; threading.Thread(target=time.sleep, args=(600,), "
                "daemon=True).start(); input()'"),
      {{"status", "waiting-for-input"}});
  const Json again = shell.client.read({{"timeoutSeconds", 0.5}});
  CHECK(std::ranges::count(again["output"].get<std::string>(), '\n') > 1);
}

TEST_CASE("A program that reads in one thread and prints in another is busy") {
  ShellFixture shell("bash");
  has(shell.run("python3 -c 'import os, threading, time; threading.Thread(target=os.read, args=(0, 1), "
                "daemon=True).start()\n"
                "for n in range(20): print(n, flush=True); time.sleep(0.05)'"),
      {{"status", "completed"}});
}

TEST_CASE("A question from another session is seen, as gpg's dialog asks it") {
  const std::string reading = GENERATE("read -r pin", "read -r -t 60 pin");
  CAPTURE(reading);
  ShellFixture shell("bash");
  harness::write_file(shell.work / "ask",
                      "exec <$1 >$1; stty -echo; printf 'PIN: '; " + reading + "; echo ${#pin} >answer");
  has(shell.run("mkfifo answer; setsid -f bash ask $(tty); cat answer"),
      {{"status", "waiting-for-input"}, {"secret", true}});
  has(shell.client.send("1234"), {{"exitCode", 0}, {"output", "4\n"}});
}

#ifdef __x86_64__
TEST_CASE("A 32-bit program's read is seen") {
  ShellFixture shell("bash");
  harness::write_file(
      shell.work / "ask.s",
      ".globl _start\n_start: mov $3, %eax; xor %ebx, %ebx; mov %esp, %ecx; mov $1, %edx; int $0x80\n"
      "mov $1, %eax; int $0x80\n");
  has(shell.run("as --32 ask.s -o ask.o && ld -m elf_i386 ask.o -o ask"), {{"exitCode", 0}});
  const Json result = shell.run("./ask");
  if (result.value("exitCode", 0) == 126) return skip("the kernel runs no 32-bit programs");
  has(result, {{"status", "waiting-for-input"}});
}
#endif

TEST_CASE("A paste keeps its tabs, and a typed tab gets a note") {
  ShellFixture shell("bash");
  shell.run("HISTFILE= PS1='> ' bash --norc -i");
  shell.client.send("printf 'a\tb' | od -c", {{"paste", true}, {"waitFor", R"(a +\\t +b)"}});
  says(shell.client.text(), {"\\t"});
  shell.client.read({{"timeoutSeconds", 0.2}});
  says(shell.client.refused("send_input_to_shell",
                            {{"shellId", "shell-1"}, {"input", "a\033[201~b"}, {"paste", true}}),
       {"ends a paste"});
  says(shell.client.send("true 'a\tb'")["notes"], {"paste"});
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
