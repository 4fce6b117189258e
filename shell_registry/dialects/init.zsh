# Drives an interactive zsh whose stdin is the control channel. Each step is one line:
#
#   __sr_begin STEP STATUS FILE; { source /dev/stdin <FILE } always { __sr_end "$?"; __sr_report; __sr_rest }
#
# State lives in an array because `set -a` exports no arrays. The recovery line evaluates this script
# again, in case a command has removed its functions. `eval` guards each assignment that `readonly`
# could turn into an error, which would abort the whole line. zsh maps fresh memory for every call of a
# function, so a step calls few, and all that can wait is done after the end mark. A command may leave
# local_options on, so a function switches it off if what it or its callees set is to last.

typeset -g +x __sr_script
typeset -gr __sr_script __sr_nonce __sr_tty
typeset -gA __sr
# Each mark is one argument of printf, which would put out its format by the character. A trap can run between two.
typeset -g +x __sr_opening=$'\e]'"$__sr_nonce;"
# Without /proc there is no /dev/stdin.
[[ -e /dev/stdin ]] && typeset -g +x __sr_stdin=/dev/stdin
# In gVisor a write of no bytes to a terminal never returns, so there the prompt is a mark that means nothing.
if [[ -z ${__sr_prompt-} && -e /proc/self/stat && ! -e /proc/self/syscall ]]; then
  typeset -g +x __sr_prompt=$'\e]'"$__sr_nonce;P"$'\a'
fi

# What Ctrl-C does when nothing traps it, without two faults: under `set -e` it would end the shell, and a
# loop can end without taking the `break` that it causes, after which zsh skips every line. It is text, so that
# a command can't remove it from the trap. The first assignment is for a command's own `always` block, at whose end
# zsh would forget the interrupt.
typeset -g +x __sr_interrupt='{ { () {
  (( ${+functions[builtin]} )) && \unfunction builtin
  \builtin setopt no_local_options no_err_exit no_csh_junkie_history >/dev/null
  \builtin enable typeset
  \builtin typeset -gA __sr
  __sr[abandoned]=${__sr[abandoned]:-130}
  (( TRY_BLOCK_INTERRUPT < 0 )) || TRY_BLOCK_INTERRUPT=1
}; } always { TRY_BLOCK_INTERRUPT=1; }; } 2>/dev/null'

# A command or start-up file may put its own trap in place of this one. A far shell has another. This runs at top
# level, since zsh does not bring back a trap that a function has set when another's local trap ends.
typeset -g +x __sr_trap_interrupt='[[ -n ${__sr_far-} ]] || \builtin trap -- "$__sr_interrupt" INT; __sr[traps_int]=1'
[[ -n ${__sr[traps_int]-} ]] || builtin eval "$__sr_trap_interrupt"

__sr_mark() {
  builtin printf %s "$__sr_opening${1:0:12000}"$'\a' >|"$__sr_tty"
}

__sr_started() {
  builtin setopt no_local_options no_local_traps
  __sr_disarm
  __sr_mark "S;${PATH-}"
  __sr_rest
} >/dev/null 2>&1

