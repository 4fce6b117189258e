# shellcheck shell=sh disable=SC1001,SC2154,SC2016
# Writing the shell's state out for the server. shell_state.hpp has its parts.

# Arguments: the file, one that sh has no use for, and a suffix for the file's name.
__sr_save() {
  __sr_state=$1 __sr_called=''
  case $1 in /terminal) \__sr_print_state | \__sr_send_state "${3-}" ;; esac
  \__sr_owns_folder || \return
  case ${3-} in ?*) \command printf '' >|"$1$3" ;; esac
  \__sr_append "$1${3-}" __sr_print_state
}

# state_checkpoints.hpp has the arguments.
__sr_checkpoint() {
  \set -- "$?" "$-" "$@"
  # Otherwise the next program would find our variables in its environment.
  \set +a
  \__sr_pass_checkpoint "$@"
  case $2 in *a*) \set -a ;; esac
  \return "$1"
}

__sr_pass_checkpoint() {
  __sr_number=$3 __sr_saved=''
  case $4${__sr_called-} in nothing) ;; *) __sr_saved=s && \__sr_save "$__sr_state" '' ".$3" ;; esac
  \shift 4
  while "$__sr_direct" test "$#" -gt 1; do
    \__sr_is_function "$1" && __sr_called=f
    \shift
  done
  __sr_directory=${PWD-}
  case $__sr_directory in *[[:cntrl:]]*) __sr_directory= ;; esac
  \__sr_mark "C;$__sr_step;$__sr_number;$__sr_saved${__sr_called-};$__sr_directory"
  # A stop within `command eval` has ended only that.
  case ${__sr_abandoned-} in ?*) \__sr_abandon "$__sr_abandoned" ;; esac
}

# Whether the word names a function or an alias. The first test spares a program the fork, and the second tells a
# builtin from a function.
__sr_is_function() {
  \command eval 'PATH=/dev/null \command -v -- "$1" || \set --' >/dev/null || \return
  case $# in 0) \return 1 ;; esac
  case $(LC_ALL=C \command -V -- "$1") in "$1 is a"*function* | "$1 is a"*lias*) ;; *) \return 1 ;; esac
}

__sr_print_state() {
  \export -p
  \command printf '\0umask \\command umask '
  \command umask
  \command printf '\0\0\0\0\0#traps\n'
  \trap
  \command printf '#limits\n'
  # shellcheck disable=SC3045 # dash and BusyBox have -a
  \command ulimit -a
  \command printf '\0'
}
