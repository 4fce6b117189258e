# shellcheck shell=bash disable=SC2154,SC2034,SC2064
# What a far bash has in place of some of init.far.sh.
#
# An interactive bash forgets a Ctrl-C, trap and all, if the program that it was waiting for has handled it. The
# rest of a stopped command would then run. So it is sent Ctrl-Z first, and a second process resumes whatever
# that suspends. That process ends with the shell, whose pipe it reads.

__sr_suspend_key=^Z __sr_ignore_keys="trap '' INT QUIT TSTP"

__sr_arm() {
  if ! builtin kill -0 "${__sr_resumer_PID-}"; then
    coproc __sr_resumer { __sr_resume_suspended; }
    builtin disown "$__sr_resumer_PID"
  fi
  builtin trap '{ \__sr_alerted; } 2>/dev/null' INT QUIT TSTP
  # A trap that was due when an earlier command unwound would wait for the next signal. Now it does nothing.
  builtin kill -URG "$$"
} 2>/dev/null

__sr_resume_suspended() {
  builtin cd / || builtin return
  builtin trap '' INT QUIT
  # Not at once, since CONT would cancel a Ctrl-Z that the shell has not taken yet.
  builtin trap 'builtin read -r -t 0.1 _; builtin kill -CONT 0' TSTP
  while builtin read -r _ || (($? > 128)); do :; done
}
