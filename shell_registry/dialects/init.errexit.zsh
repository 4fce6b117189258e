# `set -e` ends the command instead of the shell.
#
# Under err_exit, an error of zsh's own, such as an unset variable, ends the shell without running any trap. So
# while a command runs, `set` is a function that puts another option in its place, which our ERR trap acts on.
# csh_junkie_history does nothing here, and is saved and reset wherever err_exit would be.
# `trap` is a function too, since a command's ERR trap would take the place of ours. It also notes EXIT traps.

# What these do must happen in their caller's scope, which is where a function's EXIT trap runs. Within another
# trap, it would not run at all.
function set setopt unsetopt trap {
  builtin local __sr_code="builtin ${funcstack[@]:0:1}" __sr_word
  for __sr_word; do __sr_code+=" ${(q)__sr_word}"; done
  if [[ $__sr_code == 'builtin trap'* ]]; then
    __sr_code+="; { __sr_note_trap $ZSH_EVAL_CONTEXT ${__sr_code#builtin trap}; } 2>/dev/null"
  else
    __sr_code="{ __sr_show_errexit; } 2>/dev/null; $__sr_code; { __sr_hide_errexit; } 2>/dev/null"
  fi
  if [[ $ZSH_EVAL_CONTEXT == *trap* || " ${funcstack[*]}" == *' TRAP'* ]]; then
    builtin setopt no_local_options no_local_traps
    builtin eval "$__sr_code"
  else
    builtin emulate -L zsh
    builtin setopt no_aliases
    builtin trap "$__sr_code" EXIT
  fi
} 2>/dev/null
builtin disable -f set setopt unsetopt trap

__sr_show_errexit() {
  [[ -n ${__sr[errexit]-} && -o csh_junkie_history ]] || builtin return 0
  builtin setopt no_local_options err_exit no_csh_junkie_history
}

__sr_hide_errexit() {
  [[ -o err_exit ]] || builtin return 0
  builtin setopt no_local_options no_err_exit csh_junkie_history
  __sr[errexit]=1
}

# Arguments: $ZSH_EVAL_CONTEXT within a `trap` that has run, and its arguments.
__sr_note_trap() {
  builtin emulate -L zsh
  builtin setopt no_local_traps no_aliases
  builtin local context=$1 action=''
  builtin shift
  [[ $1 == -- ]] && builtin shift
  (( $# > 1 )) && action=${1:#-} && builtin shift
  # A function's EXIT trap is its own, and has run by the command's end.
  if [[ -n ${argv[(r)(0|(SIG|)EXIT)]} && $ZSH_SUBSHELL == 0 && $context != *shfunc*shfunc ]]; then
    __sr[EXIT]=$action __sr[new_trap]=${action:+t}
  fi
  [[ -n ${argv[(r)(2|(SIG|)INT)]} && -z $action ]] && __sr[traps_int]=''
  [[ -n ${argv[(r)(SIG|)(Z|)ERR]} ]] || builtin return 0
  [[ -z $action ]] && __sr_trap_errors && builtin return
  builtin trap 'case $((__sr[failure] = $?)) in *) '"$action"'
    esac; { () { __sr_failed ${__sr[failure]}; }; } 2>/dev/null' ZERR
}

__sr_trap_errors() {
  builtin setopt local_options no_local_traps
  # As a function, since only then does it leave $pipestatus alone.
  TRAPZERR() { { builtin set -- $?; builtin setopt no_local_options; __sr_failed $1; } 2>/dev/null; }
}

# A function such as nvm switches `set -e` off if it finds it on, which it can't.
__sr_is_in_wary_function() {
  builtin emulate -L zsh
  builtin local name
  for name in ${funcstack:#__sr_*}; do
    [[ ${functions[$name]-} == *(('$-'|'${-'|errexit)*'set +e'|(unsetopt*|no(_|))err(_|)exit)* ]] && builtin return 0
  done
  builtin return 1
}

__sr_failed() {
  if [[ ! -o err_exit ]]; then
    [[ -n ${__sr[errexit]-} && -o csh_junkie_history ]] || builtin return 0
    __sr_is_in_wary_function && builtin return 0
  fi
  builtin setopt no_local_options no_local_traps
  [[ $ZSH_SUBSHELL == 0 ]] || builtin exit "$1"
  [[ ${__sr[phase]-} == running ]] || builtin return 0
  # The command's file itself has failed, of an error of zsh's own.
  [[ $1 == 126 && -n $__sr_file && $ZSH_EVAL_CONTEXT != *file* ]] && __sr_abandon 1
  builtin local place="${funcfiletrace[@]:1:1}"
  [[ ${funcstack[@]:2:1} == wait ]] && place=${funcfiletrace[@]:2:1}
  builtin local file="${place%:*}"
  # A command without a file is an eval, whose lines zsh counts only in the other trace.
  [[ -n $__sr_file || -f $file ]] || place=${functrace[@]: -${__sr[depth]}-1:1} file=
  [[ $file == "$__sr_file" || $file == *[[:cntrl:]]* ]] && file=
  __sr_mark "F;${__sr[step]};${place##*:};$file"
  __sr_abandon "$1"
}
