# shellcheck shell=sh disable=SC1090,SC1091,SC2154,SC1001,SC2016,SC2030,SC2031,SC2064,SC3047
# Drives an interactive POSIX sh whose stdin is the control channel. Each step is one line:
#
#   __sr_begin STEP STATUS FILE; . FILE <>TERMINAL; __sr_end $?
#
# sh has no prompt hook. When an interrupt abandons that line, the recovery line ends it instead, and
# evaluates this script again; the backslashes keep a command's aliases out of it then. A command may also set IFS
# and make it read-only, so nothing here is split into words, and `read` is given only one name.

# Runs a builtin that may fail while a command's options are in force. In bash 3.2, which is macOS's sh, a failure
# under `command` sets off `set -e` and the ERR trap even in a condition.
case ${BASH_VERSION-} in ?*) __sr_direct='builtin' ;; *) __sr_direct='command' ;; esac

# A signal can interrupt the write. That must neither lose the mark, nor be reported, nor count as a failure.
__sr_mark() {
  \set -- '\033]%s;%.12000s\a' "$__sr_nonce" "$1"
  \command printf "$@" || \command printf "$@" || \:
} 2>/dev/null >|"$__sr_tty"

__sr_started() {
  \__sr_disarm >/dev/null 2>&1
  \__sr_mark "S;${PATH-}"
}

