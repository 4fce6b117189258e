# Drives PowerShell through PSConsoleHostReadLine, the function that its console calls for each line. So a
# command runs at top level, and has been formatted and printed by the time of the next call.
#
# The control channel brings the nonce, and then lines of `STEP file PATH`, `STEP text COMMAND`, `STEP settle` after an
# interrupt, `STEP state PATH STATUS` for where to save the state at `exit` and how the last command ended,
# `STEP pipe PATH TERMINAL` before a step that has no terminal, or `STEP end` for the end mark again. The script is a
# module, out of reach of commands' variables, functions and strict mode, and DebuggerHidden keeps it out of their traces.
#
# It keeps to the language of Windows PowerShell 5.1. init.unix.ps1 or init.windows.ps1 follows it, and defines
# Write-Terminal, Reset-Terminal, Wait-Interrupt, Enter-Pipe, Exit-Pipe, Test-Private, Start-Program and Exit-Shell.

using namespace System.Diagnostics
using namespace System.Management.Automation

$ErrorActionPreference, $ConfirmPreference, $VerbosePreference = 'Stop', 'None', 'SilentlyContinue'
$WhatIfPreference, $PSDefaultParameterValues = $false, @{}
$env:__sr_script = $null

$Terminal = [Console]::OpenStandardOutput()
$Phase = 'resting'
# The prompt that is not worth calling: the built-in one, or later one that hung.
$IdlePrompt = if (-not $function:prompt.File) { $function:prompt }

$hidden = [Reflection.BindingFlags] 'Instance, NonPublic'

# PowerShell 6 put an underscore before the names of fields.
function Get-HiddenField {
    [DebuggerHidden()] param($Owner, [string] $Name)
    foreach ($field in $Owner.GetType().GetFields($hidden)) { if ($field.Name.TrimStart('_') -eq $Name) { $field } }
}

# Nothing public turns off the prompt, nor the cursor query and line break that go before it.
$console = (Get-HiddenField $Host.UI externalUI).GetValue($Host.UI)
$console.GetType().GetProperty('NoPrompt', $hidden).SetValue($console, $true)
$console.GetType().GetProperty('ThrowOnReadAndPrompt', $hidden).SetValue($console, $false)

# In 7.6, the thread that handles Ctrl-C throws if a pipeline ends at that instant, which would end the process.
# Earlier versions have neither the fault nor this call.
try {
    [Runtime.ExceptionServices.ExceptionHandling]::SetUnhandledExceptionHandler(
        [type].GetMethod('IsInstanceOfType').CreateDelegate([Func[Exception, bool]], [ObjectDisposedException]))
} catch { $global:Error.RemoveAt(0) }
$ConsoleHost = (Get-HiddenField $console parent).GetValue($console)
$BreakThread = Get-HiddenField $ConsoleHost breakHandlerThread

# Makes a type whose methods call a C library, without the second that Add-Type takes to compile. Each of $Calls
# lists the type of its result, and then those of its arguments.
function Import-Library {
    [DebuggerHidden()] param([string] $Library, [hashtable] $Calls)
    $builder = [Reflection.Emit.AssemblyBuilder]::DefineDynamicAssembly([Reflection.AssemblyName] 'Native', 'Run').
        DefineDynamicModule('Native').DefineType('Native', 'Public')
    foreach ($name in $Calls.Keys) {
        $result, $arguments = $Calls[$name]
        $builder.DefinePInvokeMethod($name, $Library, 'Public, Static', 'Standard', $result, [type[]] $arguments,
            'Winapi', 'Ansi').SetImplementationFlags('PreserveSig')
    }
    $builder.CreateType()
}

function Send-Mark {
    [DebuggerHidden()] param([string] $Text)
    Write-Terminal ([Text.Encoding]::UTF8.GetBytes("$([char] 27)]$Nonce;$Text`a"))
}

function Send-EndMark {
    [DebuggerHidden()] param()
    # PowerShell's location is its own affair, but the server and its helpers go by the process's.
    $directory = $ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath
    try { [Environment]::CurrentDirectory = $directory } catch { $global:Error.RemoveAt(0) }
    $flags = if ($function:prompt -and $function:prompt -ne $IdlePrompt) { 'h' }
    Send-Mark "E;$Step;$Status;;$flags;$($directory -replace '(?s).*\p{Cc}.*')"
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
        if (-not (Test-Private ([IO.Path]::GetDirectoryName($File)))) { return }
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

# Starts the program as a process. A command would set $LASTEXITCODE, and before 7.3 would lose the quotes in its
# arguments.
function Invoke-Program {
    [DebuggerHidden()] param([Parameter(ValueFromRemainingArguments)] [string[]] $Words)
    $program, $arguments = foreach ($word in $Words) { [uri]::UnescapeDataString($word) }
    (Start-Program $program $arguments).WaitForExit()
}

function Exit-Step {
    [DebuggerHidden()] param()
    if ($Phase -ne 'running') { return }
    Send-Mark "X;$Step;;$($ExecutionContext.SessionState.Path.CurrentFileSystemLocation.ProviderPath -replace '(?s).*\p{Cc}.*')"
    if ($StateFile) { Save-State $StateFile }
    Exit-Shell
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
        if ($null -ne ($typed = [Console]::ReadLine())) { return $typed }
        if ($Host.Runspace.Debugger.InBreakpoint) { return 'quit' } else { return 'exit' }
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

function Connect-Server {
    [DebuggerHidden()] param([IO.StreamReader] $Channel)
    $script:Control, $script:Nonce = $Channel, $Channel.ReadLine()
    # The console looks for a function of this name, but then calls the alias.
    Set-Item -Path Function:global:__sr_read -Value ${function:Read-Line} -Options Constant
    Set-Alias -Name PSConsoleHostReadLine -Value __sr_read -Scope Global -Option Constant
    Register-Reader
    $null = Register-EngineEvent -SourceIdentifier PowerShell.Exiting -SupportEvent -Action {
        & $function:__sr_read.Module Exit-Step
    }
    Send-Mark ("S;$env:PATH" -replace '(?s)(?<=^.{12000}).*')
}
