# shellcheck shell=bash disable=SC2154,SC2016
# What happens when bash is about to exit. If an error is the cause, only the command ends.

# The EXIT trap. Arguments: the status, and that of the latest pipeline. Fails if the shell is to restart.
__sr_exiting() {
  [[ ${__sr[phase]-} == abandoned ]] || __sr[status]=$1
  [[ $BASHPID == "$$" ]] || builtin return 0
  if [[ ${__sr[phase]-} == resting ]] || __sr_exit_was_asked "$1" "$2"; then
    [[ ${__sr[phase]-} == running ]] && __sr_leave "$1"
  elif [[ ! ${__sr[phase]-} ]]; then
    # An interactive bash would have got past this error in a start-up file, unless `set -e` is on.
    [[ -o errexit ]] || __sr_mark U
  elif __sr_is_within_step; then
    # Under `set -e` bash exits from the very place of an error, so there is still a line to go back to.
    # Otherwise a signal is the cause.
    [[ -o errexit && -t $__sr_in ]] && __sr_abandon "$1"
  elif [[ -t $__sr_in || -t 1 ]]; then
    # That is the status of a fork that has failed.
    __sr[can_fork]=$(($1 != 254))
    __sr_prepare_restart
    builtin return 1
  fi
  [[ ${__sr_far-} ]] && __sr_hang_up_jobs
  builtin return 0
}

# `builtin exit` gets past our function, as does any `exit` in POSIX mode. Unlike an error, it sets no $PIPESTATUS.
__sr_exit_was_asked() {
  [[ ${__sr[exiting]+asked} ]] || { ! __sr_is_within_step && [[ $1 == 0 || ( ! -o errexit && $1 != "$2" ) ]]; }
}

# Whether the step's redirections are in force. bash then keeps the old stdin just above the terminal.
__sr_is_within_step() {
  [[ -t 0 ]] || builtin true 1<&"$((__sr_in + 1))"
}

__sr_leave() {
  builtin local - directory="${PWD-}"
  builtin set +euvx +o pipefail
  [[ $directory == *[[:cntrl:]]* ]] && directory=
  __sr_mark "X;${__sr[step]};$1;$directory"
  __sr_restore_aliases
  [[ ${__sr[state]} ]] && __sr_save "${__sr[state]}"
  [[ ${__sr_far-} ]] && __sr_linger "$1" "${__sr[EXIT]-}"
}

__sr_prepare_restart() {
  [[ ${__sr[phase]-} == running ]] && __sr[options]=$- __sr[phase]=abandoned
  # A stop must not cut the hand-over short, and has nothing left to end.
  builtin trap '' INT URG
  __sr_repair
  __sr_mark A
  builtin jobs -n
  builtin jobs %% && __sr_mark "R;${__sr[step]-};j"
  builtin return 0
} >/dev/null

