# Drives PowerShell through PSConsoleHostReadLine, the function that its console calls for each line. So a
# command runs at top level, and has been formatted and printed by the time of the next call.
#
# Descriptor 3 brings the nonce, and then lines of `STEP file PATH`, `STEP text COMMAND`, `STEP settle` after an
# interrupt, `STEP state PATH STATUS` for where to save the state at `exit` and how the last command ended,
# `STEP pipe PATH TERMINAL` before a step that has no terminal, or `STEP end` for the end mark again. The script is a
# module, out of reach of commands' variables, functions and strict mode, and DebuggerHidden keeps it out of their traces.

using namespace System.Diagnostics
using namespace System.Management.Automation

$ErrorActionPreference, $ConfirmPreference, $VerbosePreference = 'Stop', 'None', 'SilentlyContinue'
$WhatIfPreference, $PSDefaultParameterValues = $false, @{}
$env:__sr_script = $null

# Opened again, since children would inherit descriptor 3.
$Control = [IO.StreamReader]::new('/proc/self/fd/3')
[Microsoft.Win32.SafeHandles.SafeFileHandle]::new(3, $true).Dispose()
$Nonce = $Control.ReadLine()
$Terminal = [Console]::OpenStandardOutput()
$Phase = 'resting'
# The prompt that is not worth calling: the built-in one, or later one that hung.
$IdlePrompt = if (-not $function:prompt.File) { $function:prompt }

# Nothing public turns off the prompt, nor the cursor query and line break that go before it.
$hidden = [Reflection.BindingFlags] 'Instance, NonPublic'
$console = $Host.UI.GetType().GetField('_externalUI', $hidden).GetValue($Host.UI)
$console.GetType().GetProperty('NoPrompt', $hidden).SetValue($console, $true)
$console.GetType().GetProperty('ThrowOnReadAndPrompt', $hidden).SetValue($console, $false)

# In 7.6, the thread that handles Ctrl-C throws if a pipeline ends at that instant, which would end the process.
# Earlier versions have neither the fault nor this call.
try {
    [Runtime.ExceptionServices.ExceptionHandling]::SetUnhandledExceptionHandler(
        [type].GetMethod('IsInstanceOfType').CreateDelegate([Func[Exception, bool]], [ObjectDisposedException]))
} catch { $global:Error.RemoveAt(0) }
$ConsoleHost = $console.GetType().GetField('_parent', $hidden).GetValue($console)
$BreakThread = $ConsoleHost.GetType().GetField('_breakHandlerThread', $hidden)

# The pipes by which debuggers attach. .NET leaves them behind when a signal ends it.
foreach ($pattern in "clr-debug-pipe-$PID-*", "dotnet-diagnostic-$PID-*", "CoreFxPipe_PSHost.*.$PID.*") {
    try { foreach ($path in [IO.Directory]::GetFiles([IO.Path]::GetTempPath(), $pattern)) { [IO.File]::Delete($path) } }
    catch { $global:Error.RemoveAt(0) }
}

# The C library, without the second that Add-Type takes to compile.
$builder = [Reflection.Emit.AssemblyBuilder]::DefineDynamicAssembly([Reflection.AssemblyName] 'Libc', 'Run').
    DefineDynamicModule('Libc').DefineType('Libc', 'Public')
$calls = @{ dup2 = [int], [int]; tcgetpgrp = , [int]; tcsetpgrp = [int], [int]; signal = [int], [IntPtr] }
foreach ($name in $calls.Keys) {
    $builder.DefinePInvokeMethod($name, 'libc', 'Public, Static', 'Standard', $calls[$name][-1], [type[]] $calls[$name],
        'Cdecl', 'Ansi').SetImplementationFlags('PreserveSig')
}
$Libc = $builder.CreateType()

function Send-Mark {
    [DebuggerHidden()] param([string] $Text)
    $bytes = [Text.Encoding]::UTF8.GetBytes("`e]$Nonce;$Text`a")
    $Terminal.Write($bytes, 0, $bytes.Length)
}

