# shellcheck shell=bash disable=SC2059,SC2154,SC2015,SC2016,SC2064,SC2034,SC2086
# Drives a bash whose script is the control channel. Each step is one line:
#
#   __sr_begin STEP STATUS FILE; eval 'source FILE <&TERMINAL; { __sr_end $?; } &>/dev/null'
#
# and the file says `__sr_enter; eval TEXT`.
#
# When a stop or an error abandons that line, the recovery line ends it instead. The channel is not stdin, since
# `exec 3<&0` in a sourced file crashes a bash 5.2 that reads its script from there.
#
# The shell is not interactive, although it has job control and `i` in `$-`. An interactive bash skips only the
# statement in which `${DIR:?}` or `set -u` fails, and would run the `rm` on the next line. This one exits, and
# init.restart.bash turns that into the end of the command.
#
# State lives in an array because `set -a` exports no arrays, and everything else is read-only, so that
# commands can't take it away. They may also set IFS and make it read-only, so nothing here is split into words.
# bash copies a function's body on every call, so the functions that every command needs are kept small,
# and all that can wait is done after the end mark. Options are tested with -o, since patterns obey nocasematch.
#
# The files init.*.bash continue this one.

# bash parses a command at a time, so an old one never meets the syntax below that it lacks.
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 404)); then
  printf '\033]%s;O;%s\a' "$__sr_nonce" "${BASH_VERSION%%(*}" >|"$__sr_tty"
  exit
fi

# It has started in POSIX mode only so as not to load $BASH_ENV.
[[ ${__sr_far-} ]] || { set +o posix; shopt -u inherit_errexit shift_verbose; }

unset -v __sr_script
declare -A __sr=([status]=0)
[[ ${__sr_far-} || $- == *s* ]] || __sr[unsettled]=3
__sr_on_alert='{ \__sr_alerted; } 2>/dev/null'
__sr_on_failure='{ \__sr_failed "$?" "$LINENO"; } 2>/dev/null'
__sr_mark=$'\033]'"$__sr_nonce;%.12000s"$'\a'

# Used as the length of a substring, this is 0, and sets LINENO so that a builtin's error names the caller's line.
__sr_line_of_caller='LINENO = BASH_LINENO, 0'

# bash starts an error with BASH_SOURCE[0], which would be our private file. It won't let that variable be set, unless
# it has found one in its environment, as this bash has. So BASH_SOURCE refers to one array while bash opens our file,
# and to another while the step runs. They are read-only, since bash would crash if one were unset during a call.
__sr_take_sources='unset -v BASH_SOURCE && declare -ra __sr_outer=(bash) __sr_inner=(bash) && declare -n BASH_SOURCE=__sr_inner'
eval "$__sr_take_sources" 2>/dev/null
readonly __sr_line_of_caller __sr_take_sources __sr_on_alert __sr_on_failure __sr_mark __sr_tty

# Argument: an array. The second operand undoes `set -a`, which would pass the variable to every other bash.
__sr_use_sources() {
  [[ ! ${__sr_inner-} ]] || builtin declare -gn +x "BASH_SOURCE=$1" BASH_SOURCE
}