# Arguments: the step, the status that it starts with, its file, and where to save the state at `exit`.
__sr_begin() {
  builtin setopt no_local_options no_local_traps
  builtin typeset -gA __sr
  builtin typeset -g +x __sr_file="$3"
  __sr[depth]=${#functrace[@]} __sr[step]=$1 __sr[status]=$2 __sr[state]=${4-} __sr[options]='' __sr[passed]=''
  __sr[abandoned]='' __sr[errexit]='' __sr[DEBUG]=''
  [[ -z ${4-} ]] || builtin enable -f set trap 2>/dev/null
  builtin trap '{ __sr_abandon 130; } 2>/dev/null' URG
  [[ -z ${__sr[hidden]-} ]] || builtin eval __sr_show_hooks >/dev/null 2>&1
  [[ $! == 0 ]] || __sr_forget_jobs >/dev/null 2>&1
  __sr[phase]=running
  builtin printf %s "${__sr_opening}B;$1"$'\a' >|"$__sr_tty"
  builtin return "$2"
}

# For the next step, which has no terminal.
__sr_use_pipe() {
  builtin typeset -g +x __sr_pipe="$1"
  () { builtin emulate -L zsh; __sr_quieten_aliases; }
  [[ -o monitor ]] && __sr[monitor]=1 && builtin setopt no_local_options no_monitor
}

__sr_set_monitor() {
  builtin set +o local_options "$1"
}

# These two are for init.aliases.sh.
__sr_each_alias() {
  builtin local name value
  for name value in "${(@kv)aliases}" "${(@kv)galiases}"; do "$1" "$name" "$value"; done
}

__sr_replace_alias() {
  [[ ${aliases[$1]-} == "$2" ]] && builtin alias -- "$1=$3"
  [[ ${galiases[$1]-} == "$2" ]] && builtin alias -g -- "$1=$3"
}

# The last line of a command's file.
__sr_passed() {
  __sr[passed]=$?
}

__sr_status() {
  builtin return "${__sr[status]-0}"
}

# Switches off what lasts for one command, and what would disturb the functions here, print between commands, end
# the shell, or end its jobs with it.
__sr_disarm() {
  builtin setopt no_local_options no_local_traps no_err_exit no_err_return unset no_pipe_fail no_csh_junkie_history \
    no_zle no_notify no_check_jobs no_hup no_prompt_cr no_prompt_sp no_bang_hist no_correct no_correct_all
  builtin disable -f set setopt unsetopt trap
  [[ ${__sr_quietened:-0} == 0 ]] || __sr_restore_aliases
  [[ -z ${functions[exec]+1} ]] || builtin unfunction exec
  [[ ${functions[exit]-} != *__sr_* ]] || builtin unfunction exit
  builtin enable . cd eval exec export jobs kill printf return set trap unset
  builtin trap - DEBUG
  __sr_trap_errors
  [[ -z ${functions[TRAPINT]+1} ]] || __sr_join_trap_functions
  builtin typeset -gA __sr
  [[ -z ${HISTFILE+1}${TMOUT+1} ]] || builtin eval 'builtin unset HISTFILE TMOUT'
  [[ $! == 0 ]] || __sr_forget_jobs
}

# Drops the news of jobs, which zsh prints straight to the terminal while job control is on.
__sr_forget_jobs() {
  builtin setopt local_options no_monitor
  builtin jobs
}

# Arguments: the status and the options.
__sr_end() {
  (( ${+functions[builtin]} )) && unfunction builtin
  builtin setopt no_local_options no_local_traps no_err_exit no_err_return no_csh_junkie_history
  # A late alert would interrupt the write of the end mark, and zsh complains of that at its prompt.
  builtin trap - URG
  # The rest of an abandoned line is skipped.
  [[ -z ${__sr_far-} ]] || __sr_far_end
  [[ ${__sr[phase]-} == running ]] || builtin return 0
  __sr[status]=${__sr[abandoned]:-${__sr[passed]:-${1/#126/1}}} __sr[options]=$2 __sr[phase]=ended __sr[abandoned]=''
  __sr[errexit]=''
}

# Argument: the step, if the shell may never have seen it begin.
__sr_report() {
  builtin local directory="${PWD-}" flags="${__sr[new_trap]-}"
  [[ $directory == *[[:cntrl:]]* ]] && directory=
  [[ -n $flags && -z ${__sr[passed]-} ]] && flags+=c
  __sr[new_trap]=''
  [[ -z ${__sr_far-} ]] || __sr_report_from_afar
  [[ -n ${functions[precmd]+1}${precmd_functions[*]-} ]] && flags+=h
  builtin printf %s "${__sr_opening}E;${1-${__sr[step]-}};${__sr[status]-1};${__sr[options]-};$flags;${directory:0:12000}"$'\a' \
    >|"$__sr_tty"
}

# A quicker end for a command that has changed nothing, if it has succeeded and there are no hooks or jobs.
__sr_done() {
  if [[ ${__sr[passed]-}${__sr[abandoned]-}${__sr[hidden]-}${__sr_far-}$! == 00 ]]; then
    # Before the mark, so that a late alert finds nothing to abandon or interrupt.
    builtin trap - URG
    __sr[status]=0 __sr[options]=$- __sr[phase]=resting
    builtin printf %s "${__sr_opening}E;${__sr[step]};0;$-;;"$'\a' >|"$__sr_tty"
  else
    { __sr_end "$1" "$-"; __sr_report; __sr_rest; } >/dev/null 2>&1
  fi
}

# Gets ready for the next step.
__sr_rest() {
  builtin setopt no_local_options no_local_traps
  __sr_disarm
  [[ ${__sr[phase]-} == resting ]] && builtin return 0
  __sr[phase]=resting
  [[ -n ${__sr[monitor]-} ]] && builtin setopt monitor
  __sr[monitor]=''
  [[ ${PS1-} == "${__sr_prompt-}" ]] || builtin eval 'PS1=${__sr_prompt-}'
  builtin local hooks="${precmd_functions[*]-}${preexec_functions[*]-}${zshaddhistory_functions[*]-}"
  __sr[hidden]=$hooks${functions[precmd]+1}${functions[preexec]+1}${functions[zshaddhistory]+1}
  [[ -z ${__sr[hidden]} ]] || __sr_hide_hooks
}

# Before the prompt: a failed write to a closed stderr would fail the next command too.
__sr_reopen() {
  [[ -t 1 || -e /dev/fd/1 ]] || exec >|"$__sr_tty"
  [[ -t 2 || -e /dev/fd/2 ]] || exec 2>|"$__sr_tty"
}

__sr_run_hooks() {
  builtin local __sr_hook
  for __sr_hook in precmd "${precmd_functions[@]-}"; do
    builtin typeset +f -- "$__sr_hook" && { __sr_status; "$__sr_hook"; __sr_disarm; }
  done
}

# Hides the hooks, since zsh would run them around our own lines, with the control channel as their stdin.
__sr_hide_hooks() {
  builtin typeset -ga __sr_precmd __sr_preexec
  __sr_precmd=(${precmd_functions[@]+"${precmd_functions[@]}"})
  __sr_preexec=(${preexec_functions[@]+"${preexec_functions[@]}"})
  builtin eval 'precmd_functions=() preexec_functions=() zshaddhistory_functions=()'
  builtin disable -f precmd preexec zshaddhistory
}

__sr_show_hooks() {
  builtin enable -f precmd preexec
  precmd_functions=(${__sr_precmd[@]+"${__sr_precmd[@]}"})
  preexec_functions=(${__sr_preexec[@]+"${__sr_preexec[@]}"})
}

# Unwinds to the `always` block, as Ctrl-C does when nothing traps it.
__sr_abandon() {
  # zsh runs a trap even in the middle of a builtin's write, and the next builtin writes that text again.
  builtin setopt no_local_options no_local_traps >/dev/null
  [[ $ZSH_SUBSHELL == 0 && ${__sr[phase]-} == running ]] || builtin return 0
  builtin setopt no_err_exit no_csh_junkie_history
  __sr[abandoned]=$1
  __sr_mark A
  builtin eval "$__sr_interrupt"
}

# The state file's folder may have been deleted, and another user's may have taken its name.
__sr_owns_folder() {
  [[ -n ${__sr[state]-} && -O ${__sr[state]%/*} ]]
}

# For a command that was cut short: leaves its EXIT trap in __sr[action], to be run at top level.
__sr_take_exit_trap() {
  __sr[action]=${__sr[EXIT]}
  __sr_status
  __sr_catch_exit
}

__sr_exiting() {
  builtin local __sr_code="$?"
  # A subshell's `exit` runs this hook too.
  [[ $ZSH_SUBSHELL == 0 ]] || builtin return 0
  [[ ${__sr[phase]-} == running ]] && __sr_leave
  [[ -z ${__sr_far-} ]] || __sr_hang_up_jobs 2>/dev/null
}

__sr_leave() {
  builtin setopt no_local_options no_err_exit no_err_return unset no_pipe_fail no_csh_junkie_history no_xtrace
  builtin disable -f set setopt unsetopt trap 2>/dev/null
  [[ -n ${__sr[hung_up]-} ]] || __sr_mark "X;${__sr[step]};$__sr_code;${PWD:#*[[:cntrl:]]*}" 2>/dev/null
  __sr_restore_aliases
  [[ -z ${__sr[state]-} ]] || __sr_save "${__sr[state]}" 2>/dev/null
  [[ -z ${__sr_far-} || -n ${__sr[hung_up]-} ]] || __sr_linger "$__sr_code" 2>/dev/null
}
zshexit_functions=(__sr_exiting ${zshexit_functions[@]:#__sr_exiting})

# A hang-up runs that hook too.
[[ -n ${__sr[phase]-} ]] || builtin trap '__sr[hung_up]=1; builtin exit 129' HUP

# Switches job control off, so that `wait` prints no job notices.
wait() {
  { builtin local __sr_monitor="${options[monitor]}"; builtin setopt no_monitor } 2>/dev/null
  { builtin wait "$@" } always {
    { [[ $__sr_monitor == off ]] || builtin setopt monitor } 2>/dev/null
  }
}

# At top level, where `typeset` makes globals. Any of these files may move ZDOTDIR.
if [[ -n ${__sr_rc-} ]]; then
  __sr_rc=
  setopt rcs
  enable -f trap
  [[ -r ${ZDOTDIR-$HOME}/.zshenv ]] && builtin source "${ZDOTDIR-$HOME}/.zshenv"
  for __sr_name in zprofile zshrc zlogin; do
    for __sr_file in "/etc/zsh/$__sr_name" "/etc/$__sr_name"; do
      [[ -o global_rcs && -r $__sr_file ]] && builtin source "$__sr_file"
    done
    [[ -r ${ZDOTDIR-$HOME}/.$__sr_name ]] && builtin source "${ZDOTDIR-$HOME}/.$__sr_name"
  done
  # Before the first prompt, whose hooks would have the control channel and the history file.
  \__sr_started
fi <>"$__sr_tty"
