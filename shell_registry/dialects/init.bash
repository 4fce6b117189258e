# shellcheck shell=bash disable=SC1090,SC1091,SC2154,SC2016
# ShellCheck does not know {array[key]}>&1, nor >&N-, which moves a descriptor.
# shellcheck disable=SC1083,SC2102,SC2261
# Drives an interactive bash whose stdin is the control channel. Each command is one line:
#
#   __sr_begin STEP; source FILE <>TERMINAL; __sr_end $?; __sr_rest
#
# When an interrupt abandons that line, PROMPT_COMMAND ends it instead. State lives in an array because
# `set -a` exports no arrays, and everything else is read-only, so that commands can't take it away.

export -n __sr_script
declare -A __sr=([phase]=resting [status]=0)
__sr_hook='{ \__sr_end "$?"; } >/dev/null 2>&1; \__sr_rest'
readonly __sr_script __sr_nonce __sr_tty __sr_hook

__sr_mark() {
  builtin printf '\033]%s;%.12000s\a' "$__sr_nonce" "$1" >|"$__sr_tty"
}

__sr_started() {
  __sr_disarm
  __sr_mark "S;${PATH-}"
  __sr_take_hooks
  __sr_rest
  [[ $(builtin trap -p EXIT) ]] || builtin trap '{ \__sr_exiting "$?"; } 2>/dev/null' EXIT
}

__sr_begin() {
  builtin declare -gA __sr
  __sr[step]=$1 __sr[options]=''
  builtin set -E
  builtin trap - DEBUG
  builtin trap '{ \__sr_failed "$?"; } 2>/dev/null' ERR
  builtin trap '{ \__sr_abandon 130; } 2>/dev/null' URG
  builtin declare -g +x PROMPT_COMMAND="$__sr_hook"
  builtin declare -g PS1="${__sr[prompt]-}"
  builtin jobs -n
  __sr[phase]=running
  __sr_mark "B;$1"
  if [[ ${__sr[stdout]-} ]]; then
    exec >&"${__sr[stdout]}"- 2>&"${__sr[stderr]}"-
    __sr[stdout]=''
  fi
  builtin return "${__sr[status]-0}"
}

# Switches off what would disturb the functions here, or end the shell.
__sr_disarm() {
  unset -f builtin exec
  builtin enable . cd declare eval exec export jobs kill local printf return set trap unset
  builtin set +evxtH +o history +o emacs +o vi
  builtin trap - DEBUG RETURN
  builtin declare -gA __sr
}

# Arguments: the status, and the step if the shell may never have seen it begin.
__sr_end() {
  [[ ${__sr[phase]-} == running ]] && __sr[options]=$- __sr[status]=$1 __sr[phase]=ended
  __sr_disarm
  if [[ ${__sr[abandoned]-} ]]; then
    __sr[status]=${__sr[abandoned]} __sr[abandoned]=''
    builtin eval "${__sr[on_interrupt]}"
  fi
  # An unclosed $( leaves the parser of bash 5.2 about to corrupt the heap. Any other syntax error resets it.
  builtin eval ')'
  builtin local directory="${PWD-}"
  [[ $directory == *[[:cntrl:]]* ]] && directory=
  __sr_mark "E;${2-${__sr[step]-}};${__sr[status]-$1};${__sr[options]-};$directory"
}

# Between commands the shell's own output goes nowhere, so whatever reaches the terminal is a job's.
__sr_rest() {
  if [[ ! ${__sr[stdout]-} ]]; then
    [[ -e /dev/fd/1 ]] || exec >|"$__sr_tty"
    [[ -e /dev/fd/2 ]] || exec 2>|"$__sr_tty"
    exec {__sr[stderr]}>&2 {__sr[stdout]}>&1 >/dev/null 2>&1
  fi
  builtin declare -g HISTFILE=
  if [[ ${__sr[phase]-} != resting ]]; then
    __sr_take_hooks
    [[ ${__sr[hooks]} ]] && __sr_run_hooks </dev/null
  fi
  __sr[phase]=resting
  [[ ${PS1-} ]] && __sr[prompt]=$PS1
  builtin declare -g PS0='' PS1=''
  builtin unset -v PROMPT_COMMAND TMOUT
}