function Send-EndMark {
    [DebuggerHidden()] param()
    # PowerShell's location is its own affair, and the server asks the kernel.
    $directory = $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath
    try { [Environment]::CurrentDirectory = $directory } catch { $global:Error.RemoveAt(0) }
    $flags = if ($function:prompt -and $function:prompt -ne $IdlePrompt) { 'h' }
    Send-Mark "E;$Step;$Status;;$flags;$($directory -replace '(?s).*\p{Cc}.*')"
}

function Reset-Terminal {
    [DebuggerHidden()] param()
    # PowerShell has no job control, so it would not take the terminal back from a shell that was killed.
    if ($Libc::tcgetpgrp(0) -ne $PID) {
        $sigttou, $ignore = 22, 1
        $handler = $Libc::signal($sigttou, $ignore)
        $null = $Libc::tcsetpgrp(0, $PID), $Libc::signal($sigttou, $handler)
    }
    # .NET remembers terminal modes that the server has since reset, and input that it read ahead.
    [Console]::TreatControlCAsInput = $true
    [Console]::TreatControlCAsInput = $false
    while ([Console]::KeyAvailable) { $null = [Console]::ReadKey($true) }
}

# .NET hands a signal from thread to thread, so a late one could stop the next command. None is on its way once
# every other thread sleeps, the compiler's apart. One look could miss a handover.
function Wait-Interrupt {
    [DebuggerHidden()] param()
    $clock, $quiet = [Stopwatch]::StartNew(), 0
    while ($quiet -lt 2 -and $clock.Elapsed.TotalSeconds -lt 1) {
        $awake = 0
        foreach ($thread in [IO.Directory]::GetDirectories('/proc/self/task')) {
            try { $awake += [IO.File]::ReadAllText("$thread/stat") -cmatch '\((?!.*Tiered).*\) [RD] ' }
            catch { $global:Error.RemoveAt(0) }
        }
        if ($awake -le 1) { ++$quiet } else { $quiet = 0; [Threading.Thread]::Sleep(1) }
    }
}

# Opens a file at these descriptors, which programs inherit.
function Set-Descriptors {
    [DebuggerHidden()] param([string] $Path, [string] $Access, [int[]] $Numbers)
    $file = [IO.FileStream]::new($Path, 'Open', $Access, 'ReadWrite', 0)
    foreach ($number in $Numbers) { $null = $Libc::dup2($file.SafeFileHandle.DangerousGetHandle().ToInt32(), $number) }
    $file
}

# .NET writes to copies of the descriptors, so PowerShell's own output has to be sent after them.
function Enter-Pipe {
    [DebuggerHidden()] param()
    (Set-Descriptors /dev/null Read 0).Dispose()
    $script:Writers = [Console]::Out, [Console]::Error, [IO.StreamWriter]::new((Set-Descriptors $Pipe Write 1, 2))
    $Writers[2].AutoFlush = $true
    [Console]::SetOut($Writers[2])
    [Console]::SetError($Writers[2])
}

function Exit-Pipe {
    [DebuggerHidden()] param()
    [Console]::SetOut($Writers[0])
    [Console]::SetError($Writers[1])
    $Writers[2].Dispose()
    (Set-Descriptors $TerminalPath ReadWrite 0, 1, 2).Dispose()
    $script:Pipe = $null
}

# A trace or an error of the server's own step would pass for the latest command's output.
function Enter-Silence {
    [DebuggerHidden()] param()
    $script:Voices = [Console]::Out, [Console]::Error
    [Console]::SetOut([IO.TextWriter]::Null)
    [Console]::SetError([IO.TextWriter]::Null)
}

function Exit-Silence {
    [DebuggerHidden()] param()
    [Console]::SetOut($Voices[0])
    [Console]::SetError($Voices[1])
    $script:Voices = $null
}

