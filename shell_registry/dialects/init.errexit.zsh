# `set -e` ends the command instead of the shell.
#
# Under err_exit, an error of zsh's own, such as an unset variable, ends the shell without running any trap, so it
# could not even restart. err_return is no substitute, since it also acts within a function that `if` tests. So
# while a command runs, `set` is a function that puts another option in its place, which our ERR trap acts on.
# csh_junkie_history does nothing here, and is saved and reset wherever err_exit would be. zsh.cpp has the real
# option put back for each pipeline of the command that looks at it.
#
# `trap` is a function too, since a command's ERR and INT traps would take the place of ours. It also notes EXIT traps.

# What these do must happen in their caller's scope, which is where a function's EXIT trap runs. Within another
# trap, it would not run at all.
function set setopt unsetopt trap {
  builtin local __sr_code="builtin ${funcstack[@]:0:1}" __sr_word
  for __sr_word; do __sr_code+=" ${(q)__sr_word}"; done
  if [[ $__sr_code == 'builtin trap'* ]]; then
    __sr_code+="; { __sr_note_trap $ZSH_EVAL_CONTEXT ${__sr_code#builtin trap}; } 2>/dev/null"
    __sr_code+='; { [[ -z ${__sr[INT]} ]] || builtin trap -- "${__sr[INT]}" INT; } 2>/dev/null'
  else
    __sr_word=${funcstack[@]:1:1}
    __sr_code="{ __sr_show_errexit; } 2>/dev/null; $__sr_code; { __sr_hide_errexit ${(q)__sr_word}; } 2>/dev/null"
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
  __sr_heeds_errexit || builtin return 0
  builtin setopt no_local_options err_exit no_csh_junkie_history
}

# Argument: the function that has called `set`, if any.
__sr_hide_errexit() {
  __sr_join_trap_functions
  [[ -o err_exit ]] || builtin return 0
  builtin setopt no_local_options no_err_exit csh_junkie_history
  __sr[errexit]="by ${1-}"
}

# For zsh.cpp to insert. Argument: `show` or `hide`.
__sr_switch_errexit() {
  builtin local __sr_code="$?"
  builtin setopt no_local_options
  "__sr_$1_errexit"
  builtin return "$__sr_code"
}

