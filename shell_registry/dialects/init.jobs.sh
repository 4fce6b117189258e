# shellcheck shell=sh disable=SC1001,SC2154
# For bash, zsh and sh alike. These two stand around each `&` of a command that runs without job control.
# Each shell's own script has `__sr_set_monitor`.

__sr_before_job() {
  __sr_was=$?
  # A far shell could not end such jobs with itself unless it has /proc.
  case $-:${__sr_far+far}${__sr_has_proc-} in *m*:* | *:far) \return "$__sr_was" ;; esac
  __sr_shielding=1
  \__sr_set_monitor -m
  \return "$__sr_was"
}

# Argument: `nohup` if the job names that program.
__sr_after_job() {
  case ${__sr_shielding-} in '') \return 0 ;; esac
  __sr_shielding=
  \__sr_set_monitor +m
  case ${__sr_far-} in ?*) \__sr_note_group "$!" "${1-}" ;; esac
  \return 0
}
