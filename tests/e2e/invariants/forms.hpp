#pragma once

// What generated scripts are made of. Nothing here prints a colon, since that marks an error message.
//
// These are left out, because a command is known to differ from a script in them:
//   - An EXIT trap of a command that is not cut short. It waits for the shell's end.
//   - `$0` in bash and sh, where it names no file.

#include <string_view>

#include "tests/e2e/invariants/scripts.hpp"

namespace scripts {

/// In the text, @B is a block of statements. @N is a number from 1 to 3, @D a descriptor, and @U a number
/// that no other statement has; each of these three is the same throughout one statement.
struct Form {
  unsigned shells;
  std::string_view text;
};

/// A whole script has one of these forms.
inline constexpr Form frames[] = {
    {any, "@B"},
    {any, "@B\n@B"},
    {any, "@B\necho last $?"},
    {any, "set -e\n@B"},
    {bash, "set -Eeuo pipefail\ntrap 'echo failed $? at $LINENO' ERR\n@B"},
    {any, "trap 'echo tidied $?; echo gone >exit' EXIT\n@B\nset -e\nfalse\necho unreached"},
    {any, "trap 'echo signalled' USR1\n@B\nkill -USR1 $$\necho after"},
    // Without `true`, a script in bash or zsh would exit with the status of the command before the error.
    {any, "@B\ntrue\nfi\necho unreached"},
    {any, "@B\ntrue\necho 'unclosed"},
    {bash | zsh, "@B\necho teed > >(tee teed)"},
    // This is a frame because under an EXIT trap, a child of bash that is killed so early may run the trap.
    {any, "@B\nsleep 5 &\nkill $!\nwait $! 2>/dev/null"},
};

inline constexpr Form simple_forms[] = {
    // Output and statuses.
    {any, "echo word@U"},
    {any, "echo status $?"},
    {any, "echo error@U >&2"},
    {any, "printf '%s\\n' \"it's\" 'a \"b\" !c' \\#d # a comment"},
    {any, "false"},
    {any, "(exit @N)"},
    {any, "sh -c 'exit @N'"},
    {any, "absent-program"},
    {any, "false || echo rescued $?"},
    {any, "false && echo unreached"},
    {any, "! true"},
    {any, "false | true\necho piped $?"},
    {bash, "(exit @N) | false | true\necho \"${PIPESTATUS[*]}\""},
    {zsh, "(exit @N) | false | true\necho $pipestatus"},

    // Variables, and what a script knows of itself.
    {any, "v@N=value@U"},
    {any, "export v@N=exported@U\nsh -c 'echo $v@N'"},
    {any, "unset v@N"},
    {any, "echo \"[$v@N]\""},
    {any, "IFS=,\nlist=a,b\necho $list"},
    {any, "echo arguments $# \"$@\""},
    {any, "set -- one 'two words'"},
    {any, "eval 'echo evaluated; (exit @N)'"},
    {any, "echo 'echo sourced; return @N' >|library\n. ./library"},
    {bash | zsh, "echo line $LINENO"},
    {zsh, "[[ -e $0 ]] && echo a file"},
    {bash, "if [[ ${BASH_SOURCE[0]} == \"$0\" ]]; then echo main; fi"},

    // Guards.
    {any, ": \"${v@N:?}\""},
    {any, "echo \"${v@N:?is needed}\"; echo same line"},
    {any, "guard@U() { : \"${1:?}\"; echo passed; }\nguard@U \"${v@N-}\""},
    {any, "eval 'echo before\n: \"${v@N:?}\"\necho evaluated'"},
    {any, "eval 'echo $v@N\necho evaluated' || echo rescued"},
    {any, "printf '%s\\n' ': \"${v@N:?}\"' 'echo sourced' >|library\n. ./library || echo rescued"},
    {any, "printf '%s\\n' 'set -u' 'echo $v@N' 'echo sourced' >|library\n. ./library"},
    {bash, "echo $((1 / 0))\necho next line"},
    {bash, "echo ${bad substitution}\necho next line"},
    {bash | zsh, "empty=()\necho \"${empty[1]:?}\""},

    // Options.
    {any, "set -e"},
    {any, "set +e"},
    {any, "set -u"},
    {any, "set -C"},
    {any, "set -f\necho *"},
    {any, "set -a"},
    {any, "umask 077\numask"},
    {bash | zsh, "set -o pipefail"},
    {bash, "set -E"},
    {bash, "set -T"},
    {bash, "shopt -s nocasematch"},
    {bash, "shopt -s inherit_errexit"},
    {bash, "shopt -s nullglob\necho absent*"},
    {bash, "shopt -s extglob\neval 'case ab in +(a|b)) echo extended ;; esac'"},
    {zsh, "setopt extended_glob\n[[ aa == a# ]] && echo extended"},
    {zsh, "setopt sh_word_split ksh_arrays"},
    {zsh, "echo absent*"},
    {bash | zsh, "if [[ Word == word ]]; then echo alike; fi"},

    // Traps.
    {bash | zsh, "trap 'echo caught $?' ERR"},
    {bash | zsh, "trap - ERR"},
    {bash, "trap 'echo returned' RETURN"},

    // Aliases. They take effect on the next line that the shell reads.
    {bash, "shopt -s expand_aliases\nalias greet@N='echo hello'\ngreet@N you"},
    {zsh | sh, "alias greet@N='echo hello'\ngreet@N you"},

    // Files and descriptors.
    {any, "echo new@U >file@N"},
    {any, "echo more@U >>file@N"},
    {any, "cat <file@N"},
    {any, "exec @D>>file@N\necho through @D >&@D"},
    {any, "exec @D>&1\necho copied >&@D\nexec @D>&-"},
    {any, "exec @D>&-"},
    {any, "echo perhaps >&@D"},
    {any, "exec @D<<END\nheld\nEND\nread -r held <&@D\nexec @D<&-\necho $held"},
    {any, "cat <<END\nsum $((@N + 1)) $(echo inner)\nEND"},
    {any, "cat <<-'END' >>file@N\n\t$literal `text` \\\n\tEND"},
    {bash | zsh, "cat <(echo substituted) - <<<here"},
    {bash, "echo teed > >(tee tee@U)\nwait $!"},

    // Jobs. The pipe holds the script until the job is past its start.
    {any, "sleep 0.0@N &\nsleep 0.01 &\nwait"},
    {any, "(exit @N) &\nwait $!"},
    {bash, "true &\nsleep 0.01"},
    {any,
     "mkfifo up@U\nsh -c 'read x <up@U; exec sleep 5' &\necho >>up@U\nkill $!\nwait $! 2>/dev/null || echo "
     "ended $?\nrm up@U"},
};

inline constexpr Form compound_forms[] = {
    {any, "f@U() {\n@B\n}\nf@U a b"},
    {any, "f@U() {\nlocal v@N=local\n@B\nreturn @N\n}\nf@U || echo returned $?"},
    {any, "if\n@B\nthen echo yes\nelse\n@B\nfi"},
    {any, "for i in 1 2; do\n@B\ndone"},
    {any, "n@U=0\nwhile [ $((n@U += 1)) -lt 3 ]; do\n@B\nbreak\ndone"},
    {any, "case Word in\nword) echo lower ;;\nW*)\n@B\n;;\nesac"},
    {any, "(\n@B\n)"},
    {any, "(\ntrap 'echo left $?' EXIT\n@B\n)"},
    {any, "found=$(\n@B\n)\necho \"$found\""},
    {any, "{\n@B\n} >>out@U 2>&1"},
    {any, "{\n@B\n} @D>>file@N"},
    {any, "{\n@B\n} 2>&1 | cat"},
    {any, "{\n@B\n} >>job@U 2>&1 &\nwait $!"},
};

/// Two things that no script has together, because a command is known to differ there. Both are patterns.
struct Clash {
  unsigned shells;
  const char* one;
  const char* other;
};

/// What may be an error of the shell's own that ends a script: a guard, an unset variable, or a glob in zsh.
inline constexpr const char* fatal_error = R"(:\?|set -u|set -Eeu|echo \w*\*)";
inline constexpr const char* syntax_error = "\nfi\necho unreached|'unclosed";

inline constexpr Clash clashes[] = {
    // A script that fails inside `{ ...; } >file` runs its EXIT trap with that redirection still in force.
    {any, "tidied", ">>out"},
    // After a fatal error, the EXIT trap waits for the shell's end.
    {zsh | sh, "tidied", fatal_error},
    // The same goes for a subshell that a guard ends within a sourced file, as a command is.
    {bash, "(?s)echo left.*>>out", fatal_error},
    // `wait` and `trap` are functions in bash, so -T gives them the RETURN trap.
    {bash, "set -T", "RETURN"},
    // If a command sets an ERR trap, -E is on from there, and not only from where the command sets it.
    {bash, "' ERR", "set -E\\b"},
    // Under `set -e`, an error of zsh's own in a sourced file gives 126 instead of 1.
    {zsh, "set -e", "'set -u'"},
    // zsh also runs an ERR trap after an error of its own.
    {zsh, "' ERR", fatal_error},
    {zsh, "' ERR", syntax_error},
    // sh prints job notices in a sourced file, and in text that has a syntax error.
    {sh, " &\n", "library"},
    {sh, " &\n", syntax_error},
};

}  // namespace scripts
