# shellcheck shell=bash disable=SC2059,SC1090,SC1091,SC2154,SC2016
# Drives an interactive bash whose stdin is the control channel. Each command is one line:
#
#   __sr_begin STEP; source FILE <>TERMINAL; { __sr_end STATUS; } >/dev/null 2>&1
#
# When an interrupt abandons that line, PROMPT_COMMAND ends it instead. State lives in an array because
# `set -a` exports no arrays, and everything else is read-only, so that commands can't take it away.
# bash copies a function's body on every call, so the functions that every command needs are kept small,
# and all that can wait is done after the end mark.

export -n __sr_script
declare -A __sr=([status]=0)
__sr_hook='{ \__sr_end "$?"; } >/dev/null 2>&1'
__sr_mark=$'\033]'"$__sr_nonce;%.12000s"$'\a'
readonly __sr_script __sr_mark __sr_tty __sr_hook

__sr_started() {
  {
    __sr_repair
    builtin printf "$__sr_mark" "S;${PATH-}" >|"$__sr_tty"
    __sr_rest
    [[ $(builtin trap -p EXIT) ]] || __sr_catch_exit
  } >/dev/null 2>&1
}

__sr_begin() {
  __sr[step]=$1 __sr[phase]=running
  builtin declare -g PROMPT_COMMAND="$__sr_hook" 2>&-
  [[ -t 1 && -t 2 && ! ${!-} && ${PIPESTATUS-} ]] || __sr_prepare
  builtin printf "$__sr_mark" "B;$1" >|"$__sr_tty"
  builtin return "${__sr[status]-0}"
}

# Reopens what a command has closed, and drops the news of jobs that ended between commands.
__sr_prepare() {
  [[ -e /dev/fd/1 ]] || exec >|"$__sr_tty"
  [[ -e /dev/fd/2 ]] || exec 2>|"$__sr_tty"
  builtin jobs -n >/dev/null 2>&1
  # It stays empty for good in a bash 5.2 whose first act was to run PROMPT_COMMAND.
  builtin unset -v PIPESTATUS
}

