# shellcheck shell=bash disable=SC2004,SC2154,SC2016,SC2064,SC2086
# `set -e` ends the command instead of the shell, which takes our own ERR and EXIT traps. So `trap` is a
# function that puts a command's traps beside ours, and that shows only the command's. So it is with
# INT and TERM, which would end a shell that had no trap for them.

# A program that Ctrl-C ends sets off the ERR trap, and the alert then runs within that. bash would never run
# the trap again if the alert unwound from there, so that is left to the trap itself.
__sr_alerted() {
  [[ ${FUNCNAME[*]} == *source ]] || __sr_is_within_step || builtin return 0
  # If the alert unwound from within the EXIT trap, bash would never run that again. That trap ends the step in any
  # case.
  __sr_is_within_exit_trap && builtin return 0
  if [[ ${__sr[phase]-} == running && ! ${__sr[err_lost]-}${__sr[in_action]-} ]]; then
    __sr_try_err_trap
    __sr[deferred]=${__sr[err_busy]}
    if [[ ${__sr[deferred]} ]]; then
      builtin trap "$__sr_on_failure" ERR
      # Should the command end first, `__sr_rest` must forget this.
      __sr[plain]=''
      builtin return 0
    fi
  fi
  __sr_abandon 130
}

# Under `set -e` an alert can come before that trap has called our function. A subshell then can't run one of its own.
__sr_is_within_exit_trap() {
  [[ ${FUNCNAME[*]} == *__sr_exiting* ]] && builtin return 0
  [[ -o errexit ]] || builtin return 1
  # Ctrl-C follows the alert closely. If it ended the subshell, bash would unwind from here.
  builtin trap '' INT
  (builtin trap 'builtin exit 0' EXIT; builtin exit 3)
  builtin set -- "$?"
  __sr_restore_signal_traps
  (($1 == 3))
}

__sr_try_err_trap() {
  __sr[err_busy]=1
  # The ERR trap may have yet to find that `set -e` is on.
  builtin local -
  builtin set +e
  builtin trap '__sr[err_busy]=' ERR
  ((0))
  builtin return 0
}

