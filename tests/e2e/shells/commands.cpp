#include <linux/landlock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/e2e/shells/table.hpp"

namespace shells {

FOR_EACH_SHELL("A command's state lasts, and its output is exact") {
  ShellFixture shell(row);
  has(shell.run(row.define),
      {{"shellType", row.type}, {"status", "completed"}, {"exitCode", 0}, {"output", ""}});
  CHECK(shell.run("greet $kept")["output"] == "hello yes\n");
  CHECK(shell.run("/usr/bin/printf 'a\\tb!c  '")["output"] == "a\tb!c  ");
  CHECK(shell.run("# it's only a comment")["exitCode"] == 0);
  CHECK_FALSE(shell.run("echo last").contains("notes"));
}

FOR_EACH_SHELL("Exit codes are the command's own") {
  ShellFixture shell(row);
  has(shell.run("sh -c 'exit 42'"), {{"status", "completed"}, {"exitCode", 42}});
  has(shell.run("echo fine"), {{"exitCode", 0}});
  has(shell.run("sh -c 'kill -TERM $$'"), {{"exitCode", 143}});
  CHECK(shell.run("no-such-program-anywhere").at("exitCode") > 0);
  has(shell.run("exit 9"), {{"status", "crashed"}, {"shellStatus", "crashed"}, {"exitCode", 9}});
}

FOR_EACH_SHELL("A command may be far longer than a terminal's line") {
  ShellFixture shell(row);
  const std::string word(100'000, 'w');
  CHECK(shell.run("echo " + word, {{"maxOutputChars", 200'000}})["output"] == word + "\n");
}

FOR_EACH_SHELL("A syntax error comes back at once") {
  ShellFixture shell(row);
  for (const std::string& command : row.syntax_errors) {
    CAPTURE(command);
    CHECK(has(shell.run(command), {{"status", "completed"}}).at("exitCode") > 0);
    CHECK(shell.run("echo 'next'")["output"] == "next\n");
  }
}

FOR_EACH_SHELL("Directories are tracked, whatever their names") {
  ShellFixture shell(row);
  has(shell.run("cd /usr"), {{"cwdBefore", shell.work}, {"cwd", "/usr"}});
  // To PowerShell a backslash is a slash.
  const char* backslash = row.type == "pwsh" ? "none" : "back\\slash\\";
  for (const char* name : {"it's \"$(touch ran)\" `x` [a]* ; é ‘q’", backslash, "bell\aand\nnewline", "-n"}) {
    const auto folder = shell.work / name;
    create_directory(folder);
    has(shell.run("echo here", {{"cwd", folder}}), {{"cwd", folder}, {"output", "here\n"}});
    CHECK(shell.run("/bin/pwd -P")["output"].get<std::string>().starts_with(shell.work.string() + "/" +
                                                                            name[0]));
  }
  shell.run("cd ..");
  if (row.far) has(shell.run("cd bell*"), {{"cwd", shell.work / "bell\aand\nnewline"}});
  has(shell.run("echo home", {{"cwd", "~"}}), {{"cwd", shell.home}});

  create_directory_symlink("/usr", shell.work / "link");
  has(shell.run("echo linked", {{"cwd", "../work/link"}}), {{"cwd", shell.work / "link"}});
  CHECK_FALSE(exists(shell.work / "ran"));
}

FOR_EACH_SHELL("A new shell takes the caller's environment as text") {
  ShellFixture shell(row);
  const std::string value = "it's \"$(x)\" ‘q’ é";
  shell.client.call("create_shell", {{"env", {"FROM_CALLER=" + value}}, {"cols", 90}, {"rows", 30}});
  CHECK(shell.run(row.print_environment, {{"shellId", "shell-1"}})["output"] == value + "\n");
  CHECK(shell.run("stty size", {{"shellId", "shell-1"}})["output"] == "30 90\n");
}

FOR_EACH_SHELL("Programs get the terminal, and nothing of ours") {
  ShellFixture shell(row);
  CHECK(shell.run("sh -c 'test -t 0 && test -t 1 && test -t 2'")["exitCode"] == 0);
  CHECK(shell.run("/bin/ls -1 /proc/self/fd")["output"] == "0\n1\n2\n3\n");
  CHECK_THAT(shell.run("/usr/bin/env")["output"], !mentions("__sr"));
}

FOR_EACH_LOCAL_SHELL("Commands still run when no file can be written") {
  harness::Fixture fixture;
  harness::write_file(fixture.root / "file", "");
  auto launch = fixture.server({"--no-rc", "--shell", row.program});
  launch.environment["TMPDIR"] = fixture.root / "file";
  auto& client = fixture.connect(launch);
  client.run(row.define);
  has(client.run("greet \"it's\"\nsh -c 'exit 3'"), {{"output", "hello it's\n"}, {"exitCode", 3}});
}

FOR_EACH_LOCAL_SHELL("A shell works in the sandbox, where its home is read-only") {
  if (::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION) < 0) {
    return skip("the kernel does not have Landlock");
  }
  harness::Fixture fixture;
  auto& client = fixture.start({"--sandbox", "--shell", row.program});
  has(client.run("/bin/touch made; echo quiet"), {{"output", "quiet\n"}, {"exitCode", 0}});
  CHECK(exists(fixture.work / "made"));
}

FOR_EACH_LOCAL_SHELL("A shell keeps no files of its own in TMPDIR") {
  ShellFixture shell(row);
  const std::string listing = shell.run("/bin/ls -1 " + shell.tmp.string())["output"];
  CHECK_THAT(listing, Catch::Matchers::Matches("shell-registry-[0-9]+\n"));
}

FOR_EACH_SHELL("No command breaks the next one") {
  for (const std::string& wedge : row.wedges) {
    CAPTURE(wedge);
    ShellFixture shell(row);
    shell.run(row.define);
    has(shell.run(wedge), {{"status", "completed"}});
    has(shell.run("greet \"$kept\"; /bin/sh -c 'exit 5' 2>/dev/null"),
        {{"output", "hello yes\n"}, {"exitCode", 5}});
    shell.interrupt_when_begun("echo begun; " + row.spin);
    has(shell.run("greet again", {{"cwd", "/usr"}}), {{"output", "hello again\n"}, {"cwd", "/usr"}});
  }
}

}  // namespace shells
