# What init.ps1 needs on Linux. The control channel is descriptor 3.

# The pipes by which debuggers attach. .NET leaves them behind when a signal ends it.
foreach ($pattern in "clr-debug-pipe-$PID-*", "dotnet-diagnostic-$PID-*", "CoreFxPipe_PSHost.*.$PID.*") {
    try { foreach ($path in [IO.Directory]::GetFiles([IO.Path]::GetTempPath(), $pattern)) { [IO.File]::Delete($path) } }
    catch { $global:Error.RemoveAt(0) }
}

$Libc = Import-Library libc @{
    dup2 = [int], [int], [int]; tcgetpgrp = [int], [int]; tcsetpgrp = [int], [int], [int]; signal = [IntPtr], [int], [IntPtr]
}

function Write-Terminal {
    [DebuggerHidden()] param([byte[]] $Bytes)
    $Terminal.Write($Bytes, 0, $Bytes.Length)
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

# Another user's folder may have taken the name of ours. We could not write in one that is private.
function Test-Private {
    [DebuggerHidden()] param([string] $Folder)
    [IO.File]::GetUnixFileMode($Folder) -eq 'UserRead, UserWrite, UserExecute'
}

function Start-Program {
    [DebuggerHidden()] param([string] $Program, [string[]] $Arguments)
    [Process]::Start($Program, $Arguments)
}

function Exit-Shell {
    [DebuggerHidden()] param()
    # At our exit the kernel hangs up on the foreground group, which the jobs are in. So a group that is gone
    # takes that place.
    [Process]::Start('/bin/sh', [string[]] ('-mc', 'kill -KILL $$')).WaitForExit()
}

# Opened again, since children would inherit descriptor 3.
$channel = [IO.StreamReader]::new('/proc/self/fd/3')
[Microsoft.Win32.SafeHandles.SafeFileHandle]::new(3, $true).Dispose()
Connect-Server $channel
