# shellcheck shell=bash disable=SC2059,SC2154,SC2016
# Writing the shell's state out for the server.

__sr_save() {
  if [[ $1 == /terminal ]]; then
    __sr_print_state | __sr_send_state
  # The folder may have been deleted, and another user's may have taken its name.
  elif [[ -O ${1%/*} ]]; then
    # Under `ulimit -f`, a large file would end the shell.
    builtin trap '' XFSZ
    __sr_print_state >>"$1"
    builtin trap - XFSZ
  fi
}

__sr_print_state() {
  builtin declare -p
  builtin printf '\0'
  builtin declare -F
  builtin printf '%s\n' "${!BASH_ALIASES[@]}"
  builtin printf '\0'
  builtin declare -f
  builtin printf '\0'
  builtin set +o
  builtin shopt -p
  builtin umask -p
  builtin printf '__sr[hooks]=%q\n\0' "${__sr[hooks]-}"
  builtin alias -p
  builtin printf '\0'
}
