# shellcheck shell=bash disable=SC2059,SC2154,SC2016,SC2034,SC2086
# Drives an interactive bash whose stdin is the control channel. Each step is one line:
#
#   __sr_begin STEP STATUS FILE; source FILE <&TERMINAL; { __sr_end $?; } &>/dev/null
#
# When an interrupt abandons that line, PROMPT_COMMAND ends it instead. State lives in an array because
# `set -a` exports no arrays, and everything else is read-only, so that commands can't take it away.
# bash copies a function's body on every call, so the functions that every command needs are kept small,
# and all that can wait is done after the end mark. Options are tested with -o, since patterns obey nocasematch.
#
# The files init.*.bash continue this one.

# bash parses a command at a time, so an old one never meets the syntax below that it lacks.
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 404)); then
  printf '\033]%s;O;%s\a' "$__sr_nonce" "${BASH_VERSION%%(*}" >|"$__sr_tty"
  exit
fi

unset -v __sr_script
declare -A __sr=([status]=0)
# Prints nothing, but is not empty: start-up files return early if it is. init.far.sh has its own.
: "${__sr_prompt=\\[\\]}"
__sr_hook='{ \__sr_end "$?"; } >/dev/null 2>&1'
__sr_mark=$'\033]'"$__sr_nonce;%.12000s"$'\a'

# bash keeps the terminal at 255, or as high as it may. To redirect stdin from there, it saves the control
# channel above that, where it would otherwise take descriptor 10 from the command.
# It is never quoted after >&, since bash 4.4 would list such a function with &> instead.
for ((__sr_in = 255; __sr_in > 2; --__sr_in)); do
  [[ -t $__sr_in ]] && break
done
readonly __sr_mark __sr_tty __sr_hook __sr_in

__sr_started() {
  {
    __sr_repair
    builtin printf "$__sr_mark" "S;${PATH-}" >|"$__sr_tty"
    __sr_rest
    __sr[new_trap]=${__sr[EXIT]:+t} __sr[trapped]=1
  } >/dev/null 2>&1
}

# Arguments: the step, the status that it starts with, its file, and where to save the state at `exit`.
__sr_begin() {
  __sr[step]=$1 __sr[status]=$2 __sr[state]=${4-} __sr[phase]=running __sr[deferred]=''
  builtin declare -g +x PROMPT_COMMAND="$__sr_hook" __sr_file="$3" ${3:+"BASH_ARGV0=$3"} 2>&-
  [[ -t 1 && -t 2 && -t $__sr_in && ! ${!-} && ${PIPESTATUS-} ]] || __sr_prepare
  # A stop can interrupt this write, and bash's complaint would pass for an earlier command's output.
  builtin printf "$__sr_mark" "B;$1" >&$__sr_in 2>&-
  builtin return "$2"
}

# For the next step, which has no terminal. The detour keeps bash's own copies of descriptors out of its way.
__sr_use_pipe() {
  builtin declare -g +x __sr_pipe="$1"
  __sr[redirections]='</dev/null >>"$__sr_pipe" 2>&1'
  { builtin true 253</dev/null; } 2>&- && __sr[redirections]='252</dev/null 253>>"$__sr_pipe" <&252 >&253 2>&253'
  [[ -o monitor ]] && __sr[monitor]=1 __sr[usual]='' && builtin set +m
}

# Reopens what a command has closed, and drops the news of jobs that ended between commands.
__sr_prepare() {
  [[ -e /dev/fd/1 ]] || exec >|"$__sr_tty"
  [[ -e /dev/fd/2 ]] || exec 2>|"$__sr_tty"
  [[ -t $__sr_in ]] || builtin eval "exec $__sr_in>&-; exec $__sr_in"'<>"$__sr_tty"'
  builtin jobs -n >/dev/null 2>&1
  # It stays empty for good in a bash 5.2 whose first act was to run PROMPT_COMMAND.
  builtin unset -v PIPESTATUS
}

