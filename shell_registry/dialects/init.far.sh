# shellcheck shell=sh disable=SC1001,SC2154,SC2016,SC2030,SC2031,SC2034,SC2094,SC2059,SC2064,SC3010,SC3044
# Gives a shell that has nothing but its terminal a control channel, so that its dialect's script can drive it.
# It is for bash, zsh and sh alike, and far.hpp lists the marks that it prints.
#
# The shell's prompt is a gate: before each line is read, it switches echo off and discards all input up to the
# server's word. So nothing that a command left unread can run, however late it arrives. The line that follows
# only fetches the real one, which neither a line editor nor the history sees.
#
# Job control is off, so that the shell gets Ctrl-C too. That stands in for the alert.
#
# IFS may be anything, and read-only. So `read` takes whole lines, and lists are split by `eval`.

# Keys are ignored from the end of a line to the gate, since a late key would cut the gate short.
__sr_ignore_keys="trap '' INT QUIT"

__sr_arm() {
  __sr_on_interrupt='{ \__sr_signalled "$?"; } 2>/dev/null'
  "$__sr_builtin" trap "$__sr_on_interrupt" INT QUIT
}

__sr_signalled() {
  # zsh runs a trap even in the middle of a builtin's write, and the next builtin writes that text again.
  case $__sr_kind in zsh) \builtin true >/dev/null ;; esac
  # An old bash that unwinds from here takes this trap for running ever after, if another has run within it. So it
  # gets no alert, and there is no `command test`, which in bash 3.2 sets off the ERR trap even as a condition.
  case $(($1 > 128)) in 0) case $(\__sr_ask_whether_to_go_on) in ?*) \return 0 ;; esac ;; esac
  case $__sr_kind:${BASH_VERSION-} in sh:?*) \__sr_abandon ;; *) "$__sr_builtin" kill -URG "$$" ;; esac
}

__sr_far_mark() {
  "$__sr_builtin" printf '\033]%s;%.4000s\a' "$__sr_far" "$1" >|"$__sr_far_tty"
}

# Discards input up to a line that ends in the nonce and one of its arguments. Succeeds for the first of them.
__sr_await() {
  __sr_failures=0
  while "$__sr_builtin" test "$__sr_failures" -lt 1000; do
    # A Ctrl-D is discarded like the rest, but a terminal that has gone fails for ever.
    "$__sr_builtin" read -r __sr_line || __sr_failures=$((__sr_failures + 1))
    case $__sr_line in
      *"$__sr_far $1 "*) \return 0 ;;
      *"$__sr_far $2 "*) \return 1 ;;
      *"$__sr_far jobs "*) \eval "\\__sr_tend_jobs ${__sr_line##*"$__sr_far jobs "}" ;;
    esac
  done
}

# These run in a subshell.

# Undoes what a command may have set.
__sr_start_afresh() {
  "$__sr_builtin" trap '' INT QUIT TSTP
  case $__sr_kind in zsh) \builtin emulate -R sh ;; esac
  \set +efuvx
  # Either may be read-only.
  "$__sr_builtin" eval '\export PATH="$__sr_path" LC_ALL=C'
} 2>/dev/null

__sr_gate() {
  \__sr_start_afresh
  (\__sr_close_gate)
  \__sr_keep_gate
}

__sr_close_gate() {
  \exec stty "$__sr_closed_modes"
} <>"$__sr_far_tty" >/dev/null 2>&1

__sr_keep_gate() {
  # The line was stopped before it had opened its pipe, so the reader still waits for that.
  "$__sr_builtin" test -p "${__sr_fifo-}" && \command rm -f "$__sr_fifo" <>"$__sr_fifo"
  until \__sr_far_mark G && \__sr_await go again; do "$__sr_builtin" test -t 0 || \return; done
} <>"$__sr_far_tty" >/dev/null 2>&1

__sr_receive() {
  \__sr_start_afresh
  __sr_pid='' __sr_start=''
  \__sr_inspect self
  "$__sr_builtin" printf '__sr_since=${__sr_since:-%s} __sr_birth="%s;%s"; ' "$__sr_pid" "$__sr_pid" "$__sr_start"
  \__sr_decode
  \exec stty "$__sr_open_modes" rows "$__sr_rows" cols "$__sr_cols"
} <>"$__sr_far_tty" 2>/dev/null

