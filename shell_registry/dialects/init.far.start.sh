# shellcheck shell=sh disable=SC1001,SC2154,SC2016,SC2030,SC2031,SC2034,SC3010,SC3044
# Takes a far shell over. `$__sr_far_script` has the definitions, which a shell that restarts needs again.

case $__sr_kind in
  bash)
    __sr_gate_option=:
    \builtin shopt -q expand_aliases && __sr_aliases='shopt -s expand_aliases'
    \builtin shopt -u expand_aliases
    \builtin set +eHo posix +o history
    ;;
  zsh)
    # Only under posix_traps does the gate's subshell ignore Ctrl-C from its very start.
    __sr_gate_option='setopt prompt_subst
      [[ -o posix_traps ]] || { __sr_undo_option="unsetopt posix_traps"; setopt posix_traps; }'
    [[ -o aliases ]] && __sr_aliases='setopt aliases'
    \builtin setopt no_aliases no_zle no_local_traps no_local_options rm_star_silent
    \builtin ttyctl -u
    ;;
  *) __sr_gate_option=: __sr_env=${ENV-} ;;
esac

\eval "$__sr_far_script"

__sr_introduce() {
  \__sr_far_mark "I;place;$(\command id -un || \echo "${USER-unknown}")@$(\command uname -n || \echo unknown)"
  \__sr_far_mark "I;terminal;$__sr_far_tty"
  \__sr_far_mark "I;home;${HOME-}"
  \__sr_far_mark "I;directory;${PWD-}"
  \command -v mkfifo >/dev/null || \return 0
  for __sr_folder in "${TMPDIR-}" /tmp /dev/shm "${HOME-}"; do
    \test -d "$__sr_folder" && \test -w "$__sr_folder" && \__sr_far_mark "I;scratch;$__sr_folder" && \return
  done
} 2>/dev/null

# After su or chroot, the terminal can't be opened by its own name.
__sr_far_tty=$(\command tty 2>/dev/null)
\test -c "$__sr_far_tty" && (\: <>"$__sr_far_tty") 2>/dev/null || __sr_far_tty=/dev/tty

# /proc may be that of another namespace, whose pids would mean other processes here.
{ IFS=' ' \read -r __sr_pid __sr_line </proc/self/stat; } 2>/dev/null && \test "$__sr_pid" = "$$" && __sr_has_proc=1

__sr_path=$PATH __sr_prompt='$(__sr_gate)'
# Without noflsh, Ctrl-C would drop output. Nothing could resume what Ctrl-Z suspends.
__sr_open_modes=$(\stty icanon echo isig noflsh icrnl opost onlcr -ixon susp undef && \stty -g)
__sr_closed_modes=$(\stty -echo -isig && \stty -g)
case $__sr_kind in bash) ;; *) \unset PS1 ;; esac
\export AI_AGENT="${AI_AGENT:-shell-registry}"

# What the prompt is told to run. bash is the same as for a script only within a file, so it gets one if it can.
__sr_fetch='"$__sr_builtin" eval "$(\__sr_receive)"'
__sr_as_file='{ \builtin . "/dev/fd/$__sr_fd"; } {__sr_fd}<<<"\exec {__sr_fd}<&-; $__sr_fetch"'
case $__sr_kind in
  bash) (__sr_fetch=: && \eval "$__sr_as_file") 2>/dev/null || __sr_as_file=$__sr_fetch ;;
  *) __sr_as_file=$__sr_fetch ;;
esac
\eval "__sr_$__sr_far=\$__sr_as_file"

# The first line loads the dialect's script, and must come before the user's prompt and hooks are back.
\__sr_introduce
(\__sr_gate)
IFS='' \read -r __sr_line
\eval "$__sr_line"
\eval "${__sr_aliases-}"
case $__sr_kind in bash) \builtin shopt -s execfail && \__sr_hand_over "$@" ;; esac
