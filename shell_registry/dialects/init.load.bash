# shellcheck shell=bash disable=SC1090,SC1091,SC2154,SC2016
# The end of the script: it protects our functions, and loads the start-up files.

__sr_protect() {
  # Only a function with the trace attribute can remove its caller's DEBUG trap.
  declare -ft __sr_done __sr_end __sr_end_with_care __sr_repair __sr_rest __sr_started
  # shellcheck disable=SC2046
  readonly -f $(compgen -A function __sr_)
}
__sr_protect
__sr_set_exit_trap ''

# At top level, where `declare` makes globals. The DEBUG trap notices whether a profile loads ~/.bashrc.
if [[ $__sr_rc ]]; then
  # bash has made it 500 by now, and `set -o history` would cut the user's file to that.
  unset -v HISTFILESIZE
  set -T
  builtin trap '[[ ${BASH_SOURCE[0]-} -ef ~/.bashrc ]] && { __sr_rc=; builtin set +T; builtin trap - DEBUG; }; ((1))' DEBUG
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
  # Before the first prompt, whose hooks would have the control channel and the history file.
  \__sr_started
fi <&"$__sr_in"
