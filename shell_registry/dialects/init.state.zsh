# Writing the shell's state out for the server. init.zsh continues this file.

__sr_save() {
  __sr[state]=$1
  if [[ $1 == /terminal ]]; then
    __sr_print_state | __sr_send_state
  elif __sr_owns_folder; then
    __sr_print_state >>|"$1"
  fi
}

__sr_print_state() {
  builtin local __sr_name
  builtin local -A __sr_options
  __sr_options=("${(@kv)options[@]}")
  builtin emulate -L zsh
  # Under `ulimit -f`, a large file would end the shell.
  builtin trap '' XFSZ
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
  builtin printf '\0'
  builtin print -rl -- ${(k)functions} ${(k)aliases} ${(k)galiases}
  builtin printf '\0'
  builtin functions
  builtin printf '\0'
  builtin print -r -- '\builtin setopt' ${(ko)__sr_options[(R)on]}
  builtin print -r -- '\builtin unsetopt' ${(ko)__sr_options[(R)off]}
  builtin printf '\\builtin umask '
  builtin umask
  builtin printf '\0'
  builtin alias -L
  builtin alias -sL
  builtin printf '\0'
}
