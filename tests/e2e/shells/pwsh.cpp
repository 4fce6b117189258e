#include "tests/e2e/shells/table.hpp"

namespace shells {
namespace {

// PowerShell is slow to start, so each wedge is several.
// NOLINTBEGIN(bugprone-suspicious-missing-comma): and too long for one line
const AddRow on_pwsh(
    "pwsh",
    {
        .program = "$TOOLS/pwsh",
        .type = "pwsh",
        .define = R"($kept = 'yes'; function greet($name) { "hello $name" })",
        .ask = "$answer = Read-Host",
        .print_environment = "echo $env:FROM_CALLER",
        .spin = "while ($true) {}",
        .start_job = "sh -c 'sleep 600 & echo $! >job'",
        .syntax_errors = {"echo \"open", "if ($true) {", "echo a |", "1 +* 2", "@'\ntext"},
        .wedges =
            {"function prompt { Write-Host noise; [Console]::Write('noise'); sh -c 'echo noise >&2; exit 9'; "
             "throw }",
             "function PSConsoleHostReadLine { 'exit' }; Set-Alias PSConsoleHostReadLine Get-Date -Force; "
             "Get-ChildItem function: | Where-Object Name -ne greet | Remove-Item -Force; "
             "Remove-Variable * -Exclude kept -Force -ErrorAction Ignore; Get-Module | Remove-Module",
             "Set-StrictMode -Version Latest; $ErrorActionPreference = 'Stop'; "
             "$PSDefaultParameterValues['*:Verbose'] = $false; $OFS = 'e'; $env:PATH = ''; "
             "function Set-Location {}; function New-Item {}; function Send-Mark {}; Import-Module "
             "PSReadLine",
             "[Console]::TreatControlCAsInput = $true; Set-Location env:; "
             "$ExecutionContext.SessionState.LanguageMode = 'ConstrainedLanguage'",
             "mkdir gone; cd gone; rmdir ../gone; Remove-Item -Recurse (Join-Path $env:TMPDIR *); "
             "stty raw -echo olcuc tostop intr undef rows 3 cols 5; "
             "python3 -c 'import os; os.set_blocking(1, False)'; Write-Host \"`e[?1049h`e(0`e]0;open\"; "
             "break"},
        .stubborn = {"echo begun; Start-Sleep 600; exit", "try { echo begun; sleep 600 } catch {}; exit",
                     "trap { continue }; echo begun; while ($true) { sleep 1 }",
                     "echo begun; Read-Host; exit", "echo begun; [Console]::ReadLine(); exit",
                     "echo begun; kill -STOP $PID; sleep 600", "$x = sh -c 'echo begun >&2; sleep 600'; exit",
                     "stty raw; echo begun; sleep 600"},
    });
// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace

FOR_EACH_VERSION_OF("pwsh", "PowerShell's failures have their own exit codes") {
  ShellFixture shell(row.program);
  harness::write_file(shell.work / "fail.ps1", "exit 6");
  for (const auto& [command, code] :
       std::vector<std::pair<std::string, int>>{{"sh -c 'exit 7'", 7},
                                                {"sh -c 'exit 7'", 7},
                                                {"Get-Item absent", 1},
                                                {"Get-Item .", 0},
                                                {"throw 'up'", 1},
                                                {"./fail.ps1", 6},
                                                {"./fail.ps1", 6},
                                                {"Get-Item absent; sh -c 'exit 7'", 7},
                                                {"sh -c 'exit 7'; Get-Item absent", 1},
                                                {"sh -c 'exit 7'; throw 'up'; echo late", 1},
                                                {"sh -c 'exit 7'; echo fine", 0}}) {
    CAPTURE(command);
    CHECK(shell.run(command)["exitCode"] == code);
  }
  CHECK(shell.run("$LASTEXITCODE")["output"] == "7\n");
}

FOR_EACH_VERSION_OF("pwsh", "PowerShell's output is complete, and all the command's own") {
  ShellFixture shell(row.program);
  CHECK(shell.run("$Error.Count")["output"] == "0\n");
  CHECK(shell.run("[pscustomobject]@{ a = 1 }")["output"] == "\na\n-\n1\n\n");
  CHECK(shell.run("using namespace System.Text\n[StringBuilder].Name")["output"] == "StringBuilder\n");
  shell.run("Set-PSDebug -Trace 1");
  CHECK(shell.run("'traced'")["output"] == "DEBUG:    1+  >>>> 'traced'\ntraced\n");
}

FOR_EACH_VERSION_OF("pwsh", "A typed Ctrl+C spares PowerShell's earlier jobs") {
  ShellFixture shell(row.program);
  const int job = std::stoi(shell.run("(Start-Process sleep 600 -PassThru).Id")["output"].get<std::string>());
  shell.run("sh -c 'echo begun; exec sleep 600'", {{"background", true}, {"waitFor", "begun"}});
  has(shell.client.call("send_input_to_shell", {{"shellId", "shell-1"}, {"keys", {"Ctrl+C"}}}),
      {{"status", "completed"}, {"shellStatus", "idle"}});
  CHECK(harness::alive(job));
}

FOR_EACH_VERSION_OF("pwsh", "PowerShell reads the terminal afresh for each command") {
  ShellFixture shell(row.program);
  for (const char* command : {"Read-Host", "[Console]::ReadLine()", "[Console]::ReadLine()"}) {
    has(shell.run(command), {{"status", "waiting-for-input"}});
    has(shell.client.send("typed\nunread"), {{"status", "completed"}, {"output", "typed\ntyped\n"}});
  }
  shell.run("bash --norc -ic 'kill -KILL $$'");
  has(shell.run("/bin/cat"), {{"status", "waiting-for-input"}});
}

FOR_EACH_VERSION_OF("pwsh",
                    "PowerShell survives a stop that finds a pipeline ending, and can be stopped again") {
  ShellFixture shell(row.program);
  shell.run(row.define);
  // The moment at which a pipeline ends is too short to hit, so this script holds a pipeline in that state.
  // The field that it sets doesn't exist before PowerShell 7.6.
  shell.interrupt_when_begun(R"(& {
    [CmdletBinding()] param()
    $ErrorActionPreference = 'Stop'
    $hidden, $runtime = [Reflection.BindingFlags] 'Instance, NonPublic', $PSCmdlet.CommandRuntime
    $pipeline = $runtime.GetType().GetProperty('PipelineProcessor', $hidden).GetValue($runtime)
    $pipeline.GetType().GetField('_pipelineStopTokenSource', $hidden)?.GetValue($pipeline)?.Dispose()
    'begun'
    while ($true) {}
  })");
  shell.interrupt_when_begun("echo begun; " + row.spin);
  has(shell.run("greet $kept"), {{"output", "hello yes\n"}, {"shellId", "shell-1"}});
}

FOR_EACH_VERSION_OF("pwsh",
                    "PowerShell loads its profile, and its prompt function keeps running until it hangs") {
  harness::Fixture t;
  harness::write_file(t.home / ".profile", "export LOGIN=yes");
  harness::write_file(t.home / ".config/powershell/Microsoft.PowerShell_profile.ps1", R"(
    'welcome'
    Set-PSReadLineOption -EditMode Vi
    $answer = Read-Host 'Upgrade?'
    function prompt { Write-Host noise; $global:noted = "$PWD"; if ($hang) { Start-Sleep 600 }; 'theme> ' })");

  auto& client = t.start({"--shell", row.program});
  has(client.run("$env:LOGIN; cd /usr; sh -c 'exit 3'"), {{"output", "yes\n"}, {"exitCode", 3}});
  CHECK_FALSE(has(client.run("$noted; $hang = $true"), {{"output", "/usr\n"}}).contains("notes"));
  has(client.run("'late'", {{"timeoutSeconds", 5}}), {{"status", "completed"}, {"output", "late\n"}});
  has(client.run("'next'"), {{"shellId", "shell-1"}, {"output", "next\n"}});
  CHECK_FALSE(exists(t.home / ".local/share/powershell/PSReadLine"));
}

}  // namespace shells
