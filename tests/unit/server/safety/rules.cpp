#include "server/safety/rules.hpp"

#include <string>

#include "server/limits.hpp"
#include "tests/support/catch.hpp"

// These scripts are only read, never run.

namespace server::test {
namespace {

void check_allowed(const Rules& rules, bool allowed, std::initializer_list<const char*> scripts) {
  for (const char* script : scripts) {
    CAPTURE(script);
    CHECK(rules.allows(script) == allowed);
  }
}

void check_denied(const Rules& rules, bool denied, std::initializer_list<const char*> scripts) {
  for (const char* script : scripts) {
    CAPTURE(script);
    CHECK(rules.refusal(script).has_value() == denied);
  }
}

}  // namespace

TEST_CASE("Everyday commands are allowed by their first words") {
  const Rules rules({"ls", "git status", "git commit", "npm run test*", "scripts/*", "~/bin/a", "grep"}, {});
  check_allowed(rules, true,
                {"ls", " ls -l *.c ~/a;\n\n", "git 'status' -s && ls || ls | grep -v a", "ls &&\n  ls &",
                 "npm run test:unit -- -t=a", "npm run test", "git commit -m \"Don't (ever); stop!\"",
                 "git commit -m 'café\n\n— $5 `a`'", "grep -E 'a\\.b|c$' 2>&1 >/dev/null",
                 "# List it\nls # again", "scripts/build", "~/bin/a"});
  check_allowed(rules, false,
                {"git", "git stash", "git statuses", "git -c a=b status", "./ls", "/bin/ls", "LS", "'ls'",
                 "lsof", "npm run pretest", "npm run test*", "scripts/../../bin/sh", "ls; rm a", "ls\nrm a",
                 "ls | sh", "ls case a in; rm a"});
}

TEST_CASE("Nothing uncertain is allowed") {
  const Rules rules({"ls", "git status"}, {});
  check_allowed(rules, false, {"ls $(ls)", "ls `ls`",  "ls \"$a\"", "ls <(ls)",         "ls >a",     "ls >>a",
                               "ls <a",    "ls >&a",   "ls 2>&1a",  "ls >/dev/nullify", "ls <<E\nE", "A=1 ls",
                               "A=1; ls",  "(ls)",     "{ ls; }",   "ls() { ls; }",     "! ls",      "ls 'a",
                               "ls &&",    "ls ;; ls", "ls\rrm a",  "ls \x1b",          "ls \xff"});
  // One of the shells reads each of these otherwise than bash does.
  check_allowed(rules, false,
                {"ls &>/dev/null rm a", "ls *(e:'rm a':)", "ls =(rm a)", "ls 'a\\' '; rm a; ls \\''", "ls&ls",
                 "ls \\; rm a", "ls \\\nrm a", "ls 'a’; rm a; ls ‘'", "ls --% 'a | rm a'", "git 'st'atus",
                 "ls -a:#'\nrm a\n#'", "ls @'\n' '\n'@; rm a; ls ''", "#requires -Modules a\nls", "ls ^a"});
}

TEST_CASE("A rule does not allow what its program goes on to run or assign") {
  const Rules rules({"*", "ssh box", "sh build.sh", "xargs rm", ". venv/bin/activate"}, {});
  check_allowed(rules, true,
                {"make", "find . -name a", "printf '%s\\n' a", "test -f a", "ssh box", "sh build.sh",
                 "uv run a", ". venv/bin/activate"});
  check_allowed(rules, false,
                {"env ls", "sudo ls", "/usr/bin/nice ls", "sh -c ls", "find . -exec ls ';'", "eval ls",
                 ". ./a", "time ls", "ssh box ls", "ls | ssh box", "ls |\n\nxargs rm", "export PATH=.",
                 "alias ls=rm", "printf -v PATH .", "printf %d PATH=1", "test -v 'a[$(rm a)]'",
                 "let 'a[$(rm a)]'", "set PATH .", "return rm a"});
}

TEST_CASE("Deny wins, even over what may only expand to a denied command") {
  const Rules rules({"git"}, {"git push"});
  check_allowed(rules, true, {"git pull", "git add *.c"});
  check_allowed(rules, false, {"git push", "git -C a push", "git pu*", "git -C a p?sh"});
}

TEST_CASE("A denied command is found however it is written") {
  const Rules rules({}, {"/bin/touch", "git push", "npm run deploy*", "sudo"});
  check_denied(rules, true,
               {"touch a",
                "ls && ./touch",
                "t\"ou\"'ch'",
                "\\touch",
                "$'\\x74ou\\143h'",
                "echo \"$(touch a)\"",
                "A=1 touch",
                "{fd}>a touch",
                "env -u A B=1 nice -n 1 /usr/bin/touch",
                "env -S'touch a'",
                "sh -ec 'ls; touch a'",
                "ls | xargs -rn 1 touch",
                "find . -exec touch {} +",
                "echo touch a | sh",
                "bash <<E\ntouch a\nE",
                "su --command=touch",
                "pwsh -c touch a",
                "ssh box touch a",
                "f() { touch a; }",
                "ls (touch a)",
                "TOUCH a",
                "git -C a --no-pager push -f",
                "npm --prefix a run deploy:prod",
                "uv run git push",
                "sudo ls",
                "ls case a in; touch"});
  check_denied(
      rules, false,
      {"echo touch", "touchy", "touch() { ls; }", "command -v touch", "git pull push", "git",
       "git log 'git push'", "npm run predeploy", "cat <<E\ntouch a\nE", "ls # touch", "\"to\\uch\""});
  CHECK_THAT(rules.refusal("ls; npm run deploy").value(), mentions("\"npm run deploy*\""));
}

TEST_CASE("A script that is too complex to check is refused, if there are deny rules") {
  std::string script;
  for (int level = 0; level <= limits::command_nesting; ++level) script += "$(";
  CHECK(Rules({}, {"touch"}).refusal(script));
  CHECK_FALSE(Rules({"ls"}, {}).refusal(script));
}

TEST_CASE("A star matches within a word") {
  const Rules rules({"a x*y*z", "b *", "c **d"}, {});
  check_allowed(rules, true, {"a xyz", "a x1y2z3z", "b 1", "c d", "c 1d"});
  check_allowed(rules, false, {"a xz", "a 1xyz", "a xyz1", "a x y z", "b", "c d1"});
}

}  // namespace server::test
