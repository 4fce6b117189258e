#include "tests/e2e/shells/table.hpp"

namespace shells {
namespace {

const AddRow on_dash("dash", bourne_row("dash", "sh", {}), AddRow::also_far);
const AddRow on_busybox("busybox", bourne_row("busybox", "sh", {}));
// On macOS, sh is bash.
const AddRow on_bash_as_sh("bash as sh", bourne_row("$TOOLS/../old/bin/sh", "sh", {}));

}  // namespace

TEST_CASE("In the Bourne shells, text reaches the shell untouched") {
  ShellFixture shell(GENERATE("bash", "zsh", "dash"));
  const std::string body = "\ttab !bang $x `y` \\ '\" \x03\x04\x1b é\r\n\n";
  has(shell.run("cat >file <<'END'\n" + body + "END"), {{"exitCode", 0}, {"output", ""}});
  CHECK(harness::read_file(shell.work / "file") == body);
}

TEST_CASE("In the Bourne shells, the status, redirections and tracing carry over") {
  ShellFixture shell(GENERATE("bash", "zsh", "dash"));
  shell.run("(exit 7)");
  CHECK(shell.run("echo $?")["output"] == "7\n");

  shell.run("exec 3>&1 >log");
  has(shell.run("echo logged"), {{"output", ""}});
  CHECK(shell.run("exec >&3; cat log")["output"] == "logged\n");

  has(shell.run("set -x"), {{"output", ""}});
  const std::string traced = shell.run("true traced", {{"cwd", "/usr"}})["output"];
  CHECK(traced.ends_with(" true traced\n"));
  CHECK(std::ranges::count(traced, '\n') == 1);
}

TEST_CASE("What a job prints between commands joins the previous one's output") {
  ShellFixture shell(GENERATE("bash", "zsh", "dash"));
  shell.run("mkfifo go; (cat go; echo printed >done) &");
  harness::write_file(shell.work / "go", "from the job\n");
  harness::eventually("the job prints", [&] { return exists(shell.work / "done"); });
  says(shell.run("true")["notes"], {"commandId"});
  says(shell.client.read({{"commandId", 1}})["output"], {"from the job"});
}

TEST_CASE("set -e ends the command, and is then switched off") {
  ShellFixture shell(GENERATE("bash", "zsh"));
  shell.run("kept=yes");
  for (const char* failure :
       {"false", "f() { false; echo no; }; f", "(false; echo no)", "x=$(false)", "true | false"}) {
    CAPTURE(failure);
    const Json result = shell.run(std::string("set -e; echo a; ") + failure + "\necho no");
    has(result, {{"status", "completed"}, {"exitCode", 1}});
    CHECK(result["output"] == "a\n");
    CHECK(shell.run("false; echo $kept")["output"] == "yes\n");
  }
  has(shell.run("set -e; false || true; if false; then :; fi; ! true; echo end"), {{"output", "end\n"}});
  has(shell.run("set -e; exit 4"), {{"status", "crashed"}, {"exitCode", 4}});
}

}  // namespace shells