# Defines a function as if it had come from a file. Arguments: "LINE FILE", and the definition.
__sr_define_at() {
  builtin local __sr_origin __sr_start="LINENO = ${1%% *}, 0"
  __sr_origin[0]=${1#* }
  __sr_use_sources __sr_origin
  builtin eval "$2" ${__sr_start:0:__sr_start}
  __sr_use_sources __sr_inner
}

# A signal can interrupt the write. That must neither lose the mark, nor be reported, nor count as a failure.
__sr_mark() {
  builtin printf "$__sr_mark" "$1" || builtin printf "$__sr_mark" "$1" || ((1))
} 2>/dev/null >|"$__sr_tty"

# bash keeps the terminal at 255, or as high as it may, and its script below that. To redirect stdin from there,
# it saves the old one above, where it would otherwise take descriptor 10 from the command.
# Output goes there by `1<&`, since bash 4.4 would list a function that has `>&"$__sr_in"` with &> instead.
__sr_find_terminal() {
  for ((__sr_in = 255; __sr_in > 2; --__sr_in)); do
    [[ -t $__sr_in ]] && builtin break
  done
  builtin readonly __sr_in
}

# For a new process, once it has opened its script. __sr[unsettled] is the descriptor by which that came.
__sr_settle() {
  builtin eval "exec ${__sr[unsettled]}<&-"
  exec </dev/null
  BASH_ARGV0=bash
  [[ ${__sr[extdebug]-} ]] && builtin shopt -s extdebug
  # Prompt hooks look at its length to see whether they run at top level, and a script has a frame "main".
  builtin unset -v 'FUNCNAME[-1]' '__sr[unsettled]' '__sr[extdebug]'
}

__sr_started() {
  {
    __sr_repair
    __sr_mark "S;${PATH-}"
    __sr_rest
    __sr[new_trap]=${__sr[EXIT]:+t} __sr[trapped]=1
  } >/dev/null 2>&1
}

# Arguments: the step, the status that it starts with, its file, and where to save the state at `exit`.
__sr_begin() {
  __sr[step]=$1 __sr[status]=$2 __sr[file]=$3 __sr[state]=${4-} __sr[phase]=running
  [[ ${4-} ]] && __sr[scratch]=$4.traps
  [[ -t 1 && -t 2 && -t $__sr_in && ! ${!-} ]] || __sr_prepare
  builtin printf "$__sr_mark" "B;$1" 1<&"$__sr_in" 2>&- || __sr_mark "B;$1"
}

# Just before the step's text.
__sr_enter() {
  __sr_use_sources __sr_inner
  builtin return "${__sr[status]}"
}

# Argument: how many kilobytes the stack must have at least.
__sr_deepen_stack() {
  builtin local limit
  limit=$(builtin ulimit -Ss)
  [[ $limit == unlimited ]] || ((limit >= $1)) || builtin ulimit -Ss "$1" || builtin ulimit -Ss hard
} 2>/dev/null

# For the next step, which has no terminal. The detour keeps bash's own copies of descriptors out of its way.
__sr_use_pipe() {
  builtin declare -g +x __sr_pipe="$1"
  __sr[redirections]='</dev/null >>"$__sr_pipe" 2>&1'
  { builtin true 253</dev/null; } 2>&- && __sr[redirections]='252</dev/null 253>>"$__sr_pipe" <&252 >&253 2>&253'
  __sr_quieten_aliases
  __sr[usual]=''
  [[ -o monitor ]] && __sr[monitor]=1 && builtin set +m
}

__sr_set_monitor() {
  builtin set "$1"
}

# These two are for init.aliases.sh.
__sr_each_alias() {
  builtin local name
  for name in "${!BASH_ALIASES[@]}"; do "$1" "$name" "${BASH_ALIASES[$name]}"; done
}

__sr_replace_alias() {
  [[ ${BASH_ALIASES[$1]-} == "$2" ]] && BASH_ALIASES[$1]=$3
}

# Reopens what a command has closed, and drops the news of jobs that ended between commands.
__sr_prepare() {
  [[ -e /dev/fd/1 ]] || exec >|"$__sr_tty"
  [[ -e /dev/fd/2 ]] || exec 2>|"$__sr_tty"
  [[ -t $__sr_in ]] || builtin eval "exec $__sr_in>&-; exec $__sr_in"'<>"$__sr_tty"'
  builtin jobs -n >/dev/null 2>&1
}

# Arguments: the status, and the step if this is the recovery line.
__sr_end() {
  if [[ $#${__sr[new_trap]-} == 1 && ${__sr[phase]-} == running && ${PWD-} != *[[:cntrl:]]* ]]; then
    __sr[status]=$1 __sr[options]=$- __sr[phase]=ended
    __sr_note_hooks
    [[ ${__sr_far-} ]] && __sr_report_from_afar
    __sr_mark "E;${__sr[step]};$1;$-;${__sr[hooked]};${PWD-}"
  else
    __sr_end_with_care "$@"
  fi
  __sr_rest
}

__sr_end_with_care() {
  [[ ${__sr[phase]-} == running ]] && __sr[status]=$1 __sr[options]=$- __sr[phase]=ended
  __sr_repair
  __sr_note_hooks
  if [[ ${__sr[phase]-} == abandoned ]]; then
    __sr[phase]=ended __sr[in_action]=''
    __sr_restore_traps
    __sr_try_err_trap
    __sr[err_lost]=${__sr[err_busy]}
    # bash 4.4 takes a trap for running until another has ended.
    ((BASH_VERSINFO[0] > 4)) || builtin kill -URG "$$"
  fi
  [[ ${__sr_far-} ]] && __sr_report_from_afar
  builtin local directory="${PWD-}" flags="${__sr[hooked]}${__sr[new_trap]-}"
  [[ $directory == *[[:cntrl:]]* ]] && directory=
  __sr_mark "E;${2-${__sr[step]-}};${__sr[status]-$1};${__sr[options]-};$flags;$directory"
}

# Gets ready for the next step.
__sr_rest() {
  [[ $-$SHELLOPTS${__sr[status]-} == "${__sr[usual]-}" ]] || __sr_repair
  __sr[phase]=resting __sr[deferred]='' __sr[plain]=''
  [[ ${!-} ]] && builtin jobs -n
  unset -f builtin exec
  builtin enable . declare printf return trap
  [[ ${__sr[trapped]-} ]] && __sr_forget_traps
  builtin trap - DEBUG RETURN
  builtin trap "$__sr_on_failure" ERR
  builtin trap "$__sr_on_alert" URG
  __sr_use_sources __sr_outer
  # In bash 4.4, any `local -` switches this off.
  ((BASH_VERSINFO[0] > 4)) || builtin shopt -s expand_aliases
  # TMOUT would be the time limit of every `read`.
  builtin unset -v TMOUT
}

# Switches off what lasts for one command, and what would disturb the functions here or end the shell.
__sr_repair() {
  unset -f builtin exec
  builtin enable . cd command declare eval exec export jobs kill local printf return set shift trap unset
  builtin set -E +euvxtH +o history +o pipefail + -i
  builtin trap - DEBUG RETURN
  builtin declare -gA __sr
  [[ ${__sr[unsettled]-} ]] && __sr_settle
  __sr_restore_aliases
  builtin declare -g HISTFILE=''
  # Interrupted just after a fork, bash 5.2 would put its next job in that one's process group.
  [[ -o monitor || ${__sr[monitor]-} ]] && builtin set +m -m
  __sr_reset_parser
  __sr[usual]=$-${SHELLOPTS}0 __sr[monitor]=''
}

# An unclosed $( leaves the parser of bash 5.2 about to corrupt the heap. Any other syntax error resets it.
__sr_reset_parser() {
  ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 502)) || builtin return 0
  # Under `set -e` that error would end the shell.
  builtin local -
  builtin set +e
  builtin command eval ')' || ((1))
}

__sr_note_hooks() {
  __sr[hooked]=${PROMPT_COMMAND[*]:+h}
  # shellcheck disable=SC2199 # [*] would depend on IFS
  [[ ${PROMPT_COMMAND[@]-} == "${__sr[dropped]-}" ]] && __sr[hooked]=''
}

# Leaves the prompt hooks' text in __sr[action], to be run at top level.
__sr_take_hooks() {
  builtin local hooks
  builtin printf -v hooks '%s\n' "${PROMPT_COMMAND[@]}"
  builtin declare -g HISTFILE=''
  __sr[action]=$hooks __sr[usual]=''
  __sr_status
}

__sr_status() {
  builtin return "${__sr[status]-0}"
}

# Unwinds to the next line of the control channel.
__sr_abandon() {
  [[ $BASHPID == "$$" && ( ${__sr[phase]-} == running || ${__sr[phase]-} == abandoned ) ]] || builtin return 0
  builtin set +eu
  __sr[deferred]=''
  # A checkpoint that is cut short leaves code in `__sr_undo` that puts its options back.
  builtin eval "${__sr_undo-}"
  [[ ${__sr[phase]} == running ]] && __sr[status]=$1 __sr[options]=$- __sr[phase]=abandoned
  __sr_mark A
  # bash 5 unwinds when a job dies of Ctrl-C. Unlike the way below, that tells it that no trap is running any
  # more. Otherwise $BASH_COMMAND would freeze, and a bare `return` would give this trap's status for good.
  if ((BASH_VERSINFO[0] > 4)); then
    builtin trap "$__sr_on_alert" INT
    builtin set +m -m
    (builtin kill -INT "$BASHPID"; builtin exit)
  fi
  # A builtin that is given too many arguments unwinds as far.
  builtin shift 0 0
} 2>/dev/null

# Switches job control off, so that `wait` prints no job notices. `local -` puts the options back.
wait() {
  { builtin local -; builtin set +mx; } 2>/dev/null
  # Through `builtin`, no alert would end it in bash 4.4.
  if ((BASH_VERSINFO[0] > 4)); then
    builtin wait "$@" ${__sr_tty:0:__sr_line_of_caller} || builtin return
  else
    command wait "$@" ${__sr_tty:0:__sr_line_of_caller} || builtin return
  fi
}

# A job starts out with the shell's handlers, and would lose a signal that came at once. It has dropped them when it
# no longer catches URG.
__sr_await_job() {
  builtin local fields try
  # Under `set -u`, bash 4.4 fails even on ${!-} until it has started a job.
  builtin jobs -p %% >/dev/null || builtin return
  for try in 1 2 3 4 5 6 7 8 9; do
    [[ /proc/${!-}/exe -ef /proc/$$/exe ]] && builtin mapfile -td ' ' fields <"/proc/$!/stat" && ((fields[33] >> 22 & 1)) ||
      builtin break
    builtin command -p sleep "0.00$try"
  done
}

kill() {
  { __sr_await_job || builtin true; } 2>/dev/null
  builtin kill "$@" ${__sr_tty:0:__sr_line_of_caller} || builtin return
}
