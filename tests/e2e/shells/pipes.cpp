// Commands without a terminal.

#include "tests/e2e/shells/table.hpp"

namespace shells {
namespace {

Json piped(Json arguments = Json::object()) {
  arguments["tty"] = false;
  return arguments;
}

}  // namespace

FOR_EACH_SHELL("Without a terminal, stdin is empty and bytes stay bytes") {
  ShellFixture shell(row);
  harness::write_file(
      shell.work / "probe",
      R"([ -t 0 ] || [ -t 1 ] || [ -t 2 ] || echo none; cat; echo e >&2; printf 'a\rb\033[31mc\n'; exit 3)");
  has(shell.run(row.define + "; echo own; sh probe", piped()),
      {{"output", "own\nnone\ne\na\rbc\n"}, {"exitCode", 3}});
  has(shell.run("greet $kept; sh -c 'test -t 0 && test -t 1 && test -t 2'"),
      {{"output", "hello yes\n"}, {"exitCode", 0}});
  if (!row.far) has(shell.run("/bin/cat"), {{"status", "waiting-for-input"}});
}

FOR_EACH_SHELL("Without a terminal, a command can be watched, stopped and paged") {
  ShellFixture shell(row);
  has(shell.run("/usr/bin/seq 200000", piped()), {{"totalLines", 200000}, {"exitCode", 0}});
  has(shell.client.read({{"fromLine", -1}}), {{"output", "200000\n"}});
  for (const std::string& endless : {std::string("/bin/sleep 600"), row.spin}) {
    has(shell.run("echo begun; " + endless + "; touch late", piped({{"waitFor", "begun"}})),
        {{"matched", true}});
    has(shell.client.call("interrupt_shell", {{"shellId", "shell-1"}}),
        {{"status", "interrupted"}, {"shellStatus", "idle"}});
  }
  has(shell.run("/bin/ls"), {{"output", ""}});
}

TEST_CASE("A job that holds the pipe holds up no call, and what it writes is kept") {
  ShellFixture shell(GENERATE("bash", "zsh", "dash"));
  has(shell.run("mkfifo go; ( (cat go; touch done) & ); echo started", piped()),
      {{"output", "started\n"}, {"exitCode", 0}});
  has(shell.run("echo later >go; until [ -e done ]; do sleep 0.01; done; echo own"), {{"output", "own\n"}});
  has(shell.client.read({{"commandId", 1}}), {{"output", "later\n"}});
}

TEST_CASE("Job control is off for a command without a terminal, and on again afterwards") {
  ShellFixture shell(GENERATE("bash", "zsh", "dash"));
  const std::string own_group = "sh -c 'test $$ = $(ps -o pgid= -p $$)'";
  has(shell.run(own_group, piped()), {{"exitCode", 1}});
  has(shell.run(own_group), {{"exitCode", 0}});
}

TEST_CASE("Without a terminal, bash keeps set -e, traps and descriptors as they are on one") {
  ShellFixture shell("bash");
  has(shell.run("exec 10>log 11>&10 12>&10; trap 'echo tidied' EXIT; set -e; false; echo late", piped()),
      {{"output", "tidied\n"}, {"exitCode", 1}});
  has(shell.run("set -eu; echo $absent", piped()), {{"status", "completed"}, {"exitCode", 1}});
  has(shell.run("echo kept >&12; cat log; [ -t 1 ] && [ -t 2 ]"), {{"output", "kept\n"}, {"exitCode", 0}});
  has(shell.run("rm -rf \"${TMPDIR:?}\"/*; ulimit -n 64"), {{"exitCode", 0}});
  has(shell.run("echo again", piped()), {{"output", "again\n"}});
}

}  // namespace shells