# Arguments: the step, the status that it starts with, its file, and where to save the state at `exit`.
__sr_begin() {
  __sr_status=$2 __sr_file=$3 __sr_state=${4-} __sr_passed=''
  __sr_step=$1 __sr_options='' __sr_running=1 __sr_abandoned='' __sr_asked='' __sr_deferred=''
  # Left to itself, BusyBox 1.35 jumps out of its handler for INT, and may then hold stdout's lock for ever.
  \trap '{ \__sr_alerted; } 2>/dev/null' INT URG
  case ${__sr_on_interrupt-} in ?*) \trap "$__sr_on_interrupt" INT ;; esac
  \command alias exit='\__sr_exit' trap='\__sr_trap'
  case ${4-} in /*/*) __sr_scratch=$4.traps ;; esac
  \__sr_drop_job_news
  case ${__sr_muted-} in 1) __sr_muted='' && \exec >|"$__sr_tty" ;; esac
  case ${__sr_hushed-} in 1) __sr_hushed='' && \exec 2>|"$__sr_tty" ;; esac
  \__sr_mark "B;$1"
  \return "$2"
}

# For the next step, which has no terminal.
__sr_use_pipe() {
  __sr_pipe=$1
  case $(\command alias) in *' -'*[iI]*) \__sr_quieten_aliases ;; esac
  case $- in *m*) __sr_monitor=1 && \set +m ;; esac
}

__sr_set_monitor() {
  \command set "$1"
}

# Prints their names, each with a `=` that keeps `read` off its last letter. A line of a value may look like the start of another alias.
__sr_list_aliases() {
  \command alias | while \command read -r __sr_line; do
    \command alias "${__sr_line%%=*}" >/dev/null 2>&1 && \command printf '%s=\n' "${__sr_line%%=*}"
  done
}

# These two are for init.aliases.sh.
__sr_each_alias() {
  while \command read -r __sr_name; do
    \__sr_get_alias "${__sr_name%=}" && "$1" "${__sr_name%=}" "$__sr_value"
  done <<END
$(\__sr_list_aliases)
END
}

__sr_replace_alias() {
  \__sr_get_alias "$1" && \command test "$__sr_value" = "$2" && \command alias "$1=$3"
}

__sr_get_alias() {
  __sr_value=$(\command alias "$1" 2>/dev/null) && \eval "__sr_value=${__sr_value#*=}"
}

__sr_eval() {
  \command eval "\\shift; $1"
}

# The last line of a command. It also drops the news of jobs, which sh would print next.
__sr_passed() {
  __sr_passed=$?
  \__sr_drop_job_news
}

__sr_status() {
  \return "$__sr_status"
}

# Switches off what lasts for one command, and what would disturb the functions here, print between commands, or
# end the shell.
__sr_disarm() {
  \unset -f command
  # BusyBox takes a trapped signal at its prompt for the end of its input.
  \set +euvx -o ignoreeof
  \command set +o pipefail
  case ${__sr_monitor-} in 1) __sr_monitor='' && \set -m ;; esac
  \trap '' INT URG
  case ${BASH_VERSION-} in ?*) \__sr_disarm_bash ;; esac
  # bash and newer BusyBoxes have this trap.
  \__sr_set_err_trap '' && __sr_has_err_trap=1 && \command set -o errtrace
  \__sr_restore_aliases
  \command export HISTFILE=
  \command eval 'PS1=${__sr_prompt-}'
  \__sr_drop_job_news
}

# For a bash that goes by the name of sh, as on macOS. It may be as old as 3.2.
# shellcheck disable=SC3040,SC3041
__sr_disarm_bash() {
  __sr_bash=1
  \unset -f builtin
  \set +H +o history
  # A far shell gets here within an `eval`, which would take the rest of its text from the terminal after this.
  case ${__sr_far-} in '') \set +o emacs +o vi ;; esac
  \command unset PROMPT_COMMAND TMOUT
  case ${__sr_abandoned-} in ?*) \__sr_set_exit_trap "$__sr_exit_trap" ;; esac
}

# A program that Ctrl-C ends sets off bash's ERR trap, and the alert then runs within that. bash would never run the
# trap again if the alert unwound from there. So if a failure now sets off no trap, the rest is left to `__sr_failed`.
# Not for ever, since a command's own ERR trap may be what hangs.
__sr_alerted() {
  case ${BASH_VERSION:+bash}:${__sr_running-}:${__sr_deferred-} in bash:1: | bash:1:x | bash:1:xx)
    __sr_deferred=${__sr_deferred}x __sr_options=${__sr_options:-$-}
    \set +e
    \trap '__sr_deferred=' ERR
    \false
    \__sr_set_err_trap ''
    case $__sr_deferred in ?*) \return 0 ;; esac
    ;;
  esac
  \__sr_abandon
}

# Under `set -e`, the shell is about to exit.
__sr_failed() {
  # Before bash 5 it is too late to unwind from here as well, so that waits for the start of the next command.
  case ${__sr_deferred:+deferred}:${BASH_VERSION-}:$- in
    deferred:[34].*) \trap '{ \trap - DEBUG; \__sr_abandon; } 2>/dev/null' DEBUG ;;
    deferred:*) \__sr_abandon ;;
    *:*:*e*) \__sr_is_subshell || \__sr_abandon "$1" ;;
  esac
}

# sh has no variable that tells whether it is in a subshell.
__sr_is_subshell() {
  "$__sr_direct" read -r __sr_line </proc/self/stat && "$__sr_direct" test "${__sr_line%% *}" = "$$" && \return 1
  # /proc may be missing, or be that of another namespace.
  "$__sr_direct" test "$(PATH=$__sr_path && \exec sh -c 'echo "$PPID"')" != "$$"
} 2>/dev/null

# Arguments: the status, and the step if the shell may never have seen it begin.
__sr_end() {
  case ${__sr_running-} in 1) __sr_options=${__sr_options:-$-} __sr_status=${__sr_abandoned:-${__sr_passed:-$1}} __sr_running='' ;; esac
  \__sr_disarm
  # Now that alerts are ignored, drop one that is still pending.
  case ${__sr_abandoned-} in ?*) \__sr_take_signals ;; esac
  case ${__sr_flags-}:${__sr_passed-} in t:) __sr_flags=tc ;; esac
  case ${__sr_far-} in ?*) \__sr_report_from_afar ;; esac
  __sr_directory=${PWD-}
  case $__sr_directory in *[[:cntrl:]]*) __sr_directory= ;; esac
  \__sr_mark "E;${2-${__sr_step-}};${__sr_status-$1};${__sr_options-};${__sr_flags-};$__sr_directory"
  __sr_flags=''
}

# The last thing before the prompt, where sh would tell of jobs. BusyBox also takes a job's end there for the end of its
# input and says how to leave, so its stderr is muted until the next step.
__sr_hush() {
  \__sr_drop_job_news
  case ${__sr_bash-}${__sr_far-}:${__sr_has_err_trap-} in :1) ;; *) \return 0 ;; esac
  case ${!-} in ?*) \command test -t 2 && __sr_hushed=1 && \exec 2>/dev/null ;; esac
  \return 0
}

# An expansion error unwinds the whole file.
__sr_abandon() {
  case ${__sr_running-} in '') \return 0 ;; esac
  # With the control channel as stdin again, a failure is already on its way to the restart. An error would end that.
  case $- in *e*) "$__sr_direct" test -S /dev/stdin && \return 0 ;; esac
  __sr_abandoned=${1-130} __sr_options=${__sr_options:-$-}
  # Under -e the error below would end the shell, and a far shell's gate comes before the step's end.
  \set +euvx
  \command eval 'PS1=${__sr_prompt-}'
  \__sr_mark A
  # At the prompt, a further alert would corrupt bash's parser, and BusyBox would take it for the end of its input.
  case ${__sr_has_err_trap-} in 1) \trap '' INT URG ;; esac
  # In bash the error would end only the trap. A builtin that is given too many arguments unwinds everything.
  case ${BASH_VERSION-} in ?*) \command shift 0 0 ;; esac
  # BusyBox goes on after an error within the ERR trap, but not after a Ctrl-C that has no trap.
  case ${__sr_has_err_trap-} in 1) \trap - INT && \command kill -INT "$$" ;; esac
  \: "${__sr_never_set?}"
}

# Runs the traps of signals that are pending. sh looks at those only when a further trapped signal comes.
__sr_take_signals() {
  \trap '\:' WINCH
  \command kill -WINCH "$$"
  \trap - WINCH
}

# A command's trap on INT runs before ours on URG, and often exits. If the alert has been left to `__sr_failed`, an
# error ends just the trap's statement, and so leads there.
__sr_exit() {
  {
    __sr_was=$? && \__sr_take_signals
    case ${__sr_deferred-} in ?*) \: "${__sr_never_set?}" ;; esac
    __sr_asked=1
  } 2>/dev/null
  \exit "${1-$__sr_was}"
}

# The state file's folder may have been deleted, and another user's may have taken its name.
__sr_owns_folder() {
  # shellcheck disable=SC3067 # dash and BusyBox have -O
  "$__sr_direct" test -n "${__sr_state-}" && "$__sr_direct" test -O "${__sr_state%/*}"
}

# Arguments: a file, and the command that writes it. Under `ulimit -f`, that would end the shell.
__sr_append() {
  \trap '' XFSZ
  \command eval "\\$2" >>"$1"
  \set -- "$?"
  \trap - XFSZ
  \return "$1"
}

# The EXIT trap. Argument: the status. Fails if the shell is to restart.
__sr_exiting() {
  __sr_status=$1
  case ${__sr_running-}:$-:${__sr_asked-}:${BASH_VERSION-} in
    1:*e*::) \__sr_prepare_restart "$1"; \return 1 ;;
    # bash exits from the very place of an error, so there is still a line to go back to.
    # After an expansion error, bash 3.2 has the status of what came before.
    1:*e*::*) \__sr_abandon "$(($1 == 0 ? 1 : $1))" ;;
  esac
  \set +eu
  case ${__sr_running-} in 1) \__sr_leave "$1" ;; esac
  case ${__sr_far-} in ?*) \__sr_hang_up_jobs ;; esac
  \return 0
}

__sr_leave() {
  __sr_directory=${PWD-}
  case $__sr_directory in *[[:cntrl:]]*) __sr_directory= ;; esac
  case $__sr_asked in hang-up) ;; *) \__sr_mark "X;$__sr_step;$1;$__sr_directory" ;; esac
  \__sr_save "$__sr_state"
  case ${__sr_far+far}:$__sr_asked in far: | far:1) \__sr_linger "$1" "$__sr_exit_trap" ;; esac
}

__sr_set_exit_trap() {
  __sr_exit_trap=$1
  # The restart stands outside the redirection, since the new shell keeps this one's stderr.
  \trap '{ \__sr_exiting "$?"; } 2>/dev/null || \__sr_restart "$@"
    { \__sr_status && \:; } 2>/dev/null; '"$1" EXIT
}

__sr_note_failure() {
  __sr_failure=$?
  \return "$__sr_failure"
}

__sr_set_err_trap() {
  \trap '{ \__sr_note_failure && \:; } 2>/dev/null; '"$1"'
    { \__sr_failed "$__sr_failure"; } 2>/dev/null' ERR
}

# Stands for `trap`. It keeps our EXIT and ERR traps beside the command's, and notes the others for a restart.
__sr_trap() {
  "$__sr_direct" trap "$@" || \return
  {
    case ${1-} in --) \shift ;; esac
    case $#:${1-} in 0: | *:-?*) \return 0 ;; 1:* | *:[0-9] | *:[0-9][0-9]) __sr_action=- ;; *) __sr_action=$1 && \shift ;; esac
    for __sr_name; do
      case $__sr_name in
        0 | EXIT | exit) \__sr_is_subshell || \__sr_join_exit_trap "${__sr_action#-}" ;;
        ERR) \__sr_set_err_trap "${__sr_action#-}" ;;
        2 | INT | SIGINT | int) \__sr_join_interrupt_trap ;;
        *[!A-Za-z0-9]*) ;;
        *) \eval "__sr_trap_$__sr_name=\$__sr_action" && \__sr_enlist __sr_traps "$__sr_name" ;;
      esac
    done
  } 2>/dev/null
}

# A far shell learns of a stop by Ctrl-C, so its own trap runs before the command's, which may say `exit`.
# In bash, several lines become one statement, for `__sr_exit` to end.
__sr_join_interrupt_trap() {
  case ${__sr_on_interrupt:+far}${__sr_bash:+bash}:$__sr_action in
    far*:?*) \__sr_is_subshell || \trap "$__sr_on_interrupt; ${__sr_action#-}" INT ;;
    bash:*"$__sr_newline"*) \trap "case 1 in 1) $__sr_action${__sr_newline}esac" INT ;;
  esac
}

__sr_join_exit_trap() {
  \__sr_set_exit_trap "$1"
  __sr_flags=${1:+t}
}

case ${__sr_loaded-} in '')
  # sh can't take a variable out of the environment except by unsetting it.
  __sr_loaded=$__sr_script
  case ${__sr_env-} in '') unset ENV ;; *) ENV=$__sr_env ;; esac
  unset __sr_script __sr_env
  readonly __sr_script="$__sr_loaded" __sr_loaded=1 __sr_nonce __sr_tty
  \__sr_set_exit_trap ''
  # Otherwise a hang-up would end the shell without its EXIT trap.
  # If it comes as the shell exits, it cuts the EXIT trap short.
  __sr_trap '__sr_asked=hang-up; ${__sr_far+"__sr_hang_up_jobs"}; \exit 129' HUP
  : "${__sr_path=$PATH}"
  if [ -n "$__sr_rc" ]; then
    alias trap='\__sr_trap'
    [ -r /etc/profile ] && command . /etc/profile
    [ -r ~/.profile ] && command . ~/.profile
    [ -r "${ENV-}" ] && command . "$ENV"
    \set +e
  fi <>"$__sr_tty"
  ;;
esac
