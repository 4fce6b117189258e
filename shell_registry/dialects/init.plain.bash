# shellcheck shell=bash disable=SC2059,SC2154,SC2016,SC2034,SC2015
# The quick way for a short command that changes nothing in the shell, as most are. It needs no file, and leaves
# nothing to repair. Its line is:
#
#   __sr_begin_plain STEP TEXT; eval "$__sr_run_plain"
#
# Each word costs bash some microseconds. So what no such command can change is checked only before the first of them,
# and __sr[plain] then holds the rest of their end marks. `__sr_rest` empties it.

# An `eval` numbers its lines from LINENO.
readonly __sr_run_plain='! \builtin eval "${__sr[code]}" <&"$((LINENO=1,__sr_in))";\__sr_end_plain "$PIPESTATUS"'

__sr_begin_plain() {
  __sr[step]=$1 __sr[code]=$2 __sr[phase]=running
  [[ ${__sr[plain]} ]] && builtin printf "$__sr_mark" "B;$1" 2>&- || __sr_begin_first_plain
}

__sr_begin_first_plain() {
  __sr_prepare
  __sr[status]=0 __sr[state]=''
  if [[ ${__sr_far-} ]]; then
    # A far shell runs each line from a file of ours.
    __sr_use_sources __sr_inner
  elif [[ /dev/fd/1 -ef $__sr_tty ]]; then
    __sr[plain]="0;$-;${__sr[hooked]};"
  fi
  __sr_mark "B;${__sr[step]}"
}

# Argument: the status. After a failure, or with jobs, it takes the usual way.
__sr_end_plain() {
  [[ $1${!-} == 0 && ${__sr[plain]} ]] && builtin printf "$__sr_mark" "E;${__sr[step]};${__sr[plain]}" 2>&- &&
    __sr[phase]=resting || __sr_end "$1" &>/dev/null
}
