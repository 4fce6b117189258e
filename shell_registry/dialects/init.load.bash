# shellcheck shell=bash disable=SC1090,SC1091,SC2154,SC2016
# The end of the script: it protects our functions, and loads the start-up files.

__sr_protect() {
  # Only a function with the trace attribute can remove its caller's DEBUG trap.
  declare -ft __sr_end_plain __sr_end __sr_end_with_care __sr_repair __sr_rest __sr_started
  readonly -f "${__sr_functions[@]}"
}
eval "__sr_functions=($(compgen -A function __sr_))"
__sr_protect
__sr_find_terminal
__sr_restore_traps
if [[ ! ${__sr_far-} ]]; then
  [[ ${__sr[unsettled]-} ]] && __sr_settle
  # Start-up files return early unless the shell seems interactive. `set` takes -i only after a lone +.
  set + -i
  shopt -s execfail expand_aliases
  declare +x PS1='\s-\v\$ ' PS2='> '
fi

# At top level, where `declare` makes globals. The DEBUG trap notices whether a profile loads ~/.bashrc.
if [[ $__sr_rc ]]; then
  {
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
  } <&"$__sr_in"
  # Only the interactive bash of a second attempt has this, and it must not stay.
  if [[ ${BASH_EXECUTION_STRING-} ]]; then
    __sr_repair &>/dev/null
    builtin unset -v BASH_EXECUTION_STRING
    __sr_hand_over "$@"
  fi
fi