# Returns the line for the console to run.
function Enter-Step {
    [DebuggerHidden()] param([string] $Text)
    Reset-Terminal
    # Ctrl-C is ignored for as long as the console remembers a thread that died handling one.
    if ($BreakThread.GetValue($ConsoleHost).ThreadState -eq 'Stopped') { $BreakThread.SetValue($ConsoleHost, $null) }
    if ($Pipe) { Enter-Pipe }
    if ($Text.StartsWith('& $function:__sr_read.Module ')) { Enter-Silence }
    # Only a failure can make $? false, and nothing may stand before `using` or `param`.
    if ($HasFailed -and $Text.Contains('$?') -and $Text -notmatch '(?m)^\s*(using|param)\b') {
        $Text = "Write-Error '' -ErrorAction Ignore; $Text"
    }
    $script:SyntaxErrors = $null
    $script:Syntax = [Language.Parser]::ParseInput($Text, [ref] $null, [ref] $script:SyntaxErrors)
    $script:Before = @{ ExitCode = $global:LASTEXITCODE; Error = $global:Error[0] }
    $script:Phase = 'running'
    Send-Mark "B;$Step"
    if (-not $SyntaxErrors) { return $Text }
    # The console would ask for the rest of an unfinished statement, and count other mistakes as success.
    '& $function:__sr_read.Module { throw [Management.Automation.ParseException]::new($SyntaxErrors) }'
}

# For a command that failed: the exit code of its program, or 1 if the failure was PowerShell's.
function Get-FailureCode {
    [DebuggerHidden()] param()
    # $LASTEXITCODE outlives its command, but each program that ends puts a new object in it.
    $code, $record = $global:LASTEXITCODE, $global:Error[0]
    if ($code -isnot [int] -or $code -eq 0 -or [object]::ReferenceEquals($code, $Before.ExitCode)) { return 1 }
    if ([object]::ReferenceEquals($record, $Before.Error) -or $record.Exception.ExitCode) { return $code }

    $where, $last = $record.InvocationInfo, @($Syntax.EndBlock.Statements)[-1].Extent
    $earlier = $where.ScriptLineNumber -lt $last.StartLineNumber -or
        ($where.ScriptLineNumber -eq $last.StartLineNumber -and $where.OffsetInLine -lt $last.StartColumnNumber)
    if ($earlier -and -not $record.Exception.WasThrownFromThrowStatement) { $code } else { 1 }
}

# Tools hook into the prompt function.
function Invoke-Prompt {
    [DebuggerHidden()] param()
    $code, $screen = $global:LASTEXITCODE, [Console]::Out
    [Console]::SetOut([IO.TextWriter]::Null)
    try { $null = & $function:prompt *>&1 } catch { $global:Error.RemoveAt(0) } finally {
        [Console]::SetOut($screen)
        $global:LASTEXITCODE = $code
    }
}

function Disable-Prompt {
    [DebuggerHidden()] param()
    $script:IdlePrompt = $function:prompt
}

# The caller passes the location stack, since a module has its own.
function Save-State {
    [DebuggerHidden()] param([string] $File, $Stack)
    $paths = foreach ($location in $Stack) { "'$([uri]::EscapeDataString($location.Path))'" }
    $locations = 'locations & { $here = $PWD.Path; (Get-Location -Stack).ToArray() | ForEach-Object { Pop-Location }; ' +
        'for ($i = $args.Count - 1; $i -ge 0; --$i) { Set-Location -LiteralPath ([uri]::UnescapeDataString($args[$i])); Push-Location }; ' +
        'Set-Location -LiteralPath $here } ' + ($paths -join ' ')
    $lines = foreach ($entry in [Environment]::GetEnvironmentVariables().GetEnumerator()) {
        "$([uri]::EscapeDataString($entry.Key)) env $([uri]::EscapeDataString($entry.Value))`n"
    }
    try {
        # Another user's folder may have taken the name of ours. We could not write in one that is private.
        if ([IO.File]::GetUnixFileMode([IO.Path]::GetDirectoryName($File)) -ne 'UserRead, UserWrite, UserExecute') { return }
        [IO.File]::WriteAllText($File, (-join $lines) + "`0$locations`n" + "`0" * 6)
    } catch { $global:Error.RemoveAt(0) }
}

