# Drives PowerShell through PSConsoleHostReadLine, the function that its console calls for each line. So a
# command runs at top level, and has been formatted and printed by the time of the next call.
#
# Descriptor 3 brings the nonce, and then lines of `STEP file PATH`, `STEP text COMMAND`, or `STEP` alone for
# the end mark again. The script is a module, out of reach of commands' variables, functions and strict mode,
# and DebuggerHidden keeps it out of their traces.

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

# The C library, without the second that Add-Type takes to compile.
$builder = [Reflection.Emit.AssemblyBuilder]::DefineDynamicAssembly([Reflection.AssemblyName] 'Libc', 'Run').
    DefineDynamicModule('Libc').DefineType('Libc', 'Public')
$calls = @{ tcgetpgrp = , [int]; tcsetpgrp = [int], [int]; signal = [int], [IntPtr] }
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
    Send-Mark "E;$Step;$Status;;$($directory -replace '(?s).*\p{Cc}.*')"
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

# Returns the line for the console to run.
function Enter-Step {
    [DebuggerHidden()] param([string] $Text)
    Reset-Terminal
    $script:SyntaxErrors = $null
    $script:Syntax = [Language.Parser]::ParseInput($Text, [ref] $null, [ref] $script:SyntaxErrors)
    $script:Before = @{ ExitCode = $global:LASTEXITCODE; Error = $global:Error[0] }
    $script:Phase = 'running'
    Send-Mark "B;$Step"
    if ($SyntaxErrors.IncompleteInput -notcontains $true) { return $Text }
    # The console would ask for the rest.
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

# Tools hook into the prompt function. It runs as a line of its own, since only a line can be interrupted.
function Invoke-Prompt {
    [DebuggerHidden()] param()
    $code, $screen, $hook = $global:LASTEXITCODE, [Console]::Out, $function:prompt
    $idle, $script:IdlePrompt = $IdlePrompt, $hook
    [Console]::SetOut([IO.TextWriter]::Null)
    try {
        try { $null = & $hook *>&1 } catch { $global:Error.RemoveAt(0) }
        $script:IdlePrompt = $idle
    } finally {
        [Console]::SetOut($screen)
        $global:LASTEXITCODE = $code
    }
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
        Send-EndMark
        Register-Reader
        if ($function:prompt -and $function:prompt -ne $IdlePrompt) {
            return '& $function:__sr_read.Module Invoke-Prompt'
        }
    }
    while ($line = $Control.ReadLine()) {
        $script:Step, $kind, $value = $line.Split(' ')
        switch ($kind) {
            file { return Enter-Step ([IO.File]::ReadAllText([uri]::UnescapeDataString($value))) }
            text { return Enter-Step ([uri]::UnescapeDataString($value)) }
            default { Send-EndMark }
        }
    }
    'exit'
}

# The console looks for a function of this name, but then calls the alias.
Set-Item -Path Function:global:__sr_read -Value ${function:Read-Line} -Options Constant
Set-Alias -Name PSConsoleHostReadLine -Value __sr_read -Scope Global -Option Constant
Register-Reader
Send-Mark ("S;$env:PATH" -replace '(?s)(?<=^.{12000}).*')
