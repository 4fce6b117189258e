# Drives an interactive zsh whose stdin is the control channel. Each command is one line:
#
#   __sr_begin STEP; { source FILE <>TERMINAL } always { __sr_end $?; __sr_rest }
#
# State lives in an array because `set -a` exports no arrays. The recovery line evaluates this script
# again, in case a command has removed its functions. `eval` guards each assignment that `readonly`
# could turn into an error, which would abort the whole line.

typeset -g +x __sr_script
typeset -gr __sr_script __sr_nonce __sr_tty
typeset -gA __sr

__sr_mark() {
  builtin printf '\033]%s;%.12000s\a' "$__sr_nonce" "$1" >|"$__sr_tty"
}

__sr_started() {
  __sr_disarm
  __sr_mark "S;${PATH-}"
  __sr_rest
} >/dev/null 2>&1

__sr_begin() {
  builtin setopt no_local_options no_local_traps
  builtin typeset -gA __sr
  __sr[step]=$1 __sr[options]=''
  builtin trap '__sr_failed $?' ZERR
  builtin trap '__sr_abandon 130' URG
  { builtin eval __sr_show_hooks; builtin jobs; } >/dev/null 2>&1
  __sr[phase]=running
  __sr_mark "B;$1"
  builtin return "${__sr[status]-0}"
}

# Switches off what would disturb the functions here, print between commands, or end the shell.
__sr_disarm() {
  builtin setopt no_local_options no_local_traps no_err_exit no_err_return no_zle no_notify no_check_jobs \
    no_prompt_cr no_prompt_sp no_bang_hist no_correct no_correct_all
  builtin unfunction exec TRAPDEBUG
  builtin enable . cd eval exec export jobs kill printf return set trap unset
  builtin trap - DEBUG
  builtin typeset -gA __sr
  builtin eval 'builtin unset HISTFILE TMOUT'
  builtin jobs
}

# Arguments: the status, the options, and the step if the shell may never have seen it begin.
__sr_end() {
  (( ${+functions[builtin]} )) && unfunction builtin
  __sr_disarm
  if [[ ${__sr[phase]-} == running ]]; then
    __sr[status]=${__sr[abandoned]:-$1} __sr[options]=$2 __sr[phase]=ended __sr[abandoned]=''
  fi
  builtin local directory="${PWD-}"
  [[ $directory == *[[:cntrl:]]* ]] && directory=
  __sr_mark "E;${3-${__sr[step]-}};${__sr[status]-$1};${__sr[options]-};$directory"
}

# Gets ready for the next command.
__sr_rest() {
  [[ ${__sr[phase]-} == resting ]] && builtin return 0
  if [[ ${__sr[phase]-} == ended ]]; then
    __sr[phase]=hooks
    {
      __sr_run_hooks </dev/null
      __sr[phase]=resting
    } always {
      # Hooks that had to be interrupted hang, and would again.
      if [[ ${__sr[phase]} == hooks ]] && ((TRY_BLOCK_INTERRUPT)); then
        precmd_functions=()
        builtin unfunction precmd
      fi
      TRY_BLOCK_INTERRUPT=0 TRY_BLOCK_ERROR=0
    }
  fi
  __sr[phase]=resting
  __sr_hide_hooks
}

# Before the prompt: a failed write to a closed stderr would fail the next command too.
__sr_reopen() {
  [[ -t 1 || -e /dev/fd/1 ]] || exec >|"$__sr_tty"
  [[ -t 2 || -e /dev/fd/2 ]] || exec 2>|"$__sr_tty"
}

__sr_run_hooks() {
  builtin local __sr_hook
  for __sr_hook in precmd "${precmd_functions[@]-}"; do
    builtin typeset +f -- "$__sr_hook" && { "$__sr_hook"; __sr_disarm; }
  done
}

# zsh would run these around our own lines, with the control channel as their stdin.
__sr_hide_hooks() {
  builtin typeset -ga __sr_precmd __sr_preexec
  __sr_precmd=(${precmd_functions[@]+"${precmd_functions[@]}"})
  __sr_preexec=(${preexec_functions[@]+"${preexec_functions[@]}"})
  builtin eval 'precmd_functions=() preexec_functions=() zshaddhistory_functions=()'
  builtin disable -f precmd preexec zshaddhistory
  builtin eval 'PS1='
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
  [[ $ZSH_SUBSHELL == 0 && ( ${__sr[phase]-} == running || ${__sr[phase]-} == hooks ) ]] || builtin return 0
  builtin setopt no_err_exit
  [[ ${__sr[phase]} == running ]] && __sr[abandoned]=$1
  __sr_mark A
  builtin trap - INT
  builtin kill -INT $$
}

# `set -e` ends the command instead of the shell.
__sr_failed() {
  if [[ -o err_exit ]]; then __sr_abandon "$1"; fi
}

# At top level, where `typeset` makes globals. Any of these files may move ZDOTDIR.
if [[ -n ${__sr_rc-} ]]; then
  __sr_rc=
  setopt rcs
  [[ -r ${ZDOTDIR-$HOME}/.zshenv ]] && builtin source "${ZDOTDIR-$HOME}/.zshenv"
  for __sr_name in zprofile zshrc zlogin; do
    for __sr_file in "/etc/zsh/$__sr_name" "/etc/$__sr_name"; do
      [[ -o global_rcs && -r $__sr_file ]] && builtin source "$__sr_file"
    done
    [[ -r ${ZDOTDIR-$HOME}/.$__sr_name ]] && builtin source "${ZDOTDIR-$HOME}/.$__sr_name"
  done
  # Before the first prompt, whose hooks would have the control channel and the history file.
  \__sr_started
fi </dev/null
