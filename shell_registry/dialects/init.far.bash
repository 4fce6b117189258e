# shellcheck shell=bash disable=SC2154,SC2034,SC2016
# What a far bash has in place of some of init.far.sh.
#
# It hands over to a bash that is not interactive, as a local one is. That has no prompt to be its gate, and would
# run unread input if it took its lines from the terminal. So its script comes from a second process, which prints
# the state and then repeats one line until the shell has gone.

# Arguments: the positional parameters.
__sr_far_hand_over() {
  [[ -e /dev/fd/0 ]] && __sr[unsettled]=0
  # An interactive bash announces it like a job.
  { coproc __sr_feeder { __sr_feed; }; } 2>/dev/null
  exec <&"${__sr_feeder[0]}"
  [[ ${__sr[unsettled]-} ]] && BASH_ENV='' __sr_become_bash /dev/fd/0 "$@"
  BASH_ENV='' __sr_become_bash -s "$@"
}

__sr_feed() {
  __sr_own="${__sr_watcher-} $BASHPID"
  builtin printf 'eval %q\n' "$(__sr_dump :)"
  builtin cd / || builtin return
  builtin trap '' INT QUIT TERM
  exec <&- 2>&-
  while builtin echo '\builtin eval "$__sr_turn"'; do :; done
}

# The end of a line that was abandoned, the gate, and what is typed there for the sake of other shells.
__sr_turn='{ \__sr_come_to_gate "$?"; } >/dev/null 2>&1; \builtin eval "$__sr_as_file"'

__sr_come_to_gate() {
  [[ ${__sr[phase]-} == resting ]] || __sr_end "$1"
  [[ ${__sr[unsettled]-} ]] && __sr_settle
  __sr_far_end
  # Without job control, bash catches Ctrl-C while it waits for a child, even if it ignores that signal. A key that
  # comes just as it installs that handler makes it signal itself for ever.
  builtin set -m
  (__sr_start_afresh; __sr_close_gate)
  builtin set +m
  (__sr_start_afresh; __sr_keep_gate && builtin read -r _ <"$__sr_far_tty") || builtin exit 129
}
