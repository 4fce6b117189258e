# shellcheck shell=sh disable=SC1001,SC2154,SC2016,SC2034,SC3038
# A failure under `set -e` makes sh exit, unless it has an ERR trap. That can't be called off, so the process becomes
# a new sh with the same state. init.sh continues this file.

# Arguments: the name of a list of words, and a word.
__sr_enlist() {
  \eval "case \" \${$1-} \" in *\" \$2 \"*) ;; *) $1=\"\${$1-} \$2\" ;; esac"
}

# For the text of a function, which sh.cpp puts into `__sr_function_NAME` on one line.
__sr_newline='
'

# Argument: the status.
__sr_prepare_restart() {
  __sr_options=$- __sr_running='' __sr_status=$1 __sr_abandoned=$1 __sr_lost=f
  \__sr_drop_job_news
  \command jobs %% && __sr_lost=fj
  \__sr_disarm
  \__sr_mark A
  \__sr_mark "R;$__sr_step;$__sr_lost"

  __sr_program=$(PATH=$__sr_path && \command -v -- "${0#-}")
  # shellcheck disable=SC3013 # dash and BusyBox have -ef
  \command test -e /proc/self/exe && ! \command test "$__sr_program" -ef /proc/self/exe && __sr_program=/proc/self/exe
  # Only BusyBox has -a, and it goes by its name.
  __sr_muted=''
  (\exec -a sh "$__sr_program" -c :) && __sr_muted=1
  for __sr_fd in 9 8 7 6 5 4 3; do
    \command eval "\\command true >&$__sr_fd" || \break
  done
} >/dev/null

# Arguments: the positional parameters.
__sr_restart() {
  \eval "\\exec $__sr_fd<<END
\$(\\__sr_dump 2>/dev/null)
END"
  # The new shell could not trap a signal that it found ignored.
  \trap '\:' INT QUIT URG
  case $__sr_muted in '')
    ENV='' \exec "$__sr_program" -isc "\\eval \"\$(PATH=\$1; \\command cat <&$__sr_fd)\" 2>/dev/null; \\shift" "$0" "$__sr_path" "$@"
    ;;
  esac
  # BusyBox would end after a command that it was given. It also greets, so stdout is muted until the next step.
  ENV=/proc/self/fd/$__sr_fd \exec -a sh "$__sr_program" -is -- "$@" >/dev/null
}

# Prints a script that brings the state back. It runs in a subshell.
__sr_dump() {
  \command unset PPID LINENO RANDOM EPOCHSECONDS EPOCHREALTIME OPTIND FUNCNAME
  \command printf '%s\n' "\\unset ENV; \\exec $__sr_fd<&-"
  \set
  \export -p
  \command printf '%s\n' '\eval "${__sr_far_script-}"; \eval "$__sr_script"; \__sr_set_exit_trap "$__sr_exit_trap"'
  \readonly -p | PATH=$__sr_path \command sed 's/^readonly \([A-Za-z_0-9]*\).*/\\command readonly \1/p; d'
  \eval "\\set -- ${__sr_traps-}"
  for __sr_name; do
    \command printf '\\command trap -- "$__sr_trap_%s" %s\n' "$__sr_name" "$__sr_name"
  done
  \__sr_list_aliases | while \command read -r __sr_name; do
    \command printf '\\command alias '
    \command alias "${__sr_name%=}"
  done
  \set | PATH=$__sr_path \command sed -n 's/^__sr_function_\([A-Za-z_0-9]*=\).*/\1/p' | while \command read -r __sr_name; do
    case $(LC_ALL=C \command -V "${__sr_name%=}") in
      *function*) \command printf '\\command eval "$__sr_function_%s"\n' "${__sr_name%=}" ;;
    esac
  done
  \set +o
  \command printf '%s\n' '\__sr_disarm; ${__sr_far+"__sr_far_end"}'
}
