# What init.ps1 needs on Windows. The control channel is the named pipe in $env:__sr_channel, and the PATH of an
# output pipe is a handle that this process has been given.

$Kernel = Import-Library kernel32.dll @{
    GetStdHandle = [IntPtr], [int]; SetStdHandle = [bool], [int], [IntPtr]; SetConsoleMode = [bool], [IntPtr], [int]
    SetConsoleCP = [bool], [int]; SetConsoleOutputCP = [bool], [int]; FlushConsoleInputBuffer = [bool], [IntPtr]
}
$StreamNumbers = -10, -11, -12
$Streams = foreach ($number in $StreamNumbers) { $Kernel::GetStdHandle($number) }
# The same modes and code page as in host/windows/own_console.hpp.
$LineMode, $EscapeMode, $Utf8 = 0x1F7, 0x7, 65001

# Windows PowerShell 5.1 would send ASCII down a pipeline, and would write to the console even if stdout is a pipe.
$global:OutputEncoding = [Text.UTF8Encoding]::new($false)
if ($PSEdition -eq 'Desktop' -and [Console]::IsOutputRedirected) {
    $console.GetType().GetProperty('ReadFromStdin', $hidden).SetValue($console, $true)
}

# A program may have left the console in a state in which it would show a mark, or misread it.
function Write-Terminal {
    [DebuggerHidden()] param([byte[]] $Bytes)
    $null = $Kernel::SetConsoleMode($Streams[1], $EscapeMode), $Kernel::SetConsoleOutputCP($Utf8)
    $Terminal.Write($Bytes, 0, $Bytes.Length)
}

function Reset-Terminal {
    [DebuggerHidden()] param()
    $null = $Kernel::SetConsoleMode($Streams[0], $LineMode), $Kernel::SetConsoleCP($Utf8),
        $Kernel::FlushConsoleInputBuffer($Streams[0])
}

# The console starts a thread in each process to deliver Ctrl-C, and nothing shows that one is still to come.
function Wait-Interrupt {
    [DebuggerHidden()] param()
    [Threading.Thread]::Sleep(100)
}

function Set-Streams {
    [DebuggerHidden()] param([IntPtr[]] $Handles)
    foreach ($index in 0, 1, 2) { $null = $Kernel::SetStdHandle($StreamNumbers[$index], $Handles[$index]) }
}

# This is for programs. What PowerShell prints itself goes to the console whatever its streams are.
function Enter-Pipe {
    [DebuggerHidden()] param()
    # Nothing writes to this pipe, so it reads as empty. .NET Framework refuses to open NUL.
    $script:NoInput = [IO.Pipes.AnonymousPipeServerStream]::new('Out', 'Inheritable')
    $reader = $NoInput.ClientSafePipeHandle.DangerousGetHandle()
    $NoInput.SafePipeHandle.Dispose()
    Set-Streams $reader, ([IntPtr] [long] $Pipe), ([IntPtr] [long] $Pipe)
}

function Exit-Pipe {
    [DebuggerHidden()] param()
    Set-Streams $Streams
    $NoInput.DisposeLocalCopyOfClientHandle()
    $script:Pipe = $null
}

# The server's folder lies in the user's own TEMP.
function Test-Private {
    [DebuggerHidden()] param([string] $Folder)
    [IO.Directory]::Exists($Folder)
}

# .NET Framework takes only one line. Within quotes, backslashes are doubled before a quote and at the end.
function Start-Program {
    [DebuggerHidden()] param([string] $Program, [string[]] $Arguments)
    $words = foreach ($word in $Arguments) { '"' + ($word -replace '(\\*)"', '$1$1\"' -replace '(\\+)\z', '$1$1') + '"' }
    $start = [ProcessStartInfo]::new($Program, $words -join ' ')
    $start.UseShellExecute = $false
    [Process]::Start($start)
}

function Exit-Shell {}

$channel = [IO.Pipes.NamedPipeClientStream]::new('.', ($env:__sr_channel -replace '.*\\'), 'In')
$env:__sr_channel = $null
$channel.Connect()
Connect-Server ([IO.StreamReader]::new($channel))
