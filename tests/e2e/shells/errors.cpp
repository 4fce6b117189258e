// Errors that would end a script end only the command, and take nothing else with them.

#include "tests/e2e/shells/table.hpp"
#include "tests/support/harness/sshd.hpp"

#define FOR_EACH_BOURNE_SHELL(title) \
  FOR_EACH_ROW(title, row.type != "fish" && row.type != "pwsh", __COUNTER__)

namespace shells {
namespace {

bool is_bash_as_sh(const Row& row) {
  return row.program.ends_with("old/bin/sh");
}

void require_survival(ShellFixture& shell) {
  shell.run(
      "kept=yes; export OUT=1; alias hi='echo hi'; greet() { echo \"hello $1\"; }; cd /usr; set -- a 'b c'");
  shell.run("sleep 600 & job=$!");
  for (const char* failure :
       {"set -e; false", "set -eu; : $absent", "set -e; : ${absent:?}",
        "set -e; f() { false; }; f >/dev/null", "set -e; trap : ERR 2>/dev/null || :; false",
        "set -e; trap : EXIT; (exit 3)", "set -e; cd /absent*"}) {
    CAPTURE(failure);
    const Json result = has(shell.run(failure + std::string("; echo reached")), {{"status", "completed"}});
    CHECK(result.at("exitCode") > 0);
    CHECK_THAT(result["output"], !mentions("reached"));
    has(shell.run("false; hi; greet $kept; printenv OUT; echo \"$2\"; kill -0 $job && /bin/ls /proc/self/fd "
                  "| wc -l"),
        {{"output", "hi\nhello yes\n1\nb c\n4\n"}, {"cwd", "/usr"}});
  }
  shell.interrupt_when_begun("set -e; echo begun; sleep 600");
  has(shell.run("set -e; exit 4"), {{"status", "crashed"}, {"exitCode", 4}});
}

}  // namespace

FOR_EACH_BOURNE_SHELL("Strict mode lasts for the command that sets it") {
  ShellFixture shell(row);
  harness::write_file(shell.work / "strict",
                      "set -eu\nif (set -o pipefail) 2>/dev/null; then set -o pipefail; fi\n");
  for (const char* command : {". ./strict", ". ./strict; false"}) {
    shell.run(command);
    has(shell.run("false; false | true && echo \"lax$absent\""), {{"output", "lax\n"}});
  }
}

TEST_CASE("Strict mode comes neither from a start-up file nor from a shell that has exited") {
  const auto [program, rc] = GENERATE(
      table<std::string, std::string>({{"bash", ".bashrc"}, {"zsh", ".zshrc"}, {"busybox", ".profile"}}));
  CAPTURE(program);
  harness::Fixture t;
  harness::write_file(t.home / rc, "kept=yes; set -eu -o pipefail\n");
  auto& client = t.start({"--shell", program});
  for (int time = 0; time < 2; ++time) {
    has(client.run("false; false | true && echo \"$kept$absent\""), {{"output", "yes\n"}});
    has(client.run("set -eu -o pipefail; exit 0"), {{"status", "crashed"}});
  }
}

FOR_EACH_BOURNE_SHELL("A failure under set -e ends only the command") {
  ShellFixture shell(row);
  require_survival(shell);
}

TEST_CASE("A failure under set -e keeps the connection to BusyBox") {
  if (!std::filesystem::exists(harness::Sshd::program)) return skip("sshd is not installed");
  ShellFixture shell(Row{.program = "busybox sh", .type = "sh", .far = true});
  require_survival(shell);
}

TEST_CASE("A BusyBox without an ERR trap restarts, and says so") {
  ShellFixture shell("busybox");
  shell.run("kept=yes; greet() { echo \"hello $1\"; }");
  says(has(shell.run("\\trap - ERR; set -e; false"), {{"output", ""}, {"exitCode", 1}})["notes"],
       {"restarted"});
  has(shell.run("greet $kept"), {{"output", "hello yes\n"}});
}

FOR_EACH_BOURNE_SHELL("A guard stops the command from a sourced file or eval") {
  ShellFixture shell(row);
  shell.run(row.define);
  harness::write_file(shell.work / "guarded", ": \"${absent:?}\"\ntouch reached\n");
  harness::write_file(shell.work / "unset", "set -u\n: $absent\ntouch reached\n");
  std::vector<std::string> guards{": ${absent:?}", ". ./guarded", "eval \"$(cat guarded)\"",
                                  "f() { . ./guarded || :; }\nf", ". ./unset"};
  // A bash that is driven as sh stays interactive, so only the first guard is tried in it.
  if (is_bash_as_sh(row)) guards.resize(1);
  for (const std::string& guard : guards) {
    CAPTURE(guard);
    // As in a script, an unset variable ends only the file in zsh.
    const bool goes_on = row.type == "zsh" && guard == ". ./unset";
    CHECK(
        has(shell.run(guard + (goes_on ? "" : "\ntouch reached")), {{"status", "completed"}}).at("exitCode") >
        0);
    CHECK_FALSE(exists(shell.work / "reached"));
    has(shell.run("greet $kept"), {{"output", "hello yes\n"}});
  }
}

FOR_EACH_VERSION_OF("bash", "A restart keeps what bash has, and names what it loses") {
  ShellFixture shell(row);
  harness::write_file(shell.work / "library", "home() { echo \"${BASH_SOURCE[0]}\"; }\n");
  shell.run(
      ". ./library; pushd /usr >/dev/null; trap 'echo caught' USR1; exec 7>~/log 2>&7; shopt -s nullglob");
  has(shell.run(": ${absent:?}"), {{"exitCode", 1}, {"notes", nullptr}});
  has(shell.run("home; echo ${#DIRSTACK[@]} absent*; kill -USR1 $$; echo logged >&2; tail -n 1 ~/log"),
      {{"output", "./library\n2\ncaught\nlogged\n"}});

  shell.run("sleep 600 &");
  has(shell.run("set -eu; : $absent"), {{"exitCode", 1}, {"notes", nullptr}});
  says(shell.run("jobs %1 && : ${absent:?}")["notes"], {"restarted", "pids"});
}

FOR_EACH_VERSION_OF("bash", "bash goes on where a script would, and knows where it is after a stop") {
  ShellFixture shell(row);
  has(shell.run("readonly fixed=1\nfixed=2\necho $((1 / 0))\nexec 3<&0; { exec 4<&0; } </dev/null\n(exit 5)"),
      {{"exitCode", 5}, {"status", "completed"}});
  shell.interrupt_when_begun("echo begun; while :; do :; done");
  has(shell.run("f() { (exit 3) || return; }; f; echo $? \"$BASH_COMMAND\""),
      {{"output", "3 echo $? \"$BASH_COMMAND\"\n"}});
}

TEST_CASE("In zsh, a function can go without set -e, and setopt can ask for it") {
  ShellFixture shell("zsh");
  shell.run("plain() { emulate -L zsh; false; true; }; wary() { [[ $- == *e* ]] && set +e; false; true; }");
  has(shell.run("trap 'echo tidied' EXIT; set -e; plain; wary; sleep 0.05; echo passed; (exit 3); echo late"),
      {{"output", "passed\ntidied\n"}, {"exitCode", 3}, {"status", "completed"}});
  has(shell.run("setopt err_exit; echo absent*; echo late"), {{"exitCode", 1}, {"status", "completed"}});
}

FOR_EACH_BOURNE_SHELL("A deliberate exit is told from a death, in any directory") {
  const auto [command, deliberate] = GENERATE(table<std::string, bool>({
      {"trap : EXIT; mkdir 'a\tb'; cd 'a\tb'; exit 3", true},
      {"kill -HUP $$; sleep 600", false},
  }));
  CAPTURE(command);
  ShellFixture shell(row);
  has(shell.run(command), {{"status", "crashed"}});
  CHECK((shell.client.text().find("Shell exited") != std::string::npos) == deliberate);
}

FOR_EACH_BOURNE_SHELL("Without a terminal, an alias does not ask") {
  ShellFixture shell(row);
  shell.run(
      "alias cp='cp -i' mv='command mv --interactive' del=rm ln='/bin/ln -si'; echo new >a; touch b c d e");
  shell.run(row.type == "zsh" ? "alias -g drop='del -I -i'" : "alias drop='del -I -i'");
  const Json aliases = shell.run("alias cp mv ln drop")["output"];
  has(shell.run("cp a b && mv b c && drop d && ln a link && cat c link; /bin/ls", {{"tty", false}}),
      {{"output", "new\nnew\na\nc\ne\nlink\n"}});
  CHECK(shell.run("alias cp mv ln drop")["output"] == aliases);
}

FOR_EACH_BOURNE_SHELL(
    "A stop ends the command's jobs with their descendants, and a result names those it leaves") {
  ShellFixture shell(row);
  const auto pid_in = [&](const char* file) { return std::stoi(harness::read_file(shell.work / file)); };
  const auto job = [](const std::string& file) { return "sh -c 'echo $$ >" + file + "; exec sleep 600'"; };
  const std::string started = "until [ -s $file ]; do sleep 0.01; done; ";
  says(shell.run("file=earlier; (" + job("earlier") + "; :) & " + started)["notes"], {"job running"});
  has(shell.run("true"), {{"notes", nullptr}});

  shell.interrupt_when_begun("(" + job("child") + "; :) & (" + job("orphan") +
                             " &); for file in child orphan; do " + started + "done; echo begun; wait");
  CHECK_FALSE(harness::alive(pid_in("child")));
  CHECK_FALSE(harness::alive(pid_in("orphan")));
  CHECK(harness::alive(pid_in("earlier")));
}

TEST_CASE("A job that was started without a terminal outlives its shell's exit") {
  ShellFixture shell(GENERATE("bash", "zsh", "dash"));
  shell.run("mkfifo go; (cat go; touch done) &", {{"tty", false}});
  has(shell.run("exit 1"), {{"status", "crashed"}});
  shell.client.run("echo >go; until [ -e done ]; do sleep 0.01; done");
  CHECK(exists(shell.work / "done"));
}

}  // namespace shells
