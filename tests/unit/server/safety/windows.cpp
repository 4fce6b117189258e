#include <array>
#include <random>
#include <string>

#include "server/limits.hpp"
#include "server/safety/destructive.hpp"
#include "server/safety/rules.hpp"
#include "tests/support/catch.hpp"

// These scripts are only read, never run.

namespace server::test {
namespace {

constexpr auto windows = base::System::windows;
using WindowsScripts = std::initializer_list<const char*>;

void check_windows_denies(const std::string& rule, bool denied, WindowsScripts scripts) {
  const Rules rules({}, {rule}, windows);
  for (const char* script : scripts) {
    CAPTURE(rule, script);
    CHECK(rules.refusal(script).has_value() == denied);
  }
}

void check_windows_allows(const Rules& rules, bool allowed, WindowsScripts scripts) {
  for (const char* script : scripts) {
    CAPTURE(script);
    CHECK(rules.allows(script) == allowed);
  }
}

void check_windows_hazard(bool destructive, WindowsScripts scripts) {
  for (const char* script : scripts) {
    CAPTURE(script);
    CHECK(find_hazard(script, windows).has_value() == destructive);
  }
}

}  // namespace

TEST_CASE("On Windows a deny rule holds for every spelling of its program") {
  check_windows_denies("git push", true,
                       {"git push",
                        "GIT.EXE push",
                        R"(C:\Git\cmd\git.exe push)",
                        R"(.\git.cmd push)",
                        "git.exe. push",
                        R"(& "C:\Program Files\Git\cmd\git.exe" push)",
                        R"("C:\Program Files\Git\git" push)",
                        "C:git push",
                        "g`it pus`h",
                        "g^it pu^sh",
                        "git `\r\n push",
                        "git ^\r\n push",
                        "@git push",
                        R"(git ^"push^")",
                        "git,push",
                        "g\"\"it push",
                        "git “push”",
                        "git\u00a0push",
                        "git \"push\"origin",
                        "git --% push",
                        "git `u{70}ush",
                        ". 'git' push",
                        ">log 2>&1 git push",
                        "git <# a #> push"});
  check_windows_denies("Git.exe push", true, {"git push"});
  check_windows_denies(
      "git push", false,
      {"git pull", "Write-Output 'git push'", "echo git push", "$a = 'git push'", "gitk.exe push",
       "git commit -m \"git push\"", "powershell -c echo git push", "if exist a echo git push"});
}

TEST_CASE("On Windows a deny rule finds a command wherever PowerShell or cmd would run it") {
  check_windows_denies("git push", true,
                       {R"(cd "C:\work\"; git push)",
                        R"(cd C:\work\& git push)",
                        "echo it's & git push",
                        "echo # & git push",
                        "echo a\rgit push",
                        "$out = git push",
                        "$out=git push",
                        "[string]$out += git push",
                        "if ($a) {git push}",
                        "if ($a) { b } git push",
                        "try {} finally {git push}",
                        "1..2 | %{git push}",
                        "foreach ($a in git push) {}",
                        "@{a=git push}",
                        "\"$(git push)\"",
                        "@\"\n$(git push)\n\"@",
                        "@'\nit's\n'@; git push",
                        "return git push",
                        "$g = 'git'; & $g push",
                        "set G=git\n%g% push",
                        "if exist a git push",
                        "if /i not \"%a%\"==\"\" git push",
                        "if 1 equ 1 (echo) else git push",
                        "for %a in (1) do @git push",
                        "for /f %a in ('git push') do echo",
                        "call git push"});
  check_windows_denies(
      "git push", true,
      {"cmd /c git push", "CMD.EXE /D/Cgit push", "cmd /s /c \"echo & g^it push\"", "%ComSpec% /c git push",
       "powershell -ExecutionPolicy Bypass git push", "pwsh.exe -nop -Com \"g`it push\"",
       "powershell -enc ZwBpAHQAIABwAHUAcwBoAA==", "iex 'g`it push'", "'git push' | iex",
       "echo git push | cmd", "Start-Process git push", "start \"\" /b git push",
       "Start-Process -Wait -ArgumentList 'push','origin' -FilePath git.exe", "wsl -d Debian git push",
       "bash.exe -c 'git push'", "forfiles /c \"cmd /c git push\""});
}

TEST_CASE("On Windows a deny rule holds for aliases, switches and paths in any case") {
  for (const char* rule : {"rm -rf", "Remove-Item -Recurse -Force", "rd /s /q"}) {
    check_windows_denies(
        rule, true,
        {"Remove-Item a -Force -Recurse", "ri -r -fo a", "RMDIR /Q /S a", "rd/s/q a", "del /f /s a",
         "rm -fr a", R"(Microsoft.PowerShell.Management\Remove-Item –Rec -Force:$true a)",
         "Remove-Item (Join-Path a b) -Recurse -Force"});
    check_windows_denies(rule, false, {"Remove-Item a", "del a", "rd /s a", "dir /s /q"});
  }
  check_windows_denies(R"(del C:\Data\*)", true, {R"(ERASE c:\data\a.txt)", "Remove-Item -Path C:/DATA/a"});
  check_windows_denies(R"(del C:\Data\*)", false, {R"(del C:\Other\a.txt)"});
  check_windows_denies("taskkill /f", true, {"TASKKILL /IM a.exe /F", "taskkill -f -im a.exe"});
  check_windows_denies("Stop-Process -Force", true, {"spps -Name a -fo", "kill 1 -FORCE"});
  check_windows_denies("Stop-Process -Force", false, {"Stop-Process -Name coffer"});
}

TEST_CASE("On Windows a command is allowed only if PowerShell, cmd and sh all keep to the rules") {
  const Rules rules(
      {"dir", "git status", "git commit", "npm test", R"(.\scripts\*)", "rd /s /q build", "cmd", "del"}, {},
      windows);
  check_windows_allows(
      rules, true,
      {"dir", R"(dir C:\temp)", R"(dir "C:\Program Files")", "git status -s && dir", "npm test 2>&1",
       "git commit -m \"Mend (a)\"", R"(.\scripts\build.ps1)", "rd /s /q build", "del a.txt"});
  check_windows_allows(rules, false,
                       {"dir 'a & calc'",
                        "npm test \"a&calc\"",
                        "npm test 'a|calc'",
                        "dir %a%",
                        "dir !a!",
                        "dir a^b",
                        "dir 'a\ncalc'",
                        R"(dir "a\" & calc ")",
                        "dir >/dev/null",
                        "dir >a",
                        "dir (calc)",
                        "dir; calc",
                        R"(.\scripts\..\..\calc.exe)",
                        "rd /s /q build; dir",
                        "rd /s /q build src",
                        "cmd /c calc",
                        "del /s a",
                        "del *.txt",
                        "del -Recurse a",
                        "dir | del"});
  check_windows_allows(Rules({"git"}, {"git push"}, windows), false, {"git push", "git PUSH"});
}

