# Usage: pwsh scripts/check-powershell.ps1 FILE...
# Fails if a script does not parse, or has syntax that came after Windows PowerShell 5.1.

using namespace System.Management.Automation.Language

$newTokens = 'AndAnd', 'OrOr', 'QuestionMark', 'QuestionQuestion', 'QuestionQuestionEquals', 'QuestionDot',
    'QuestionLBracket', 'Clean'

function Find-NewSyntax([Token[]] $Tokens) {
    foreach ($token in $Tokens) {
        $isExpanded = $token -is [StringExpandableToken]
        # An older version reads `e as the letter e.
        if ($token.Kind -in $newTokens -or ($isExpanded -and $token.Text -cmatch '(?<!`)`(e|u\{)')) { $token }
        if ($isExpanded) { Find-NewSyntax $token.NestedTokens }
    }
}

$faults = foreach ($file in $args) {
    $tokens = $errors = $null
    $null = [Parser]::ParseFile((Resolve-Path -LiteralPath $file -ErrorAction Stop), [ref] $tokens, [ref] $errors)
    foreach ($fault in $errors) { "${file}:$($fault.Extent.StartLineNumber): $($fault.Message)" }
    foreach ($token in Find-NewSyntax $tokens) { "${file}:$($token.Extent.StartLineNumber): 5.1 has no $($token.Text)" }
}
$faults
exit [int] [bool] $faults