# Arguments: the status, and the step if this is the recovery line.
__sr_end() {
  if [[ $#${__sr[new_trap]-} == 1 && ${__sr[phase]-} == running && ${PWD-} != *[[:cntrl:]]* && ${PROMPT_COMMAND[*]-} == "$__sr_hook" ]]; then
    builtin printf "$__sr_mark" "E;${__sr[step]};$1;$-;${__sr[hooks]:+h};${PWD-}" >|"$__sr_tty"
    __sr[status]=$1 __sr[options]=$- __sr[phase]=ended
  else
    __sr_end_with_care "$@"
  fi
  __sr_rest
}

# A quicker end for a command that has changed nothing, if it has succeeded and there are no jobs.
__sr_done() {
  if [[ $1$-${!-} == "${__sr[plain]-}" ]]; then
    builtin printf "$__sr_mark" "E;${__sr[step]};0;$-;${__sr[hooks]:+h};" >&$__sr_in
    __sr[status]=0 __sr[options]=$- __sr[phase]=resting
    builtin unset -v PROMPT_COMMAND 2>&-
  else
    __sr_end "$1" &>/dev/null
  fi
}

__sr_end_with_care() {
  [[ ${__sr[phase]-} == abandoned ]] && builtin eval "${__sr[on_interrupt]:+builtin ${__sr[on_interrupt]}}"
  if [[ ${__sr[phase]-} == running ]]; then
    __sr[status]=$1 __sr[options]=$- __sr[phase]=ended
    [[ ${__sr[new_trap]-} && ! ${__sr[at_end]-} && $(__sr_print_script "$__sr_file") == *__sr_reached_end* ]] && __sr[new_trap]=tc
  fi
  __sr_repair
  __sr_take_hooks
  if [[ ${__sr[phase]-} == abandoned ]]; then
    __sr[phase]=ended __sr[in_action]=''
    __sr_try_err_trap
    __sr[err_lost]=${__sr[err_busy]}
  fi
  builtin local directory="${PWD-}" flags="${__sr[hooks]:+h}${__sr[new_trap]-}"
  [[ $directory == *[[:cntrl:]]* ]] && directory=
  builtin printf "$__sr_mark" "E;${2-${__sr[step]-}};${__sr[status]-$1};${__sr[options]-};$flags;$directory" >|"$__sr_tty"
}

# Gets ready for the next step.
__sr_rest() {
  [[ $-$SHELLOPTS${__sr[status]-} == "${__sr[usual]-}" ]] || __sr_repair
  [[ ${PROMPT_COMMAND[*]-} == "$__sr_hook" ]] || __sr_take_hooks
  __sr[phase]=resting
  [[ ${PS1-} == "$__sr_prompt" ]] || builtin declare -g +x PS1="$__sr_prompt"
  [[ ${!-} ]] && builtin jobs -n
  unset -f builtin exec
  builtin enable . declare printf return trap
  [[ ${__sr[trapped]-} ]] && __sr_forget_traps
  builtin trap - DEBUG RETURN
  builtin trap '{ \__sr_failed "$?" "$LINENO"; } 2>/dev/null' ERR
  builtin trap '{ \__sr_alerted; } 2>/dev/null' URG
  builtin unset -v PS0 PROMPT_COMMAND TMOUT
}

# Switches off what would disturb the functions here, or end the shell.
__sr_repair() {
  unset -f builtin exec
  builtin enable . cd declare eval exec export jobs kill local printf return set trap unset
  builtin set -E +evxtH +o history
  [[ -o emacs || -o vi ]] && builtin set +o emacs +o vi
  builtin trap - DEBUG RETURN
  builtin declare -gA __sr
  builtin declare -g HISTFILE='' PS2=''
  # Interrupted just after a fork, bash 5.2 would put its next job in that one's process group.
  [[ -o monitor || ${__sr[monitor]-} ]] && builtin set +m -m
  # Under `set -u`, bash 4.4 fails even on ${!-} until it has started something in the background.
  [[ -o nounset && ${BASH_VERSINFO[0]} == 4 ]] && ! (builtin : "$!") && builtin : <(builtin :)
  # An unclosed $( leaves the parser of bash 5.2 about to corrupt the heap. Any other syntax error resets it.
  builtin eval ')'
  __sr[usual]=$-${SHELLOPTS}0 __sr[plain]=0$- __sr[passed]='' __sr[monitor]=''
}

# Whatever was put in PROMPT_COMMAND is the user's. Our own text in it stands for their earlier hooks.
__sr_take_hooks() {
  [[ ${__sr[phase]-} == resting ]] && builtin return 0
  builtin local IFS=$'\n'
  builtin local current="${PROMPT_COMMAND[*]-}" earlier="{ :; ${__sr[hooks]-}$IFS}"
  [[ $current == "$__sr_hook" ]] || __sr[hooks]=${current//"$__sr_hook"/"$earlier"}
  builtin unset -v PROMPT_COMMAND && PROMPT_COMMAND=$__sr_hook
}

# Hooks find themselves in PROMPT_COMMAND, which bash-preexec rewrites as it runs.
__sr_show_hooks() {
  builtin declare -g HISTFILE='' PROMPT_COMMAND="${__sr[hooks]}"
  __sr[usual]=''
  __sr_status
}

__sr_status() {
  builtin return "${__sr[status]-0}"
}

# Unwinds to the prompt, as Ctrl-C does when nothing traps it.
__sr_abandon() {
  [[ $BASHPID == "$$" && ( ${__sr[phase]-} == running || ${__sr[phase]-} == abandoned ) ]] || builtin return 0
  builtin set +e
  if [[ ${__sr[phase]} == running ]]; then
    __sr_take_hooks
    # Printing fails only if there is a trap. That saves a fork, which may be what the command is stuck on.
    __sr[on_interrupt]=${__sr_ignore_keys-}
    [[ ${__sr[on_interrupt]} ]] || builtin trap -p INT >&- 2>&- || __sr[on_interrupt]=$(builtin trap -p INT)
    __sr[status]=$1 __sr[options]=$- __sr[phase]=abandoned
  fi
  builtin printf "$__sr_mark" A >|"$__sr_tty"
  # bash 4.4 would die of the signal below. There, a builtin that is given too many arguments unwinds as far.
  ((BASH_VERSINFO[0] > 4)) || builtin shift 0 0 2>/dev/null
  builtin trap - INT
  builtin kill -INT "$$"
  # bash acts on the signal when it starts a command, and forgets it when a trap ends.
  builtin return
}

# These two stand between the groups into which a command's statements are put.
__sr_passed() {
  __sr[passed]=$?
}

__sr_next() {
  builtin set -- "${__sr[passed]-}"
  __sr[passed]=''
  [[ $1 ]] || __sr_abandon 1
  builtin return "$1"
}

__sr_reached_end() {
  __sr[at_end]=$? __sr[trapped]=1
  builtin return "${__sr[at_end]}"
}

# Without job control, it prints no notices. `local -` puts the options back.
wait() {
  { builtin local -; builtin set +mx; } 2>/dev/null
  builtin wait "$@" || builtin return
}