# The exit can't be called off, so the process becomes a new bash. That loads the state as its $BASH_ENV, and
# reads on in the control channel. Arguments: the positional parameters.
__sr_hand_over() {
  builtin local __sr_stderr __sr_channel __sr_script=-s __sr_state="${__sr[scratch]-}"
  # bash finds the terminal by its stderr.
  exec {__sr_stderr}>&2 2<>"$__sr_tty" 252<&- 253>&-
  [[ ${__sr_far-} ]] && __sr_far_hand_over "$@"

  if [[ $- != *s* ]]; then
    for ((__sr_channel = __sr_in - 1; __sr_channel > 3; --__sr_channel)); do
      [[ -p /dev/fd/$__sr_channel ]] && builtin break
    done
    exec {__sr_channel}<"/dev/fd/$__sr_channel"
    __sr[unsettled]=$__sr_channel __sr_script=/dev/fd/$__sr_channel
  elif [[ -e /dev/fd/0 ]]; then
    __sr[unsettled]=0 __sr_script=/dev/fd/0
  fi
  builtin trap '' XFSZ
  # A file needs no fork, which may be what has failed.
  if ! { [[ -O ${__sr_state%/*} ]] && __sr_dump ": >|${__sr_state@Q}" >|"$__sr_state" && [[ -r $__sr_state ]]; } 2>/dev/null; then
    exec {__sr_state}< <(__sr_dump 'eval "exec ${BASH_ENV##*/}<&-"')
    __sr_state=/dev/fd/$__sr_state
  fi
  builtin trap - XFSZ
  BASH_ENV=$__sr_state __sr_become_bash "$__sr_script" "$@"
}

# Arguments: the script or -s, and the positional parameters.
__sr_become_bash() {
  [[ $1 == -s ]] && builtin set -- -s -- "${@:2}"
  builtin set -- --noprofile --norc -m "$@"
  builtin shopt -q login_shell && builtin set -- --login "$@"
  builtin set -- "$BASH" "$@"
  # See `__sr_take_sources`. bash exports no arrays.
  [[ -x /usr/bin/env && $1 != *=* ]] && builtin set -- /usr/bin/env 'BASH_SOURCE=' "$@"
  # Otherwise `exec` would end the jobs that are suspended.
  builtin disown -a
  # The new shell could not trap a signal that it found ignored.
  builtin trap : INT QUIT URG
  builtin export -n POSIXLY_CORRECT SHELLOPTS BASHOPTS
  exec "$@"
}

# Prints a script that brings the state back. Argument: what it does first.
__sr_dump() {
  builtin local __sr_index
  # A bash that is named sh starts in POSIX mode, in which it can't parse our functions.
  builtin echo "trap : INT; set +o posix; $1; exec {__sr_stdout}>&1 &>/dev/null; unset -v BASH_ENV; shopt -s extglob"
  builtin printf '%s\n' "$__sr_take_sources"
  builtin declare -f "${__sr_functions[@]}"
  builtin echo __sr_find_terminal
  for ((__sr_index = ${#DIRSTACK[@]} - 1; __sr_index > 0; --__sr_index)); do
    builtin printf 'pushd -n -- %q\n' "${DIRSTACK[__sr_index]}"
  done
  # These describe the process or the place in the code. The rest of bash's own can't be assigned.
  builtin unset -v BASHPID BASH_CMDS BASH_COMMAND BASH_SUBSHELL DIRSTACK EPOCHREALTIME EPOCHSECONDS FUNCNAME GROUPS \
    HISTCMD LINENO RANDOM SRANDOM
  builtin declare -p
  builtin echo '__sr_use_sources __sr_inner'
  builtin trap -p {1..64}
  builtin complete -p
  builtin printf '%s\n' 'trap - XFSZ; __sr_restore_traps; __sr_protect' \
    'exec >&"$__sr_stdout" 2>&"$__sr_stderr" {__sr_stdout}>&- {__sr_stderr}>&-; unset -v __sr_stdout __sr_stderr' '{'
  builtin declare -f
  ((${__sr[can_fork]-1})) && __sr_dump_origins
  builtin set +o
  builtin shopt -p
  # A subshell may have switched it off.
  [[ $BASHOPTS == *expand_aliases* ]] && builtin echo 'shopt -s expand_aliases'
  builtin alias -p
  # bash is about to note the name of its script there.
  builtin echo 'builtin unset -n BASH_SOURCE'
  # It would also load a debugger. `__sr_settle` switches this on again.
  builtin echo 'builtin shopt -q extdebug && __sr[extdebug]=1 && builtin shopt -u extdebug; } &>/dev/null'
} 2>/dev/null

# A function that looks for its own file is defined again, with that file.
__sr_dump_origins() (
  builtin shopt -s extdebug
  builtin mapfile -t __sr_names < <(builtin compgen -A function -X '__sr_*')
  builtin mapfile -d '' __sr_listings < <(for __sr_name in "${__sr_names[@]}"; do
    builtin declare -F -- "$__sr_name" && builtin declare -f -- "$__sr_name" && builtin printf '\0'
  done)
  for __sr_listing in "${__sr_listings[@]}"; do
    [[ $__sr_listing == *BASH_SOURCE* ]] || builtin continue
    __sr_origin=${__sr_listing%%$'\n'*}
    builtin printf '__sr_define_at %q %q\n' "${__sr_origin#* }" "${__sr_listing#*$'\n'}"
  done
)