__sr_failed() {
  __sr[in_action]=''
  # bash 4.4 goes on after a job has died of Ctrl-C.
  [[ ${__sr[deferred]-} || ${BASH_VERSINFO[0]}:$1 == 4:130 ]] && __sr_abandon 130
  [[ -o errexit && ${__sr[phase]-} == running && $BASHPID == "$$" ]] || builtin return 0
  builtin local file="${BASH_SOURCE[1]-}"
  [[ $file == bash || $file == "${__sr[file]}" || $file == /dev/fd/* || $file == *[[:cntrl:]]* ]] && file=
  __sr_mark "F;${__sr[step]};$2;$file"
  __sr_abandon "$1"
}

# A command that has no file has its text in __sr[text], if it may set a trap.
__sr_print_script() {
  [[ $1 == bash ]] && builtin set -- "${__sr[file]}"
  if [[ -f $1 && $1 != /dev/fd/* ]]; then builtin printf %s "$(<"$1")"; else builtin printf %s "${__sr[text]-}"; fi
}

__sr_set_exit_trap() {
  __sr[EXIT]=$1
  # The hand-over stands outside the redirection, since the new shell keeps this one's stderr.
  builtin trap '{ \__sr_exiting "$?" "${PIPESTATUS-}"; } 2>/dev/null || \__sr_hand_over "$@"
    { \__sr_status && ((1)); } 2>/dev/null; '"$1" EXIT
}

__sr_restore_traps() {
  __sr_set_exit_trap "${__sr[EXIT]-}"
  __sr_restore_signal_traps
}

__sr_restore_signal_traps() {
  builtin local action="${__sr[INT]-$__sr_on_alert}"
  # A stop can set off the command's trap, so an `exit` there ends only the command. A far shell learns of a stop by
  # this very signal.
  [[ ${__sr[INT]-} ]] && action='case $((__sr[cleaning] = __sr[trapped] = 1)) in *) '$action'
    esac; __sr[cleaning]=; '${__sr_on_interrupt-}
  builtin trap -- "$action" INT
  # Before bash 5.2, a job that is killed at once would take the signal for its parent's trap.
  ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 502)) || builtin trap -- "${__sr[TERM]-#}" TERM
}

__sr_set_err_trap() {
  # `case` notes the status and the line without changing what the action sees.
  builtin trap 'case $((__sr[failure] = $?, __sr[line] = LINENO, __sr[in_action] = 1))${__sr[deferred]-} in 1) '"$1"'
    esac; { \__sr_failed "${__sr[failure]}" "${__sr[line]}"; } 2>/dev/null' ERR
  # -E is on for the sake of our own trap. It stays on only if the script that sets this one asks for it.
  builtin local asks='set( +[^[:space:];]+)* +-[[:alpha:]]*E|errtrace' script=''
  [[ $1 ]] && script=$(__sr_print_script "${BASH_SOURCE[3]-}")
  [[ $1 && ! $script =~ $asks ]] && builtin set +E
  builtin return 0
}

__sr_list_traps() {
  builtin local name urg
  urg=$(builtin kill -l URG)
  (($#)) || builtin set -- EXIT {1..64} DEBUG ERR RETURN
  for name; do
    __sr_name_trap
    case $name in
      EXIT | DEBUG | ERR | RETURN) [[ ${__sr[$name]-} ]] && builtin printf 'trap -- %s %s\n' "${__sr[$name]@Q}" "$name" ;;
      INT | TERM) [[ ${__sr[$name]+set} ]] && builtin printf 'trap -- %s SIG%s\n' "${__sr[$name]@Q}" "$name" ;;
      # A far shell has a trap of ours there.
      3 | QUIT | SIGQUIT) [[ $(builtin trap -p QUIT) == *__sr_signalled* ]] || builtin trap -p QUIT ;;
      *) [[ $name == "$urg" ]] || builtin trap -p "$name" ;;
    esac
  done
  builtin return 0
}

# Puts the caller's `name` in the form that the functions here look for.
__sr_name_trap() {
  name=${name^^}
  case $name in
    0 | SIGEXIT) name=EXIT ;;
    2 | SIGINT) name=INT ;;
    15 | SIGTERM) name=TERM ;;
  esac
}

# Does what `trap` was asked to. What a function can't do for its caller is left in __sr[action].
__sr_trap() {
  builtin local action='-' name status=0 line='LINENO = BASH_LINENO[1], 0'
  __sr[action]='' __sr[trapped]=1
  case $#:${1-} in
    0: | *:-p) __sr_list_traps "${@:2}"; builtin return ;;
    *:--) builtin shift ;;
    *:-?*) builtin trap "$@" ${__sr_tty:0:line} 2>&3; builtin return ;;
  esac
  if (($# > 1)) && [[ ! $1 || $1 == *[!0-9]* ]]; then action=$1 && builtin shift; fi

  for name; do
    __sr_name_trap
    if [[ $name != EXIT && $name != ERR && $name != DEBUG && $name != RETURN ]]; then
      builtin trap -- "$action" "$name" ${__sr_tty:0:line} 2>&3 || status=1
      if [[ $name == INT || $name == TERM ]]; then
        __sr[$name]=$action
        [[ $action == - ]] && builtin unset -v "__sr[$name]"
        [[ $BASHPID == "$$" && ( $name == INT || $action == - ) ]] && __sr_restore_signal_traps
      fi
      builtin continue
    fi
    # A trap that a function removes comes back when it returns. An empty one stays.
    __sr[$name]=$action
    [[ $action == - ]] && __sr[$name]=''
    if [[ $name == DEBUG || ( $name == RETURN && ! ${__sr[RETURN]} ) ]]; then
      __sr[action]+="builtin trap -- \"\${__sr[$name]}\" $name;"
    elif [[ $name == RETURN ]]; then
      # It would run as soon as `trap` returns, so that return only sets it.
      # Nor must it run when the command's own file returns.
      __sr[on_return]='case ${BASH_LINENO[1]-} in ?*) '${__sr[RETURN]}$'\nesac'
      __sr[action]+='builtin trap '\''builtin trap -- "${__sr[on_return]}" RETURN'\'' RETURN;'
    elif [[ $name == EXIT && $BASHPID != "$$" ]]; then
      builtin trap -- "${__sr[EXIT]}" EXIT
    elif [[ $name == EXIT ]]; then
      __sr[new_trap]=${__sr[EXIT]:+t}
      __sr_set_exit_trap "${__sr[EXIT]}"
    else
      __sr_set_err_trap "${__sr[ERR]}"
    fi
  done
  builtin return "$status"
}

# The redirections keep all this out of a trace, and leave descriptor 3 for errors.
trap() {
  \__sr_trap "$@" || builtin return
  builtin eval "${__sr[action]}"
} 3>&2 2>/dev/null

# These three traps last for one command.
__sr_forget_traps() {
  builtin unset -v '__sr[DEBUG]' '__sr[ERR]' '__sr[RETURN]' '__sr[new_trap]' '__sr[trapped]' '__sr[cleaning]' '__sr[exiting]' '__sr[text]'
}

# For a command that was cut short: leaves its EXIT trap in __sr[action], to be run at top level.
__sr_take_exit_trap() {
  __sr[action]=${__sr[EXIT]} __sr[cleaning]=1 __sr[trapped]=1
  __sr_set_exit_trap ''
  __sr_status
}

# Tells a deliberate exit from an error's. The expansions leave $? for `exit` to use.
exit() {
  # shellcheck disable=SC2241,SC2242
  ${__sr[cleaning]:+"__sr_leave_trap"} builtin exit "$@" ${__sr[exiting]=} ${__sr_tty:0:__sr_line_of_caller}
}

__sr_leave_trap() {
  __sr_abandon "${3-${__sr[status]}}"
  "$@"
}