# Arguments: the status, and the step if this is the recovery line.
__sr_end() {
  if [[ $# == 1 && ${__sr[phase]-} == running && ${PWD-} != *[[:cntrl:]]* ]]; then
    builtin printf "$__sr_mark" "E;${__sr[step]};$1;$-;${PWD-}" >|"$__sr_tty"
    __sr[status]=$1 __sr[options]=$- __sr[phase]=ended
  else
    __sr_end_with_care "$@"
  fi
  __sr_rest
}

__sr_end_with_care() {
  [[ ${__sr[phase]-} == running ]] && __sr[status]=$1 __sr[options]=$- __sr[phase]=ended
  __sr_repair
  if [[ ${__sr[phase]-} == abandoned ]]; then
    __sr[phase]=ended
    builtin eval "${__sr[on_interrupt]-}"
  fi
  builtin local directory="${PWD-}"
  [[ $directory == *[[:cntrl:]]* ]] && directory=
  builtin printf "$__sr_mark" "E;${2-${__sr[step]-}};${__sr[status]-$1};${__sr[options]-};$directory" >|"$__sr_tty"
}

# Gets ready for the next command.
__sr_rest() {
  [[ $-$SHELLOPTS${__sr[status]-} == "${__sr[usual]-}" ]] || __sr_repair
  [[ ${PROMPT_COMMAND[*]-} == "$__sr_hook" ]] || __sr_take_hooks
  [[ ${__sr[hooks]-} && ${__sr[phase]-} == ended ]] && __sr_run_hooks </dev/null
  __sr[phase]=resting
  # Prints nothing, but is not empty: start-up files return early if it is.
  [[ ${PS1-} == '\[\]' ]] || builtin declare -g +x PS1='\[\]'
  [[ ${!-} ]] && builtin jobs -n
  unset -f builtin exec
  builtin enable . declare printf return trap
  builtin trap - DEBUG RETURN
  builtin trap '{ \__sr_failed "$?"; } 2>/dev/null' ERR
  builtin trap '{ \__sr_abandon 130; } 2>/dev/null' URG
  builtin unset -v PS0 PROMPT_COMMAND TMOUT
}

# Switches off what would disturb the functions here, or end the shell.
__sr_repair() {
  unset -f builtin exec
  builtin enable . cd declare eval exec export jobs kill local printf return set trap unset
  builtin set -E +evxtH +o history +o emacs +o vi
  builtin trap - DEBUG RETURN
  builtin declare -gA __sr
  builtin declare -g HISTFILE='' PS2=''
  # Interrupted just after a fork, bash 5.2 would put its next job in that one's process group.
  [[ $- == *m* ]] && builtin set +m -m
  # An unclosed $( leaves the parser of bash 5.2 about to corrupt the heap. Any other syntax error resets it.
  builtin eval ')'
  __sr[usual]=$-${SHELLOPTS}0
}

# Whatever was put in PROMPT_COMMAND is the user's. Our own text in it stands for their earlier hooks.
__sr_take_hooks() {
  [[ ${__sr[phase]-} == resting ]] && builtin return 0
  builtin local IFS=$'\n'
  builtin local current="${PROMPT_COMMAND[*]-}" earlier="{ :; ${__sr[hooks]-}$IFS}"
  [[ $current == "$__sr_hook" ]] || __sr[hooks]=${current//"$__sr_hook"/"$earlier"}
  builtin unset -v PROMPT_COMMAND
}

__sr_status() {
  builtin return "${__sr[status]-0}"
}

# Hooks find themselves in PROMPT_COMMAND, which bash-preexec rewrites as it runs.
__sr_run_hooks() {
  __sr[phase]=hooks
  builtin declare -g +x HISTFILE='' PROMPT_COMMAND="${__sr[hooks]}"
  __sr_status
  builtin eval "${__sr[hooks]}"
  __sr_repair
  __sr_take_hooks
}

# Unwinds to the prompt, as Ctrl-C does when nothing traps it.
__sr_abandon() {
  [[ $BASHPID == "$$" && ${__sr[phase]-resting} != resting && ${__sr[phase]} != ended ]] || builtin return 0
  builtin set +e
  if [[ ${__sr[phase]} == running ]]; then
    __sr_take_hooks
    # Printing fails only if there is a trap. That saves a fork, which may be what the command is stuck on.
    __sr[on_interrupt]=''
    builtin trap -p INT >&- || __sr[on_interrupt]=$(builtin trap -p INT)
    __sr[status]=$1 __sr[options]=$- __sr[phase]=abandoned
  elif [[ ${__sr[phase]} == hooks ]]; then
    __sr[hooks]='' # They hang, and would again.
  fi
  builtin declare -g PROMPT_COMMAND="$__sr_hook"
  builtin printf "$__sr_mark" A >|"$__sr_tty"
  builtin trap - INT
  builtin kill -INT "$$"
}

# `set -e` ends the command instead of the shell.
__sr_failed() {
  if [[ $- == *e* && ${__sr[phase]-} == running ]]; then __sr_abandon "$1"; fi
}

__sr_catch_exit() {
  builtin trap '{ \__sr_exiting "$?"; } 2>/dev/null' EXIT
}

# Under `set -e` bash exits without running the ERR trap on an unset variable, or if the command has replaced
# the trap. An exit can't be called off, so the process becomes a new bash with the same state.
__sr_exiting() {
  [[ $- == *e* && ${__sr[phase]-} == running && ! ${__sr[exiting]+asked} ]] || builtin return 0
  __sr[status]=$1 __sr[options]=$- __sr[phase]=ended
  builtin set +e
  __sr_repair
  __sr_take_hooks
  builtin local __sr_fd __sr_state
  # While stdin is redirected, bash keeps the control channel at 10 or above.
  for __sr_fd in 0 {10..254}; do
    [[ -S /dev/fd/$__sr_fd ]] && builtin break
  done
  exec <&"$__sr_fd" >|"$__sr_tty" {__sr_state}<<<"$(__sr_dump)"
  PS1='' PROMPT_COMMAND="{ . /dev/fd/$__sr_state; __sr_resume $__sr_state; } >/dev/null 2>&1" \
    exec "$BASH" --noprofile --norc --noediting +H +o history -i 2>|"$__sr_tty"
}

# Tells a deliberate exit from that one. The expansion is empty, and leaves $? for `exit` to use.
exit() {
  # shellcheck disable=SC2086,SC2241
  builtin exit "$@" ${__sr[exiting]=}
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
  __sr_catch_exit
  builtin declare -g PROMPT_COMMAND="$__sr_hook"
  __sr_end 0
}

__sr_protect() {
  # Only a function with the trace attribute can remove its caller's DEBUG trap.
  declare -ft __sr_end __sr_end_with_care __sr_repair __sr_rest __sr_run_hooks __sr_started
  # shellcheck disable=SC2046
  readonly -f $(compgen -A function __sr_)
}
__sr_protect

# At top level, where `declare` makes globals. The DEBUG trap notices whether a profile loads ~/.bashrc.
if [[ $__sr_rc ]]; then
  # bash has made it 500 by now, and `set -o history` would cut the user's file to that.
  unset -v HISTFILESIZE
  set -T
  trap '[[ ${BASH_SOURCE[0]-} -ef ~/.bashrc ]] && { __sr_rc=; builtin set +T; builtin trap - DEBUG; }; ((1))' DEBUG
  [[ -r /etc/profile ]] && . /etc/profile
  for __sr_profile in ~/.bash_profile ~/.bash_login ~/.profile; do
    [[ -r $__sr_profile ]] && break
  done
  [[ -r $__sr_profile ]] && builtin . "$__sr_profile"
  if [[ $__sr_rc ]]; then
    builtin set +T
    builtin trap - DEBUG
    [[ -r ~/.bashrc ]] && builtin . ~/.bashrc
  fi
  # Before the first prompt, whose hooks would have the control channel and the history file.
  \__sr_started
fi </dev/null
