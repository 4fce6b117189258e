# shellcheck shell=sh disable=SC1001,SC2154
# Writing the shell's state out for the server. init.sh continues this file.

__sr_save() {
  __sr_state=$1
  case $1 in /terminal) \__sr_print_state | \__sr_send_state ;; esac
  \__sr_owns_folder && \__sr_append "$1" __sr_print_state
}

__sr_print_state() {
  \export -p
  \command printf '\0\0\0umask '
  \command umask
  \command printf '\0\0'
}
