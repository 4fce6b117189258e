// What a copy gets of a busy shell, and what it keeps of its own start-up.

#include <algorithm>
#include <csignal>

#include "base/strings.hpp"
#include "tests/e2e/shells/table.hpp"

namespace shells {
namespace {

const Json in_background{{"background", true}};

bool is_bourne(const Row& row) {
  return row.type != "fish" && row.type != "pwsh";
}

bool saves_all(const Row& row) {
  return row.type == "bash" || row.type == "zsh";
}

/// Keeps the current shell busy, so that the command runs in a copy of it.
Json in_copy(harness::Client& client, const std::string& command) {
  const Json busy = client.run("sleep 600", in_background);
  Json result = client.run(command);
  REQUIRE(result["shellId"] != busy["shellId"]);
  return result;
}

}  // namespace

FOR_EACH_ROW("A copy of a busy shell has what its command had set when it started the program",
             is_bourne(row), __COUNTER__) {
  ShellFixture shell(row);
  harness::write_file(shell.work / "web/activate", "export V=venv; use() { export U=$1; }\n");
  shell.run("export DB=prod");
  shell.run("set -eu\n. web/activate && use 20\nif cd web; then export DB=test && B=prefix sleep 600; fi",
            in_background);
  const Json result = shell.client.run(R"(false; echo "$V $U $DB ${B-none} ${OLDPWD##*/} $UNSET")");
  has(result, {{"shellId", "shell-2"}, {"output", "venv 20 test none work \n"}, {"cwd", shell.work / "web"}});
  says(result["notes"], {"It got the"});

  shell.client.run("serve() { export IN=1; sleep 600; }; export OUT=1; serve", in_background);
  says(has(shell.client.run("echo $OUT ${IN-none}"), {{"output", "1 none\n"}})["notes"], {"from before"});
}

// Only sh is tried: another shell's state could fill the terminal, and the shell would
// then wait for the server.
FOR_EACH_ROW("A state is kept when several checkpoints arrive in one read", row.type == "sh", __COUNTER__) {
  ShellFixture shell(row);
  shell.run(
      "until [ -e go ]; do sleep 0.01; done; export A=1; /bin/true; export B=2; touch passed; echo passed; "
      "sleep 600",
      in_background);
  shell.client.process().signal(SIGSTOP);
  harness::write_file(shell.work / "go", "");
  harness::eventually("the command is at its end", [&] { return exists(shell.work / "passed"); });
  shell.client.process().signal(SIGCONT);
  shell.client.read({{"waitFor", "passed"}});
  has(shell.client.run("echo $A $B"), {{"output", "1 2\n"}, {"shellId", "shell-2"}});
}

FOR_EACH_ROW("A copy has what a simple assignment has changed on the side", row.type == "bash", __COUNTER__) {
  ShellFixture shell(row);
  shell.run("declare -i I; declare -n R=TARGET; SUM='SIDE=2'");
  for (const char* command :
       {"I=HIDDEN=1", "A=$((SUM))", "R=3", "GLOBIGNORE=x", "export N=1", "N=$((N + 1))"})
    shell.run(command);
  has(shell.run("set -e"), {{"exitCode", 0}});
  has(shell.run("false && NEVER=1; /bin/echo on"), {{"output", "on\n"}});
  shell.run("cd /usr", {{"cwd", "/tmp"}});
  shell.run("A=4", {{"cwd", "/"}});
  has(in_copy(shell.client, "echo $HIDDEN $SIDE $TARGET $A $(printenv N) $OLDPWD; shopt -p dotglob"),
      {{"output", "1 2 3 4 2 /usr\nshopt -s dotglob\n"}});
}

FOR_EACH_ROW("A copy keeps a value that is older than its variable's attributes", row.type == "bash",
             __COUNTER__) {
  ShellFixture shell(row);
  shell.run(
      "A='a b' B=(1+1) C=low; declare -A D=([k]=UP); declare -ix A B; declare -ur C; declare -l D; Z=1");
  const Json source = shell.run("declare -p A B C D Z");
  has(in_copy(shell.client, "declare -p A B C D Z"), {{"output", source["output"]}});
}

FOR_EACH_ROW("A copy has what a prompt hook has set before a simple assignment", row.type == "bash",
             __COUNTER__) {
  ShellFixture shell(row);
  shell.run("PROMPT_COMMAND='HOOKED=${HOOKED:-$$}'");
  const Json source = shell.run("A=1; echo $$");
  has(in_copy(shell.client, "echo $HOOKED"), {{"output", source["output"]}});
}

FOR_EACH_ROW("A command does not notice its checkpoints", is_bourne(row), __COUNTER__) {
  ShellFixture shell(row);
  CHECK(shell.run("A=1; false; /bin/echo $?; A=2; : word; /bin/echo $_\n"
                  "set -e; A=3; false && :; /bin/echo $?; A=4; false || /bin/echo $?")["output"] ==
        "1\nword\n1\n1\n");
  const std::string trace = shell.run("set -x; A=1; /bin/true; set +x")["output"];
  CHECK(std::ranges::count(trace, '\n') == 3);
  CHECK(shell.run("set -a; A=1; env | grep -c '^__sr_[cn][ou]'; set +a")["output"] == "0\n");
  if (!saves_all(row)) return;
  harness::write_file(shell.work / "lib", "show() { echo ${PIPESTATUS[@]}${pipestatus[@]}; }\n");
  CHECK(shell.run(". ./lib; false | /bin/true; show; A=1\n/bin/echo $LINENO")["output"] == "1 0\n2\n");
}

FOR_EACH_ROW("A copy of a busy shell that has no checkpoints says that its state is older",
             row.type == "fish", __COUNTER__) {
  ShellFixture shell(row);
  shell.run("set -gx DB prod; pushd /usr");
  shell.run("set -gx DB test; sleep 600", in_background);
  says(has(shell.client.run("echo $DB; popd"), {{"output", "prod\n"}, {"cwd", shell.work}})["notes"],
       {"from before the latest command"});
}

FOR_EACH_VERSION_OF("pwsh", "pwsh's location stack comes along, and $? lasts to the next command") {
  ShellFixture shell(row);
  shell.run("Push-Location /usr; Push-Location /etc; /bin/false");
  CHECK(shell.run("$?")["output"] == "False\n");
  CHECK(shell.run("$?")["output"] == "True\n");
  has(in_copy(shell.client, "Pop-Location; $PWD.Path; Pop-Location"),
      {{"output", "/usr\n"}, {"cwd", shell.work}});
}

FOR_EACH_ROW("A job outlives the exit of a shell that has no job control", !is_bourne(row), __COUNTER__) {
  ShellFixture shell(row);
  shell.run("mkfifo in out");
  harness::write_file(shell.work / "relay", "exec 3<>in 4>out; exec cat <&3 >&4\n");
  if (row.type == "fish") shell.run("function start; sh relay &; end");
  shell.run(row.type == "fish" ? "start" : "Start-Process sh relay");
  shell.run("exit");
  has(shell.client.run("sh -c 'exec 3<out; echo alive >in; head -n 1 <&3'"), {{"output", "alive\n"}});
}

FOR_EACH_ROW("The directory stack and a function's source file come along, to a copy of a copy too",
             saves_all(row), __COUNTER__) {
  ShellFixture shell(row);
  const auto file = shell.work / "my tools/env.sh";
  const std::string own_file = row.type == "bash" ? "${BASH_SOURCE[0]}" : "${(%):-%x}";
  harness::write_file(file, "echo ran >>~/log\nwhere() { echo \"" + own_file + "\" '" + own_file + "'; }\n");
  shell.run(". \"$PWD/my tools/env.sh\"; pushd /usr; pushd /etc; cd /var");
  in_copy(shell.client, "true");
  has(in_copy(shell.client, "where; { cd -; pwd >&3; popd; pwd >&3; popd; } 3>&1 >/dev/null"),
      {{"output", file.string() + " " + own_file + "\n/etc\n/usr\n"}, {"cwd", shell.work}});
  CHECK(harness::read_file(shell.home / "log") == "ran\n");
}

TEST_CASE("zsh's sticky emulations and modules come along, and no function runs for that") {
  ShellFixture shell("zsh");
  harness::write_file(
      shell.work / "lib",
      "x=$(echo >>log)\ncount() { y=$(touch ran); t='a b c'; set -- $t; echo $#; }\nw() { :; } >ran\n");
  shell.run(
      R"(emulate sh -c '. ./lib'; emulate zsh -o extendedglob -c 'own() { echo $options[extendedglob]; }'
               plain() { echo $options[shwordsplit]; }; zmodload zsh/mathfunc; zmodload -F zsh/stat b:zstat)");
  in_copy(shell.client, "true");
  has(in_copy(shell.client, "ls -1; wc -l <log; count; own; plain; echo $((abs(-2))); whence -w stat zstat"),
      {{"output", "lib\nlog\n1\n3\non\noff\n2\nstat: command\nzstat: builtin\n"}});
}

FOR_EACH_ROW("A note names the traps and limits that stay behind, and only those that were set",
             is_bourne(row) && !row.far, __COUNTER__) {
  ShellFixture shell(row);
  CHECK_THAT(in_copy(shell.client, "trap 'touch ~/ran' EXIT")["notes"].dump(),
             !mentions("traps") && !mentions("limits"));
  says(in_copy(shell.client, "ulimit -S -n 500; trap : USR1")["notes"], {"its", "traps, jobs"});
  says(in_copy(shell.client, "exit")["notes"], {"limits, traps"});
  CHECK_FALSE(exists(shell.home / "ran"));
}

TEST_CASE("What start-up files set, and no command changed, comes from the copy's own start-up") {
  const std::string program = GENERATE("bash", "zsh");
  harness::Fixture t;
  harness::write_file(t.home / ("." + program + "rc"), R"(
    echo >>~/starts; n=$(grep -c '' ~/starts)
    export OWN=$n CHANGED=$n BY_CHANCE=$n PATH=/rc$n:$PATH
    eval "own() { echo $n; }; changed() { echo $n; }"; alias own_alias="echo $n" changed_alias="echo $n"
  )");
  auto& client = t.start({"--shell", program});
  client.run(
      "CHANGED=new BY_CHANCE=2 PATH=/venv:$PATH; changed() { echo new; }; alias changed_alias='echo new'");
  for (const std::string start : {"2", "3"}) {
    const std::string show = "echo $OWN $(own) $(own_alias) $CHANGED $(changed) $(changed_alias) $BY_CHANCE";
    has(in_copy(client, show + "; echo $PATH | cut -d: -f1,2"),
        {{"output", base::replace_all("N N N new new new 2\n/venv:/rcN\n", "N", start)}});
  }
}

TEST_CASE("The variables that a shell was created with come along") {
  ShellFixture shell("bash");
  shell.client.call("create_shell", {{"env", {"A=asked"}}});
  shell.client.call("create_shell", {{"from", "shell-1"}});
  has(shell.client.run("echo $A $GIT_MERGE_AUTOEDIT", {{"shellId", "shell-2"}}), {{"output", "asked no\n"}});
}

}  // namespace shells
