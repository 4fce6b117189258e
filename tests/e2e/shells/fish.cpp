#include "tests/e2e/shells/table.hpp"

namespace shells {
namespace {

Row fish_row(const std::string& program) {
  return {
      .program = program,
      .type = "fish",
      .define = R"(set kept yes; function greet; builtin echo "hello $argv"; end)",
      .ask = "read answer",
      .spin = "while true; end",
      .start_job = "sleep 600 &; echo $last_pid >job",
      .syntax_errors = {"echo \"open", "if true; echo a", "echo (", "echo a |", "end", "break", "echo $?"},
      .wedges = {"function fish_prompt; read stolen; end; function fish_title; echo noise; end",
                 "function noisy --on-event fish_prompt; echo noise; read stolen; exit; end",
                 "function noisy --on-event fish_preexec --on-event fish_postexec; echo noise; end",
                 "functions -e (functions -a | string match -v greet)",
                 "set -e (set -gn | string match -r '^(?:__sr|SHELL_REG|HOME|fish_func).*')",
                 "for name in printf cd functions block source exit; function $name; end; end",
                 "trap '' INT URG CHLD",
                 "trap 'echo late' EXIT; trap - INT URG",
                 "block -g",
                 "set fish_trace 1",
                 "set -g fish_trace 1; return",
                 "set -g fish_read_limit 1",
                 "set IFS e",
                 "set IFS ''",
                 "set PATH",
                 "set -gx LC_ALL C",
                 "status job-control none",
                 "status job-control full",
                 "fish_vi_key_bindings; bind -e -a",
                 "return 3",
                 "eval break",
                 "eval continue",
                 "echo exit | source",
                 "kill -INT $fish_pid",
                 "umask 777",
                 "mkdir gone; cd gone; rmdir ../gone",
                 "test -n \"$TMPDIR\"; and rm -rf $TMPDIR/*",
                 "stty raw -echo olcuc tostop intr undef rows 3 cols 5",
                 R"(printf '\033[?1049h\033(0\033]0;open')",
                 "python3 -c 'import os; os.set_blocking(1, False)'"},
      .stubborn = {"trap '' INT; echo begun; while true; end", "echo begun; kill -STOP $fish_pid; sleep 600",
                   "set x (echo begun >&2; sleep 600); sleep 600", "sleep 600 &; echo begun; wait; sleep 600",
                   "echo 'echo begun; while true; end' | source; exit",
                   "function f; echo begun >&2; sleep 600; end; f | cat; exit",
                   "stty raw; echo begun; sleep 600", "echo begun; read answer; exit"},
  };
}

const AddRow on_fish("fish", fish_row("fish"));
const AddRow on_new_fish("fish 4", fish_row("$TOOLS/fish"));

}  // namespace

FOR_EACH_VERSION_OF("fish", "fish keeps what a prompt would keep") {
  ShellFixture shell(row.program);
  shell.run("set -l plain a b; set -lx exported c; for counter in 1 2; end");
  CHECK(shell.run("echo $plain[2] $counter; printenv exported")["output"] == "b 2\nc\n");

  has(shell.run("return 4; echo late"), {{"status", "completed"}, {"exitCode", 4}, {"output", ""}});
  CHECK(shell.run("echo $status; false")["output"] == "4\n");
  CHECK(shell.run("set plain d")["exitCode"] == 0);
}

FOR_EACH_VERSION_OF("fish", "fish runs nothing of a command that has a mistake further on") {
  ShellFixture shell(row.program);
  says(shell.run("touch ran\necho $?")["output"], {"line 2", "$status"});
  CHECK_FALSE(exists(shell.work / "ran"));
  has(shell.run("echo \"open"),
      {{"output", "- (line 1): Unexpected end of string, quotes are not balanced\necho \"open\n     ^\n"}});
}

FOR_EACH_VERSION_OF("fish", "An exit in fish's handler of Ctrl+C ends only the command") {
  ShellFixture shell(row.program);
  shell.run("trap 'exit 2' INT");
  shell.run("echo begun; " + row.spin, {{"background", true}, {"waitFor", "begun"}});
  has(shell.client.call("send_input_to_shell", {{"shellId", "shell-1"}, {"keys", {"Ctrl+C"}}}),
      {{"status", "completed"}, {"shellStatus", "idle"}});
  has(shell.run("false; exit"), {{"status", "crashed"}, {"exitCode", 1}});
}

FOR_EACH_VERSION_OF("fish", "A stop that finds fish writing a mark adds nothing to the output") {
  ShellFixture shell(row.program);
  shell.run("true");
  has(shell.run("python3 -c 'import termios; termios.tcflow(1, termios.TCOOFF)'", {{"timeoutSeconds", 0.3}}),
      {{"output", ""}, {"shellStatus", "idle"}});
}

FOR_EACH_VERSION_OF("fish", "fish loads its configuration, whose hooks keep running") {
  harness::Fixture t;
  harness::write_file(t.home / ".config/fish/config.fish", R"(
    status is-interactive; and status is-login; and set -g loaded yes
    echo welcome
    read -P 'Upgrade? ' answer
    function note_directory --on-event fish_prompt
        echo noise
        set -g noted $PWD
    end)");
  const auto history = t.home / ".local/share/fish/fish_history";
  harness::write_file(history, "- cmd: earlier\n  when: 1\n");
  // Without these folders, fish starts to index every manual page for its completions.
  for (const char* folder : {".local/share", ".cache"})
    create_directories(t.home / folder / "fish/generated_completions");

  auto& client = t.start({"--shell", row.program});
  const Json first = has(client.run("echo $loaded; cd /usr; false"), {{"output", "yes\n"}, {"exitCode", 1}});
  CHECK_FALSE(first.contains("notes"));
  CHECK_FALSE(has(client.run("echo $noted"), {{"output", "/usr\n"}}).contains("notes"));
  has(client.run("read -P 'Name? ' name"), {{"status", "waiting-for-input"}, {"output", "Name? "}});
  client.send("typed");
  client.run("exit");
  CHECK(harness::read_file(history) == "- cmd: earlier\n  when: 1\n");
  CHECK(t.start({"--shell", row.program, "--no-rc"}).run("echo x$loaded\"\"y")["output"] == "\n");
}

FOR_EACH_VERSION_OF("fish", "fish abandons the line when its read is interrupted") {
  ShellFixture shell(row.program);
  has(shell.run("read answer; touch late"), {{"status", "waiting-for-input"}});
  has(shell.client.call("interrupt_shell", {{"shellId", "shell-1"}}), {{"shellStatus", "idle"}});
  CHECK_FALSE(exists(shell.work / "late"));

  SECTION("while it draws its prompt") {
    shell.interrupt_when_begun("read -p 'echo begun >/dev/tty; sleep 600' answer; touch late");
  }
  SECTION("beside a job, which makes it ask whether to exit") {
    shell.run(row.start_job);
    shell.interrupt_when_begun("read -P begun answer; touch late");
  }
  SECTION("by a typed Ctrl+C") {
    has(shell.run("read answer; touch late"), {{"status", "waiting-for-input"}});
    has(shell.client.call("send_input_to_shell", {{"shellId", "shell-1"}, {"keys", {"Ctrl+C"}}}),
        {{"shellStatus", "idle"}});
  }
  SECTION("at any instant") {
    for (int round = 1; round <= 10; ++round) {
      has(shell.run("read answer; touch late", {{"timeoutSeconds", 0.002 * round}}),
          {{"status", "timed-out"}, {"shellStatus", "idle"}});
    }
  }
  CHECK_FALSE(exists(shell.work / "late"));
}

}  // namespace shells
