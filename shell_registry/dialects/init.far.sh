# shellcheck shell=sh disable=SC1001,SC2154,SC2016,SC2030,SC2031,SC2034,SC2094,SC2059,SC2064,SC3010,SC3044
# Gives a shell that has nothing but its terminal a control channel, so that its dialect's script can drive it.
# It is for bash, zsh and sh alike, and far.hpp lists the marks that it prints.
#
# The shell's prompt is a gate: before each line is read, it switches echo off and discards all input up to the
# server's word. So nothing that a command left unread can run, however late it arrives. The line that follows
# only fetches the real one, which neither a line editor nor the history sees.
#
# Job control is off, so that the shell gets Ctrl-C too. That stands in for the alert.

case $__sr_kind in
  bash)
    __sr_gate_option='shopt -s promptvars'
    \builtin shopt -q expand_aliases && __sr_aliases='shopt -s expand_aliases'
    \builtin shopt -u expand_aliases
    \builtin set +eHo posix +o history
    # Within an eval, bash would go on to read the rest of the eval's text from the terminal.
    __sr_last='builtin set +o emacs +o vi'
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

# Nothing could resume what Ctrl-Z suspends.
__sr_suspend_key=undef
# From the end of a line to the gate, which a late key would otherwise cut short.
__sr_ignore_keys="trap '' INT QUIT"

__sr_arm() {
  "$__sr_builtin" eval "${__sr_undo_option-}"
  __sr_undo_option=
  __sr_on_interrupt='{ \__sr_signalled "$?"; } 2>/dev/null'
  "$__sr_builtin" trap "$__sr_on_interrupt" INT QUIT
}

__sr_signalled() {
  if "$__sr_builtin" test "$1" -gt 128 || "$__sr_builtin" test -z "$(\__sr_ask_whether_to_go_on)"; then
    "$__sr_builtin" kill -URG "$$"
  fi
}

# init.far.bash, for bash.
\eval "${__sr_more-}"

__sr_far_mark() {
  "$__sr_builtin" printf '\033]%s;%.4000s\a' "$__sr_far" "$1" >|"$__sr_far_tty"
}

# Discards input up to a line that ends in the nonce and one of its arguments. Succeeds for the first of them.
__sr_await() {
  __sr_failures=0
  while "$__sr_builtin" test "$__sr_failures" -lt 1000; do
    # A Ctrl-D is discarded like the rest, but a terminal that has gone fails for ever.
    IFS='' "$__sr_builtin" read -r __sr_line || __sr_failures=$((__sr_failures + 1))
    case $__sr_line in
      *"$__sr_far $1") \return 0 ;;
      *"$__sr_far $2") \return 1 ;;
    esac
  done
}

# These four run in a subshell.
__sr_gate() {
  "$__sr_builtin" trap '' INT QUIT TSTP
  PATH=$__sr_path LC_ALL=C \command stty "$__sr_closed_modes"
  __sr_job=
  case ${!:-0} in 0 | "${__sr_resumer_PID-}") ;; *) "$__sr_builtin" kill -0 "$!" && __sr_job=$! ;; esac
  until \__sr_far_mark "G;$__sr_job" && \__sr_await go again; do "$__sr_builtin" test -t 0 || \return; done
} <>"$__sr_far_tty" >/dev/null 2>&1

__sr_receive() {
  \__sr_decode
  PATH=$__sr_path LC_ALL=C \exec stty "$__sr_open_modes" rows "$__sr_rows" cols "$__sr_cols"
} <>"$__sr_far_tty" 2>/dev/null

# A REPL takes Ctrl-C for itself, but the shell learns of it only when the REPL ends. The server knows which it was.
# No answer means stop, since a further key can end this subshell.
__sr_ask_whether_to_go_on() {
  "$__sr_builtin" trap '' INT QUIT
  PATH=$__sr_path
  __sr_modes=$(\command stty -g)
  \command stty "$__sr_closed_modes"
  \__sr_far_mark 'Q'
  \__sr_await stop on || "$__sr_builtin" printf on
  \command stty "$__sr_modes"
} <>"$__sr_far_tty"

# Its name goes as soon as the command has opened it.
__sr_make_pipe() {
  PATH=$__sr_path
  \command mkfifo -m 600 "$1" || \return
  (
    __sr_fifo=$1
    "$__sr_builtin" trap '\command rm -f "$__sr_fifo"' HUP TERM
    { \command rm -f "$1" && \command cat; } <"$1"
    \__sr_far_mark "P;$2"
  ) >|"$__sr_far_tty" &
} 2>/dev/null

# In marks, between which a job's output can fall without harm.
__sr_send_state() (
  PATH=$__sr_path IFS='
'
  for __sr_part in $(\command od -An -v -tx1 | \command tr -d ' \n' | \command fold -w 960); do
    \__sr_far_mark "D;$__sr_part"
  done
)

# These two surround each line. Arguments: the path and the number of a pipe, if it needs one.
__sr_far_begin() {
  case $# in 2) __sr_line=$(\__sr_make_pipe "$@") || \return ;; esac
  \set +m
  \__sr_arm
  \__sr_far_mark 'R'
}

__sr_far_end() {
  "$__sr_builtin" eval "$__sr_builtin $__sr_ignore_keys; $__sr_gate_option"
}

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

__sr_path=$PATH __sr_prompt='$(__sr_gate)'
# Without noflsh, Ctrl-C would drop output.
__sr_open_modes=$(\stty icanon echo isig noflsh icrnl opost onlcr -ixon susp "$__sr_suspend_key" && \stty -g)
__sr_closed_modes=$(\stty -echo -isig && \stty -g)
\unset PS1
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
