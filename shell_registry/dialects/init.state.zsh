# Writing the shell's state out for the server, and what restores it. shell_state.hpp has its parts.
# init.zsh continues this file.

# Arguments: the file, `variables` if no more can have changed, and a suffix for the file's name.
__sr_save() {
  __sr[state]=$1 __sr[called]=''
  # The first save is that of the start-up.
  [[ -n ${__sr_first_origins+1} ]] || __sr_list_origins __sr_first_origins
  if [[ $1 == /terminal ]]; then
    __sr_print_state "${2-}" | __sr_send_state "${3-}"
  elif __sr_owns_folder; then
    [[ -z ${3-} ]] || builtin : >|"$1$3"
    __sr_print_state "${2-}" >>|"$1${3-}"
  fi
}

# state_checkpoints.hpp has the arguments.
__sr_checkpoint() {
  builtin local __sr_code="$?" __sr_number="$1" __sr_change="$2" __sr_flags='' __sr_name
  builtin setopt local_options no_err_return
  [[ $ZSH_SUBSHELL == 0 ]] || builtin return "$__sr_code"
  [[ -z ${__sr[called]-} ]] || __sr_change=anything
  [[ $__sr_change == nothing ]] || { __sr_flags=s; __sr_save "${__sr[state]}" "$__sr_change" ".$1"; }
  builtin emulate -L zsh
  for __sr_name in "${(@)argv[3,-2]}"; do
    (( ${+functions[$__sr_name]} || ${+aliases[$__sr_name]} )) && __sr[called]=f
  done
  __sr_mark "C;${__sr[step]};$__sr_number;$__sr_flags${__sr[called]-};${PWD:#*[[:cntrl:]]*}"
  builtin return "$__sr_code"
}

__sr_print_state() {
  builtin local __sr_name
  builtin local -A __sr_options
  __sr_options=("${(@kv)options[@]}")
  # Under `ulimit -f`, a large file would end the shell.
  builtin setopt local_options local_traps
  builtin trap '' XFSZ
  # Otherwise zsh lists some bytes and characters in forms that it reads back as others.
  builtin setopt print_eight_bit
  __sr_print_variables
  # Each line starts with a name, and a restore runs them in the order of those.
  builtin printf '\0emulation \\builtin emulate '
  builtin emulate
  builtin emulate -L zsh
  builtin printf 'option:%s \\builtin setopt %1$s\n' ${(k)__sr_options[(R)on]}
  builtin printf 'option:%s \\builtin unsetopt %1$s\n' ${(k)__sr_options[(R)off]}
  builtin print -r -- 'OLDPWD \__sr_set_directories' "${(qqqq)OLDPWD}" ${(qqqq)dirstack}
  builtin printf 'umask \\builtin umask '
  builtin umask
  for __sr_name in ${(k)nameddirs}; do
    builtin print -r -- "directory:$__sr_name \\builtin hash -d -- $__sr_name=${(qqqq)nameddirs[$__sr_name]}"
  done
  # By their features: all of zsh/stat or zsh/files would take the place of the programs of those names.
  for __sr_name in ${(k)modules[(R)loaded]}; do
    builtin printf 'module:%s \\builtin ' $__sr_name
    builtin zmodload -LF $__sr_name || builtin printf 'zmodload %s' $__sr_name
    # zsh 5.9 leaves out the line break if the last feature is off.
    builtin print
  done
  builtin printf '\0'
  # A hook of `cd` can define functions.
  [[ $1 == variables && -z ${functions[chpwd]+1}$chpwd_functions ]] && builtin printf = && builtin return
  builtin print -rl -- ${(k)functions} ${(k)aliases} ${(k)galiases}
  builtin printf '\0'
  builtin functions
  builtin printf '\0'
  __sr_print_origins
  builtin printf '\0'
  builtin alias -L
  builtin alias -sL
  builtin printf '\0#traps\n'
  builtin trap
  # Our INT trap wraps the command's, and so would pass for ours alone.
  [[ $__sr[traps_int] == command ]] && builtin print 'trap -- action INT'
  builtin print -rl -- ${functions[zshexit]+zshexit} $zshexit_functions '#limits'
  builtin ulimit -a
  builtin zmodload -e zsh/zutil && builtin print '#styles' && builtin zstyle -L
  builtin printf '\0'
}

