# shellcheck shell=bash disable=SC2059,SC2154,SC2016
# Writing the shell's state out for the server. shell_state.hpp has its parts.

# Arguments: the file, what may have changed, and a suffix for the file's name.
__sr_save() {
  __sr[called]=''
  if [[ $1 == /terminal ]]; then
    __sr_print_state "${2-}" '' | __sr_send_state "${3-}"
  # The folder may have been deleted, and another user's may have taken its name.
  elif [[ $1 && -O ${1%/*} ]]; then
    # Under `ulimit -f`, a large file would end the shell.
    builtin trap '' XFSZ
    # ext4 writes a file to the disk once it has been emptied, so those that the server has made are appended to.
    [[ ${3-} ]] && builtin : >|"$1$3" 2>|"$1.traps"
    __sr_print_state "${2-}" "$1.traps" >>"$1${3-}"
    builtin trap - XFSZ
  fi
}

# state_checkpoints.hpp has the arguments.
__sr_checkpoint() {
  builtin local __sr_code="$?" __sr_change="$2" __sr_flags='' __sr_name
  [[ $BASHPID == "$$" ]] || builtin return "$__sr_code"
  [[ ${__sr[called]-} ]] && __sr_change=anything
  [[ $__sr_change == nothing ]] || { __sr_flags=s; __sr_save "${__sr[state]}" "$__sr_change" ".$1"; }
  for __sr_name in "${@:3:$#-3}"; do
    { builtin declare -F -- "$__sr_name" || builtin alias -- "$__sr_name"; } >/dev/null && __sr[called]=f
  done
  __sr_name=${PWD-}
  [[ $__sr_name == *[[:cntrl:]]* ]] && __sr_name=
  __sr_mark "C;${__sr[step]};$1;$__sr_flags${__sr[called]-};$__sr_name"
  builtin return "$__sr_code"
}

# Arguments: what may have changed, and a scratch file if there is one. The first is `anything`, `variables`, or the
# names of some, each after a comma.
#
# bash takes quadratic time to list its variables or functions, and heeds no signal meanwhile. So that is left to a
# child with two seconds of processor time, unless the shell has worked too little to have made thousands of them.
__sr_print_state() {
  if [[ $1 == ,* ]]; then
    builtin printf +
    # Some may never have been set.
    builtin eval "\\builtin declare -p -- ${1//,/ } || \\builtin :"
    builtin printf '\0='
    builtin return
  fi
  builtin local __sr_now=''
  if __sr_has_worked_little "${__sr[small_at]:-0}"; then
    __sr_print_names "$@"
  else
    __sr[small_at]=''
    (
      builtin ulimit -t 2
      __sr_print_names "$@"
      __sr_has_worked_little 0
    ) || {
      # The child was killed, or else there is so much that the next save needs one too.
      (($? == 1)) || builtin return 0
      __sr_now=''
    }
  fi
  __sr[small_at]=$__sr_now
  [[ $1 == variables ]] && builtin printf '=' && builtin return
  builtin alias -p
  builtin printf '\0#traps\n'
  builtin trap -p {1..31}
  builtin printf '#limits\n'
  builtin ulimit -a
  builtin printf '#completions\n'
  builtin complete -p
  builtin printf '\0'
}

# Leaves the process's processor time in `__sr_now`, and succeeds if that is within 10 ms of the argument.
__sr_has_worked_little() {
  builtin local REPLY
  builtin read -rd ' ' </proc/self/schedstat && ((__sr_now = REPLY)) && ((__sr_now - $1 < 10000000))
} 2>/dev/null

# The parts up to the aliases, with the same arguments.
__sr_print_names() {
  builtin declare -p
  builtin printf '\0'
  builtin set +o
  builtin shopt -p
  builtin umask -p
  builtin printf 'dirs -c'
  builtin local __sr_index
  for ((__sr_index = ${#DIRSTACK[@]} - 1; __sr_index > 0; --__sr_index)); do
    builtin printf '; builtin pushd -n -- %q' "${DIRSTACK[__sr_index]}"
  done
  builtin printf '\n\0'
  [[ $1 == variables ]] && builtin return
  builtin local -a __sr_names
  if [[ $2 ]]; then
    builtin compgen -A function >>"$2" && builtin mapfile -t __sr_names <"$2"
  else
    builtin mapfile -t __sr_names < <(builtin compgen -A function)
  fi
  # A bash that was built without readline has no compgen.
  [[ ${__sr_names-} ]] || builtin declare -F
  builtin printf '%s\n' "${__sr_names[@]}" "${!BASH_ALIASES[@]}"
  builtin printf '\0'
  builtin declare -f
  builtin printf '\0'
  [[ ${__sr_names-} ]] && __sr_print_origins
  builtin printf '\0'
}

# For the caller's `__sr_names`. bash tells a function's file only under `extdebug`, which also sets -E and -T.
# `__sr_abandon` evaluates `__sr_undo` if a stop cuts this short.
__sr_print_origins() {
  builtin local __sr_undo='builtin shopt -u extdebug'
  builtin shopt -q extdebug && __sr_undo='builtin set +ET'
  [[ -o errtrace ]] && __sr_undo+='; builtin set -E'
  [[ -o functrace ]] && __sr_undo+='; builtin set -T'
  builtin shopt -s extdebug
  builtin declare -F -- "${__sr_names[@]}"
  builtin eval "$__sr_undo"
}