# A function such as nvm switches `set -e` off if it finds it on, which it can't. So until such a function returns
# or runs `set -e` itself, failures don't count, and nor does its `set +e`, which it would not undo.
__sr_heeds_errexit() {
  [[ -n ${__sr[errexit]-} && -o csh_junkie_history ]] || builtin return 1
  builtin emulate -L zsh
  builtin local name
  for name in ${funcstack:#(__sr_*|TRAP*)}; do
    [[ $__sr[errexit] == "by $name" ]] && builtin break
    [[ ${functions[$name]-} == *(('$-'|'${-'|errexit)*'set +e'|(unsetopt*|no(_|))err(_|)exit)* ]] && builtin return 1
  done
  builtin return 0
}

# Arguments: $ZSH_EVAL_CONTEXT within a `trap` that has run, and its arguments. Leaves in __sr[INT] a trap for the
# caller to set in its own scope.
__sr_note_trap() {
  builtin emulate -L zsh
  builtin setopt no_local_traps no_aliases
  builtin local context=$1 action=''
  __sr[INT]=''
  builtin shift
  [[ $1 == -- ]] && builtin shift
  (( $# > 1 )) && action=${1:#-} && builtin shift
  # A function's EXIT trap is its own, and has run by the command's end.
  if [[ -n ${argv[(r)(0|(SIG|)EXIT)]} && $ZSH_SUBSHELL == 0 && $context != *shfunc*shfunc ]]; then
    __sr[EXIT]=$action __sr[new_trap]=${action:+t}
  fi
  [[ -n ${argv[(r)(SIG|)DEBUG]} ]] && __sr[DEBUG]=$action
  if [[ -n ${argv[(r)(2|(SIG|)INT)]} ]]; then
    __sr[traps_int]=${action:+command}
    [[ -z $action || $action == *__sr_* || $ZSH_SUBSHELL != 0 ]] || __sr[INT]=${__sr_around_int/ACTION/$action}
  fi
  [[ -n ${argv[(r)(SIG|)(Z|)ERR]} ]] || builtin return 0
  [[ -z $action ]] && __sr_trap_errors && builtin return
  builtin trap -- ${__sr_around_err/ACTION/$action} ZERR
}

# What we add to a command's traps. In a script, `exit` in an INT trap would end what is here the command.
typeset -g +x __sr_around_err='{ case $((__sr[failure] = $?)) in *) ACTION
  esac; } always { { () { \__sr_failed "${__sr[failure]}"; }; } 2>/dev/null; }'
typeset -g +x __sr_around_int='{ { \__sr_catch_exit && ((1)); } 2>/dev/null; ACTION
  } always { { \builtin unfunction exit; } 2>/dev/null; }'

# The same for traps that a command has defined as functions.
__sr_join_trap_functions() {
  [[ ${functions[TRAPZERR]-__sr_} == *__sr_* && ${functions[TRAPINT]-__sr_} == *__sr_* ]] && builtin return 0
  builtin emulate -L zsh
  builtin setopt no_local_traps no_aliases
  [[ ${functions[TRAPZERR]-__sr_} == *__sr_* ]] || functions[TRAPZERR]=${__sr_around_err/ACTION/$functions[TRAPZERR]}
  [[ ${functions[TRAPINT]-__sr_} == *__sr_* ]] || functions[TRAPINT]=${__sr_around_int/ACTION/$functions[TRAPINT]}
}

# Has `exit` end only the step, and passes the status on.
__sr_catch_exit() {
  __sr[failure]=$?
  function exit {
    builtin set -- "${1-$?}"
    ((ZSH_SUBSHELL)) && builtin exit "$1"
    __sr_abandon "$1"
  } 2>/dev/null
  builtin return "${__sr[failure]}"
}

__sr_trap_errors() {
  builtin setopt local_options no_local_traps
  # As a function, since only then does it leave $pipestatus alone.
  TRAPZERR() { { builtin set -- "$?"; builtin setopt no_local_options; __sr_failed "$1"; } 2>/dev/null; }
}

__sr_failed() {
  [[ -o err_exit || -n ${__sr[errexit]-} ]] || builtin return 0
  __sr_note_place
  if [[ -o err_exit ]] || __sr_heeds_errexit; then __sr_fail "$1"; else __sr_watch_return; fi
}

# Notes the line and the file of the failure that the trap, two calls up, has been run for.
__sr_note_place() {
  builtin emulate -L zsh
  builtin local -i frame=3
  [[ $funcstack[frame] == '(anon)' && $funcstack[frame+1] == TRAP* ]] && ((++frame))
  [[ $funcstack[frame+1] == wait ]] && ((++frame))
  builtin local place=$funcfiletrace[frame]
  builtin local file=${place%:*}
  # A command without a file is an eval, whose lines zsh counts only in the other trace.
  [[ -n $__sr_file || -f $file ]] || place=$functrace[-$__sr[depth]-1] file=
  [[ $file == "${__sr_stdin:-$__sr_file}" || $file == *[[:cntrl:]]* ]] && file=
  __sr[place]="${place##*:};$file"
}

# Once it has run the ERR trap, zsh overlooks every failure until the next command starts. So if a function that
# goes without `set -e` ends with a failure, it takes a look before that command to see that its call has failed.
__sr_watch_return() {
  [[ -z ${__sr[DEBUG]-}${functions[TRAPDEBUG]+1} ]] || builtin return 0
  builtin setopt local_options no_local_traps
  TRAPDEBUG() {
    {
      builtin set -- "$?"
      () { builtin setopt local_options no_local_traps; builtin trap - DEBUG; }
      # `err_exit` has a DEBUG trap skip the command.
      if [[ $1 != 0 ]] && __sr_heeds_errexit; then
        { __sr_fail "$1"; } always { builtin setopt no_local_options err_exit; }
      fi
    } 2>/dev/null
  }
}

__sr_fail() {
  builtin setopt no_local_options no_local_traps
  [[ $ZSH_SUBSHELL == 0 ]] || builtin exit "$1"
  [[ ${__sr[phase]-} == running ]] || builtin return 0
  # The command's file itself has failed, of an error of zsh's own.
  [[ $1 == 126 && -n $__sr_file && $ZSH_EVAL_CONTEXT != *file* ]] && __sr_abandon 1
  __sr_mark "F;${__sr[step]};${__sr[place]}"
  __sr_abandon "$1"
}
