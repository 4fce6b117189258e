# shellcheck shell=sh disable=SC1001,SC2016,SC2030,SC2031,SC2034,SC2119,SC2120,SC2154,SC2317
# What becomes of a far shell's jobs when it ends. The dialects' EXIT traps call the first two functions.
# Within a trap, a bare `return` would give the status from before it.

# The shell has been closed, or its connection has gone.
__sr_hang_up_jobs() (
  \__sr_start_afresh
  \__sr_end_jobs
  \return 0
)

# A command has run `exit`. The connection would end with this process, and nothing could reach the jobs after that.
# So if there are any, this does not return. Arguments: the status, and the command's EXIT trap if that is still due.
__sr_linger() {
  (\__sr_start_afresh; \__sr_find_jobs && \__sr_list_processes) || \return 0
  # The trap comes first, and often ends in `exit`.
  case $__sr_kind in
    bash) \eval 'exit() { \__sr_exit_after_jobs "${1-$?}"; }' ;;
    sh) __sr_exit() { \__sr_exit_after_jobs "${1-$?}"; } ;;
  esac
  __sr_code=$1
  { ("$__sr_builtin" exit "$1") && \:; \eval "${2-}"; } 2>|"$__sr_far_tty"
  \__sr_exit_after_jobs "$__sr_code"
}

__sr_exit_after_jobs() {
  if \__sr_inspect self && "$__sr_builtin" test "$__sr_pid" = "$$"; then
    "$__sr_builtin" trap '\:' INT QUIT HUP
    # The reader of a process substitution would wait for these.
    \exec <"$__sr_far_tty" >/dev/null 2>&1
    (\__sr_outlast_jobs)
  fi
  "$__sr_builtin" exit "$1"
} 2>/dev/null

# When the connection goes, only the session's leader gets a hang-up. zsh and sh run no trap until the command's program
# has ended, and nor does a bash that has just forked one. Nothing but reading could wait for that event, so a helper
# looks once a second.
__sr_start_watcher() {
  \__sr_inspect self && "$__sr_builtin" test "$__sr_session" = "$$" || \return 0
  __sr_watcher=$( (\__sr_watch_terminal) >/dev/null 2>&1 & "$__sr_builtin" printf %s "$!")
  __sr_own=$__sr_watcher
}

# The rest runs in a subshell.

__sr_watch_terminal() {
  \__sr_start_afresh
  # zsh would run its hooks.
  case $__sr_kind in zsh) \builtin cd -q / ;; *) \command cd / ;; esac || \return 0
  while "$__sr_builtin" test -t 0; do \command sleep 1 || "$__sr_builtin" test "$?" -gt 128 || \return 0; done
  \__sr_find_jobs && \__sr_terminate_jobs
  # No new search, which would find the shell's traps at work.
  \eval "\\set -- $__sr_found"
  for __sr_next; do \__sr_is_member "$__sr_next" && "$__sr_builtin" kill -s KILL "$__sr_next"; done
  # The shell's trap ends this helper first of all. A shell that gets no further in a second is stuck, and may spin.
  __sr_tenths=0
  while "$__sr_builtin" test "/proc/$$/exe" -ef /proc/self/exe; do
    \__sr_pause_within 10 || { \__sr_end_stuck_shell; \return 0; }
  done
} <"$__sr_far_tty"

# Only the shell knows which of its jobs nohup has started, but a hang-up spares just those.
__sr_end_stuck_shell() {
  for __sr_entry in /proc/[0-9]*; do
    \__sr_is_member "${__sr_entry#/proc/}" && "$__sr_builtin" test "$__sr_start" -ge "$__sr_taken_over" &&
      "$__sr_builtin" kill -s HUP "$__sr_pid"
  done
  "$__sr_builtin" kill -s KILL "$$"
}

# Waits until the jobs have ended. Ctrl-C or a hang-up ends them.
__sr_outlast_jobs() {
  \__sr_start_afresh
  \__sr_find_jobs || \return 0
  \command stty "$__sr_open_modes" -echo
  \__sr_list_processes
  __sr_dismissed=''
  "$__sr_builtin" trap '__sr_dismissed=1' INT QUIT HUP TERM
  \__sr_far_mark Y
  while "$__sr_builtin" test -t 0 && "$__sr_builtin" test -z "$__sr_dismissed"; do
    \command sleep 1
    \eval "\\__sr_are_members $__sr_found" && \continue
    \__sr_list_processes
    \__sr_find_jobs || \break
  done
  \__sr_end_jobs
  \command stty "$__sr_open_modes"
}

# Leaves in $__sr_found the processes that are to end with the shell. Fails if there are none.
__sr_find_jobs() {
  \__sr_find_self || \return 1
  __sr_found='' __sr_our_group=$__sr_group
  for __sr_entry in /proc/[0-9]*; do
    \__sr_is_member "${__sr_entry#/proc/}" || \continue
    # What was there before we took the shell over is not ours to end.
    case "${__sr_groups-} " in
      *" $__sr_group "*) ;;
      *) case $((__sr_group == __sr_our_group && __sr_start >= __sr_taken_over)) in 0) \continue ;; esac ;;
    esac
    \__sr_is_lasting || __sr_found="$__sr_found $__sr_pid"
  done
  "$__sr_builtin" test -n "$__sr_found"
} 2>/dev/null

__sr_end_jobs() {
  # The watcher would take this subshell for a job.
  \__sr_inspect "${__sr_watcher:-none}" && "$__sr_builtin" test "$__sr_session" = "$$" && "$__sr_builtin" kill -s KILL "$__sr_watcher"
  \__sr_find_jobs && \__sr_terminate_jobs && \__sr_find_jobs && \eval "$__sr_builtin kill -s KILL $__sr_found"
} 2>/dev/null

# Sends TERM to what was found, and waits for up to $__sr_grace tenths of a second.
__sr_terminate_jobs() {
  "$__sr_builtin" trap '' INT QUIT HUP TERM
  __sr_tenths=0
  \eval "\\set -- $__sr_found"
  "$__sr_builtin" kill -s TERM "$@"
  "$__sr_builtin" kill -s CONT "$@"
  for __sr_next; do
    while \__sr_is_member "$__sr_next" && \__sr_pause_within "$__sr_grace"; do \:; done
  done
  \return 0
}

# Pauses, or fails once $__sr_tenths, which counts the pauses in tenths of a second, has reached the argument.
__sr_pause_within() {
  "$__sr_builtin" test "$((__sr_tenths += 1))" -le "$1" || \return 1
  \command sleep 0.1 || { \command sleep 1; __sr_tenths=$((__sr_tenths + 9)); }
}
