# shellcheck shell=sh disable=SC1001,SC2034,SC2154,SC2030,SC2031
# Tells the server which processes share a far shell's terminal, and signals those that it names. far/far_jobs.hpp
# works out whose they are. Without Linux's /proc, only each command's latest job is known.

# Just before a step's end mark, so that the server knows by then where the step has led and what it has left running.
__sr_report_from_afar() {
  case $__sr_kind in bash) \__sr_reset_parser ;; esac
  case ${PWD-} in *[[:cntrl:]]*) \__sr_send_directory ;; esac
  (\__sr_start_afresh; \__sr_survey "${__sr_since-}" "${__sr_watched-}")
  __sr_since=
}

# At the gate. Arguments: a signal or 0, the pids that get it, and those that the server takes to be alive.
__sr_tend_jobs() {
  case $1 in 0) \__sr_survey '' "$3" && \return ;; esac
  \eval "$__sr_builtin kill -s $1 $2; $__sr_builtin kill -s CONT $2"
  # `kill -0` can't tell a zombie, and sh collects none while it is at the gate.
  case $1:${__sr_has_proc-} in KILL:) __sr_own="${__sr_own-} $2" ;; esac
  \__sr_survey 0 "$3"
}

# For a job that has a process group of its own. Arguments: one of its pids, and `nohup` if its text names that.
__sr_note_group() {
  __sr_groups="${__sr_groups-} ${2-}$(\__sr_inspect "$1" && "$__sr_builtin" printf %s "$__sr_group")"
}

# The rest runs in a subshell.

# Lists all processes if one has started since that pid or a watched one has ended, since a list takes a while.
__sr_survey() {
  __sr_list=
  if ! \__sr_find_self; then
    \eval "\\set -- $2 ${!:+$!}"
    for __sr_pid; do
      case " 0 ${__sr_own-} ${__sr_readers-} $__sr_list " in *" $__sr_pid "*) \continue ;; esac
      __sr_list="$__sr_list $__sr_pid"
      "$__sr_builtin" kill -0 "$__sr_pid" && \__sr_far_mark "J;$__sr_pid;0;0;;"
    done
    \__sr_far_mark 'L;all'
    \return 0
  fi
  if \__sr_has_changed "$@"; then \__sr_list_processes; else \__sr_far_mark 'L;'; fi
} 2>/dev/null

__sr_find_self() {
  \__sr_inspect self || \return 1
  __sr_self=$__sr_pid __sr_our_session=$__sr_session __sr_helpers="${__sr_own-} ${__sr_readers-} $__sr_pid"
  case $__sr_parent in "$$") ;; *) __sr_helpers="$__sr_helpers $__sr_parent" ;; esac
}

__sr_list_processes() {
  for __sr_entry in /proc/[0-9]*; do
    \__sr_is_member "${__sr_entry#/proc/}" || \continue
    case $__sr_parent in 1 | "$$") __sr_parent=0 ;; esac
    __sr_name=${__sr_stat#*\(}
    __sr_name=${__sr_name%\)*}
    case $__sr_name in *[!A-Za-z0-9._+-]*) __sr_name='' ;; esac
    __sr_traits=''
    "$__sr_builtin" test -p "$__sr_entry/fd/0" && __sr_traits=p
    \__sr_is_lasting && __sr_traits=n$__sr_traits
    \__sr_far_mark "J;$__sr_pid;$__sr_parent;$__sr_start;$__sr_traits;$__sr_name"
  done
  \__sr_far_mark 'L;all'
} 2>/dev/null

__sr_has_changed() {
  \eval "\\__sr_are_members $2" || \return 0
  __sr_next=${1:-$__sr_self}
  # After 0, a wrap or a long run of pids, a list is the quicker way.
  case $((__sr_next == 0 || __sr_next > __sr_self || __sr_self - __sr_next > 300)) in 1) \return 0 ;; esac
  while "$__sr_builtin" test "$((__sr_next += 1))" -lt "$__sr_self"; do
    \__sr_is_member "$__sr_next" && \return 0
  done
  \return 1
}

__sr_are_members() {
  for __sr_next; do \__sr_is_member "$__sr_next" || \return 1; done
}

# Whether that process lives in the shell's session, and is neither the shell nor one of its helpers.
__sr_is_member() {
  \__sr_inspect "$1" || \return 1
  case $__sr_run_state:$__sr_session in Z:*) \return 1 ;; *:"$__sr_our_session") ;; *) \return 1 ;; esac
  case " $$ $__sr_helpers " in *" $__sr_pid "*) \return 1 ;; esac
  case " $__sr_helpers " in *" $__sr_parent "*) \return 1 ;; esac
}

# Whether nohup has started the process that was last inspected. If its job's text does not say so, as when a script
# has run nohup, it must be as nohup leaves a process, and unlike the leader of its group.
__sr_is_lasting() {
  case "${__sr_groups-} " in *" nohup$__sr_group "*) \return 0 ;; esac
  case $__sr_ignores_hangup in 0) \return 1 ;; esac
  # nohup takes its output off the terminal, which has no name after a hang-up.
  "$__sr_builtin" test -c "/proc/$__sr_pid/fd/1" && ! "$__sr_builtin" test "/proc/$__sr_pid/fd/1" -ef /dev/null && \return 1
  ! (\__sr_inspect "$__sr_group" && "$__sr_builtin" test "$__sr_ignores_hangup" = 1)
}

__sr_inspect() {
  case ${__sr_has_proc-} in '') \return 1 ;; esac
  "$__sr_builtin" read -r __sr_stat <"/proc/$1/stat" || \return 1
  # A name may hold anything, but only numbers follow its last parenthesis.
  __sr_pid=${__sr_stat%%" "*} __sr_fields=${__sr_stat#*\)}
  while case $__sr_fields in *\)*) ;; *) \break ;; esac; do __sr_fields=${__sr_fields#*\)}; done
  case $__sr_fields in *[!A-Za-z0-9\ -]*) \return 1 ;; esac
  \eval "\\set -- $__sr_fields"
  __sr_run_state=$1 __sr_parent=$2 __sr_group=$3 __sr_session=$4 __sr_foreground=$6
  __sr_start=${20} __sr_ignores_hangup=$((${31-0} % 2))
}
