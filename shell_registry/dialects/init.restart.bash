# shellcheck shell=bash disable=SC2059,SC2154,SC2016
# Handing the shell over to a new bash in the same process.

# An exit can't be called off, so the process becomes a new bash with the same state.
__sr_restart() {
  __sr[status]=$1 __sr[options]=$- __sr[phase]=ended
  # A stop that comes now must reach neither this shell nor the subshell that writes the state.
  builtin trap - URG
  builtin trap '' INT
  builtin set +e
  __sr_repair
  __sr_take_hooks
  builtin printf "$__sr_mark" A >|"$__sr_tty"
  builtin local __sr_fd __sr_state
  # While stdin is redirected, bash keeps the control channel above the terminal, or else from 10 up.
  # A far shell has only the terminal.
  for __sr_fd in $((__sr_in + 1)) 0 {254..10} "$__sr_in"; do
    [[ ! ${__sr_far-} && -S /dev/fd/$__sr_fd ]] && builtin break
  done
  exec <&"$__sr_fd" >|"$__sr_tty" 252<&- 253>&- {__sr_state}<<<"$(__sr_dump)"
  builtin trap - INT
  PS1='' PROMPT_COMMAND="{ . /dev/fd/$__sr_state; __sr_resume $__sr_state; } >/dev/null 2>&1" \
    exec "$BASH" --noprofile --norc --noediting +H +o history -i 2<>"$__sr_tty"
}

__sr_dump() {
  builtin local __sr_name IFS=$'\n'
  builtin echo 'unset PROMPT_COMMAND; export -n PS1; shopt -s extglob'
  for __sr_name in $(builtin compgen -v); do
    case $__sr_name in
      BASH* | DIRSTACK | EPOCH* | FUNCNAME | GROUPS | HISTCMD | IFS | LINENO | PIPESTATUS | *RANDOM | _) ;;
      *) builtin declare -p "$__sr_name" ;;
    esac
  done
  builtin declare -f
  builtin shopt -p
  builtin set +o
  builtin echo 'set -m; __sr_protect'
  builtin alias -p
}

__sr_resume() {
  builtin eval "exec $1<&-"
  __sr_set_exit_trap "${__sr[EXIT]-}"
  builtin declare -g PROMPT_COMMAND="$__sr_hook"
  __sr_end 0
}