# A REPL takes Ctrl-C for itself, but the shell learns of it only when the REPL ends. The server knows which it was.
# No answer means stop, since a further key can end this subshell.
__sr_ask_whether_to_go_on() {
  \__sr_start_afresh
  # A child that zsh forks while the key's signal is queued runs the trap too. It should have died of that signal.
  if \__sr_inspect self && "$__sr_builtin" test "$__sr_parent" != "$$"; then
    "$__sr_builtin" kill -s KILL "$__sr_parent"
    \return 0
  fi
  __sr_modes=$(\command stty -g)
  \command stty "$__sr_closed_modes"
  \__sr_far_mark 'Q'
  \__sr_await stop on || "$__sr_builtin" printf on
  \command stty "$__sr_modes"
} <>"$__sr_far_tty"

# Makes the pipe, whose name goes as soon as the command has opened it. Prints the pids of all readers, since a job may
# keep one going.
__sr_make_pipe() {
  \__sr_start_afresh
  \command mkfifo -m 600 "$1" || \return
  (
    "$__sr_builtin" trap '\command rm -f "$__sr_fifo"' HUP TERM
    { \command rm -f "$1" && \command cat; } <"$1"
    \__sr_far_mark "P;$2"
  ) >|"$__sr_far_tty" &
  \eval "\\set -- ${__sr_readers-} $!"
  for __sr_pid; do
    "$__sr_builtin" kill -0 "$__sr_pid" && "$__sr_builtin" printf '%s ' "$__sr_pid"
  done
} 2>/dev/null

# Sends the state in marks, between which a job's output can fall without harm. The argument is ".N" at checkpoint N.
__sr_send_state() (
  \__sr_start_afresh
  \__sr_far_mark "S;${1#.}"
  \eval "\\set -- $(\command od -An -v -tx1 | \command tr -d ' \n' | \command fold -w 960 | \command tr '\n' ' ')"
  for __sr_part; do
    \__sr_far_mark "D;$__sr_part"
  done
)

# For a name that no mark could hold as it is.
__sr_send_directory() (
  \__sr_start_afresh
  \__sr_far_mark "W;$("$__sr_builtin" printf %s "$PWD" | \command od -An -v -tx1 | \command tr -d ' \n')"
)

# These two surround each line. Arguments: the path and the number of a pipe, if it needs one.
__sr_far_begin() {
  __sr_fifo=${1-}
  case $# in 2) __sr_readers=$(\__sr_make_pipe "$@") || \return ;; esac
  \set +m
  \__sr_arm
  # Under `set -a`, programs would inherit these. sh can't help that.
  case $__sr_kind:$- in bash:*a* | zsh:*a*)
    \builtin typeset -g +x __sr_birth __sr_fd __sr_fifo __sr_groups __sr_on_interrupt __sr_readers __sr_since \
      __sr_undo_option __sr_watched
    ;;
  esac
  \__sr_far_mark "R;$__sr_birth"
}

__sr_far_end() {
  "$__sr_builtin" eval "$__sr_builtin $__sr_ignore_keys; $__sr_gate_option"
}

# Only under posix_traps does zsh's subshell for the gate ignore Ctrl-C from its very start. Any call of a function would
# then erase the EXIT trap, so this is the last one before the gate, and the next line starts by undoing it.
__sr_shield_gate() {
  \builtin setopt no_local_options
  [[ -o posix_traps ]] || __sr_undo_option='\builtin unsetopt posix_traps; __sr_undo_option='
  \builtin setopt posix_traps
}

# A zsh that we have driven keeps the terminal when it exits. zsh takes that back after each job, as bash does.
__sr_take_terminal_back() {
  \builtin setopt local_options no_all_export
  if \__sr_inspect self && "$__sr_builtin" test "$__sr_foreground" != "$__sr_group"; then
    \set -m; (\:); \set +m
  fi
}