__sr_print_variables() {
  builtin emulate -L zsh
  # Of zsh's own parameters, only the exported ones and those that people set.
  builtin local -a __sr_names __sr_own
  __sr_names=(${(k)parameters[(R)(scalar|array|association|integer|float)*]})
  __sr_own=(${(k)parameters[(R)*(special|local)*]})
  __sr_names=(${__sr_names:|__sr_own} ${(k)parameters[(R)scalar*export*special*]} IFS CDPATH FPATH LANG)
  builtin typeset -p -- ${(u)__sr_names:#__sr*}
  # That leaves out the values that `typeset -H` hides.
  for __sr_name in ${(k)parameters[(R)association*hideval]} ${(k)parameters[(R)(array|scalar)*hideval]}; do
    builtin printf 'typeset -g -H%s ' ${${${parameters[$__sr_name]/association*/A}/array*/a}/scalar*/g}
    builtin typeset -m -- $__sr_name
  done
}

# Fills that array with the name and the file of each function, but for the thousand completions.
__sr_list_origins() {
  builtin emulate -L zsh -o extended_glob
  builtin typeset -ga $1
  builtin printf -v $1 '%s %s' "${(@kv)functions_source[(I)[^_]*]}" "${(@kv)functions_source[(R)?*~*/share/zsh/*]}"
}

# For each function that a command has defined: its name, and the arguments for `__sr_define`.
__sr_print_origins() {
  builtin emulate -L zsh
  builtin local -a __sr_origins
  __sr_list_origins __sr_origins
  __sr_origins=(${${${(u)__sr_origins:|__sr_first_origins}%% *}:#(__sr_|TRAP)*})
  (( $#__sr_origins )) || builtin return 0
  for __sr_name in $__sr_origins; do builtin print -r -- $__sr_name ${(qqqq)functions_source[$__sr_name]}; done
  # These lines take the place of those above. A thousand functions take 0.1 s.
  builtin print -r -- "$(__sr_print_emulations $__sr_origins[1,1000])"
}

# A sticky emulation shows only within its function. So each is called, and a DEBUG trap leaves it before its first
# command. An emulation can switch that off with `+o debug_before_cmd`. So this runs in a subshell that can't start a
# program, write a file or send a signal.
__sr_print_emulations() {
  builtin local __sr_depth=$#funcstack __sr_seen __sr_ran
  builtin local -A __sr_emulations
  path=(/dev/null) || builtin return
  # No emulation has both of the first two.
  builtin setopt csh_nullcmd sh_nullcmd debug_before_cmd restricted || builtin return
  builtin disable -- ${(k)builtins:#(builtin|emulate|local|print|return|setopt|trap)} || builtin return
  # `err_exit` has the trap skip that command: with `return` alone, an assignment or definition would run.
  builtin trap '(( ${#funcstack[@]} > __sr_depth )) && {
    if [[ -o csh_nullcmd && -o sh_nullcmd ]]; then __sr_seen=; else __sr_note_emulation; fi
    builtin setopt err_exit
    builtin return 0
  }' DEBUG
  # None is called unless the trap is seen to stop one. Within another trap, for one, it does not run.
  () { __sr_ran=1 }
  [[ -z $__sr_ran ]] || builtin return 0
  for __sr_name; do
    __sr_seen=
    # Not one that has yet to be loaded, or whose redirections the call would make.
    [[ ${functions[$__sr_name]} == $'\t'* ]] && $__sr_name
    [[ -z $__sr_seen ]] ||
      builtin print -r -- $__sr_name ${(qqqq)functions_source[$__sr_name]} ${__sr_emulations[$__sr_seen]}
  done
} </dev/null

# Leaves the options in `__sr_seen`, and in `__sr_emulations` the arguments of `emulate` that lead to them.
__sr_note_emulation() {
  __sr_seen="${options[*]}"
  [[ -n ${__sr_emulations[$__sr_seen]} ]] && builtin return
  builtin local __sr_mode="$(builtin emulate)" __sr_option
  builtin local -A __sr_found __sr_usual
  __sr_found=("${(@kv)options[@]}")
  builtin emulate -L zsh
  builtin emulate $__sr_mode -c '__sr_usual=("${(@kv)options[@]}")'
  for __sr_option in ${${(ko)__sr_found}:#local*}; do
    [[ $__sr_found[$__sr_option] == $__sr_usual[$__sr_option] ]] ||
      __sr_mode+=" ${${__sr_found[$__sr_option]/on/-o}/off/+o} $__sr_option"
  done
  __sr_emulations[$__sr_seen]=$__sr_mode
}

# Defines the functions in `__sr_definitions`. Arguments: their source file, and those of their sticky emulation.
__sr_define() {
  builtin local __sr_depth=$#funcstack __sr_each='builtin eval'
  (( $# > 1 )) && __sr_each="builtin emulate ${(j: :)argv[2,-1]} -c"
  __sr_each="for __sr_code in \$__sr_definitions; do $__sr_each \$__sr_code; done; builtin unset __sr_definitions __sr_code"
  # zsh names the file that it is reading. So the file is sourced, and left before its first command.
  if [[ -f $1 && $1 != /(dev|proc)/* ]]; then
    builtin setopt local_options local_traps debug_before_cmd
    builtin trap '(( $#funcstack > __sr_depth )) &&
      { builtin eval $__sr_each; builtin setopt err_exit; builtin return 0; }' DEBUG
    builtin source $1
    builtin trap - DEBUG
  fi
  builtin eval $__sr_each
}

# Arguments: OLDPWD and the directory stack. `cd -` takes no notice of an assignment to OLDPWD.
__sr_set_directories() {
  builtin emulate -L zsh
  [[ . -ef $PWD ]] && builtin cd -q -- $1 && builtin cd -q -
  dirstack=("${(@)argv[2,-1]}")
}