TEST_CASE("Windows' destructive commands are recognised") {
  check_windows_hazard(true, {"Remove-Item -Recurse -Force a",
                              "rm -r a",
                              "RD /S /Q a",
                              "rmdir/s a",
                              "del /s a.txt",
                              R"(erase C:\temp\*.*)",
                              "r^d /s a",
                              "R`emove-Item -Rec a",
                              "gci -r | Remove-Item",
                              "gci | % { del $_.FullName }",
                              "format D: /q",
                              "FORMAT.COM d:",
                              "Format-Volume -DriveLetter D",
                              "Clear-Disk 1",
                              "diskpart",
                              "Stop-Computer",
                              "shutdown.exe /s",
                              "clc a.txt",
                              R"(reg delete HKCU\Software\A /f)",
                              "robocopy a b /MIR",
                              "vssadmin Delete Shadows /all",
                              "icacls a /reset /T",
                              "git.exe reset --hard",
                              "cmd /c rd /s a",
                              "npm.cmd unpublish"});
  check_windows_hazard(
      false, {"dir /s", "del a.txt", "rd empty", "Remove-Item a", "Remove-Item -Recurse a -WhatIf",
              "Get-Process | Format-Table", "dotnet format", "npm run format", "robocopy a b /e",
              R"(reg query HKCU\A)", "Stop-Computer -WhatIf", "echo rd /s /q a", "git branch -d a"});
  CHECK(find_hazard("echo a & RD /S /Q old", windows)->command == "RD /S /Q old");
}

TEST_CASE("Other systems don't read commands as Windows does") {
  CHECK_FALSE(find_hazard("format a; rd /s /q b", base::System::gnu_linux));
  CHECK_FALSE(Rules({}, {"git push"}, base::System::gnu_linux).refusal("echo 'a & git push'"));
}

TEST_CASE("Windows' readers refuse what is too deep or too long") {
  const Rules rules({}, {"git push"}, windows);
  CHECK(rules.refusal(std::string(limits::command_nesting + 2, '{')));
  std::string calls;
  for (int count = 0; count < 1000; ++count) calls += "call ";
  CHECK(rules.refusal(calls));
}

TEST_CASE("On Windows no jumble of syntax hides a denied command on the line before it") {
  constexpr std::array pieces{
      "'",  "\"",   "`",   "^",    "@",   "$",    "(",    ")",    "{",      "}",      "<#",       "#",  "%",
      "!",  "&",    "|",   ";",    ",",   "=",    "<",    ">",    "2",      "/",      "\\",       ".",  " ",
      "\n", "--% ", "`u{", "\xe2", "if ", "for ", " in ", "set ", "cmd /c", "start ", "pwsh -e ", "rd", "a"};
  const Rules rules({"*"}, {"git push"}, windows);
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string script = "g^it push\n";
    for (auto count = random() % 12; count > 0; --count) script += pieces.at(random() % pieces.size());
    CAPTURE(script);
    REQUIRE(rules.refusal(script));
    REQUIRE_FALSE(rules.allows(script));
  }
}

}  // namespace server::test