# Whatever was put in PROMPT_COMMAND is the user's. Our own text in it stands for their earlier hooks.
__sr_take_hooks() {
  [[ ${PROMPT_COMMAND[*]-} == "$__sr_hook" ]] && builtin return 0
  builtin local IFS=$'\n'
  builtin local current="${PROMPT_COMMAND[*]-}" earlier="{ :; ${__sr[hooks]-}$IFS}"
  __sr[hooks]=${current//"$__sr_hook"/"$earlier"}
  builtin unset -v PROMPT_COMMAND
}

__sr_status() {
  builtin return "${__sr[status]}"
}

# Hooks find themselves in PROMPT_COMMAND, which bash-preexec rewrites as it runs.
__sr_run_hooks() {
  __sr[phase]=hooks
  builtin declare -g PROMPT_COMMAND="${__sr[hooks]}"
  __sr_status
  builtin eval "${__sr[hooks]}"
  __sr_disarm
  __sr_take_hooks
}

# Unwinds to the prompt, as Ctrl-C does when nothing traps it.
__sr_abandon() {
  [[ $BASHPID == "$$" ]] || builtin return 0
  case ${__sr[phase]-} in
    running) __sr_take_hooks ;;
    hooks) __sr[hooks]='' ;; # They hang, and would again.
    *) builtin return 0 ;;
  esac
  builtin declare -g PROMPT_COMMAND="$__sr_hook"
  builtin set +e
  [[ ${__sr[abandoned]-} ]] || __sr[on_interrupt]=$(builtin trap -p INT)
  __sr[abandoned]=$1
  __sr_mark A
  builtin trap - INT
  builtin kill -INT "$$"
}

# `set -e` ends the command instead of the shell.
__sr_failed() {
  if [[ $- == *e* ]]; then __sr_abandon "$1"; fi
}

# Under `set -e` bash exits without running that trap on an unset variable, or if the command has replaced
# the trap. An exit can't be called off, so the process becomes a new bash with the same state.
__sr_exiting() {
  [[ $- == *e* && ${__sr[phase]-} == running && ! ${__sr[exiting]+asked} ]] || builtin return 0
  builtin set +e
  __sr[status]=$1 __sr[phase]=ended __sr[options]=$-
  __sr_disarm
  __sr_take_hooks
  builtin local __sr_fd __sr_state
  # While stdin is redirected, bash keeps the control channel at 10 or above.
  for __sr_fd in 0 {10..254}; do
    [[ -S /dev/fd/$__sr_fd ]] && builtin break
  done
  exec <&"$__sr_fd" >|"$__sr_tty" {__sr_state}<<<"$(__sr_dump)"
  __sr_mark A
  PS1='' PROMPT_COMMAND=". /dev/fd/$__sr_state 2>/dev/null; exec $__sr_state<&-; __sr_resume" \
    exec "$BASH" --noprofile --norc --noediting +H +o history -i 2>|"$__sr_tty"
}

# Tells a deliberate exit from that one. The expansion is empty, and leaves $? for `exit` to use.
exit() {
  # shellcheck disable=SC2086
  builtin exit "$@" ${__sr[exiting]=}
}

__sr_dump() {
  builtin local __sr_name IFS=$'\n'
  builtin echo 'unset PROMPT_COMMAND; shopt -s extglob'
  for __sr_name in $(builtin compgen -v); do
    case $__sr_name in
      BASH* | DIRSTACK | EPOCH* | FUNCNAME | GROUPS | HISTCMD | IFS | LINENO | PIPESTATUS | *RANDOM | _) ;;
      *) builtin declare -p "$__sr_name" ;;
    esac
  done
  builtin declare -f
  builtin declare -F | builtin command grep -v '^declare -f '
  builtin shopt -p
  builtin set +o | builtin command grep -v monitor
  builtin alias -p
}

__sr_resume() {
  builtin trap '{ \__sr_exiting "$?"; } 2>/dev/null' EXIT
  builtin declare -g PROMPT_COMMAND="$__sr_hook"
  __sr_end 0 >/dev/null 2>&1
  __sr_rest
}

# Only a function with the trace attribute can remove its caller's DEBUG trap.
declare -ft __sr_begin __sr_end __sr_disarm __sr_started __sr_rest __sr_run_hooks
# shellcheck disable=SC2046
readonly -f $(compgen -A function __sr_)

# At top level, where `declare` makes globals. The DEBUG trap notices whether a profile loads ~/.bashrc.
if [[ $__sr_rc ]]; then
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
fi </dev/null