# Each word is `NAME=VALUE`, or the name of a variable to remove.
function Set-Environment {
    [DebuggerHidden()] param([string] $Words)
    foreach ($word in $Words.Split(' ', [StringSplitOptions]::RemoveEmptyEntries)) {
        $name, $value = $word.Split('=')
        $name = [uri]::UnescapeDataString($name)
        if ($null -eq $value) { [Environment]::SetEnvironmentVariable($name, [NullString]::Value) }
        else { [Environment]::SetEnvironmentVariable($name, [uri]::UnescapeDataString($value)) }
    }
}

# Not as a command, which would set $LASTEXITCODE, and before 7.3 would lose the quotes in its arguments.
function Invoke-Program {
    [DebuggerHidden()] param([Parameter(ValueFromRemainingArguments)] [string[]] $Words)
    $program, $arguments = foreach ($word in $Words) { [uri]::UnescapeDataString($word) }
    [Process]::Start($program, [string[]] $arguments).WaitForExit()
}

function Exit-Step {
    [DebuggerHidden()] param()
    if ($Phase -ne 'running') { return }
    Send-Mark "X;$Step;;$($ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath -replace '(?s).*\p{Cc}.*')"
    if ($StateFile) { Save-State $StateFile }
    # At our exit the kernel hangs up on the foreground group, which the jobs are in. So a group that is gone
    # takes that place.
    [Process]::Start('/bin/sh', [string[]] ('-mc', 'kill -KILL $$')).WaitForExit()
}

# Importing PSReadLine replaces even a constant function.
function Register-Reader {
    [DebuggerHidden()] param()
    if ($ExecutionContext.InvokeCommand.GetCommand('PSConsoleHostReadLine', 'Function').Options -eq 'Constant') { return }
    Microsoft.PowerShell.Management\Remove-Item -Path Function:PSConsoleHostReadLine -Force -ErrorAction Ignore
    $null = Microsoft.PowerShell.Management\New-Item -Path Function:global:PSConsoleHostReadLine -Value {} -Options Constant
}

function Read-Line {
    [DebuggerHidden()] param()
    $succeeded = $?
    # The debugger's prompt, or another within a command, is for whoever types.
    if ($NestedPromptLevel -gt 0) {
        [Console]::Write('>> ')
        return [Console]::ReadLine() ?? ($Host.Runspace.Debugger.InBreakpoint ? 'quit' : 'exit')
    }

    if ($Phase -eq 'running') {
        $script:Phase = 'resting'
        $script:Status = if ($succeeded) { 0 } else { Get-FailureCode }
        if ($Voices) { Exit-Silence }
        if ($Pipe) { Exit-Pipe }
        Send-EndMark
        Register-Reader
    }
    while ($line = $Control.ReadLine()) {
        $script:Step, $kind, $value, $second = $line.Split(' ')
        switch ($kind) {
            file {
                try { return Enter-Step ([IO.File]::ReadAllText([uri]::UnescapeDataString($value))) }
                catch { Send-EndMark } # The server sends a step again if it ends without having begun.
            }
            text { return Enter-Step ([uri]::UnescapeDataString($value)) }
            pipe { $script:Pipe, $script:TerminalPath = [uri]::UnescapeDataString($value), [uri]::UnescapeDataString($second) }
            settle { Wait-Interrupt }
            state { $script:StateFile, $script:HasFailed = [uri]::UnescapeDataString($value), ($second -ne '0') }
            end { Send-EndMark }
        }
    }
    'exit'
}

# The console looks for a function of this name, but then calls the alias.
Set-Item -Path Function:global:__sr_read -Value ${function:Read-Line} -Options Constant
Set-Alias -Name PSConsoleHostReadLine -Value __sr_read -Scope Global -Option Constant
Register-Reader
$null = Register-EngineEvent -SourceIdentifier PowerShell.Exiting -SupportEvent -Action {
    & $function:__sr_read.Module Exit-Step
}
Send-Mark ("S;$env:PATH" -replace '(?s)(?<=^.{12000}).*')
