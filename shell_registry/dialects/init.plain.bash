# shellcheck shell=bash disable=SC2059,SC2154,SC2016,SC2034,SC2015
# The quick way for a short command that changes nothing in the shell, as most are. It needs no file, and leaves
# nothing to repair. Its line is:
#
#   __sr_begin_plain STEP TEXT; eval "$__sr_run_plain"

# An `eval` numbers its lines from LINENO.
readonly __sr_run_plain='! \builtin eval "${__sr[plain_text]}" <&"$((LINENO=1,__sr_in))";\__sr_end_plain "$PIPESTATUS"'

__sr_begin_plain() {
  __sr[step]=$1 __sr[plain_text]=$2 __sr[phase]=running
  [[ -t 1 && -t 2 && -t $__sr_in && ! ${!-}${__sr_far-} ]] || __sr_prepare_plain
  builtin printf "$__sr_mark" "B;$1" 1<&"$__sr_in" 2>&- || __sr_mark "B;$1"
}

# A far shell runs each line from a file of ours.
__sr_prepare_plain() {
  __sr_prepare
  [[ ! ${__sr_far-} ]] || __sr_use_sources __sr_inner
}

# Argument: the status. After a failure, or with jobs, it takes the usual way.
__sr_end_plain() {
  [[ $1$-${!-}${__sr_far-}${__sr[phase]} == "${__sr[plain]}" ]] &&
    builtin printf "$__sr_mark" "E;${__sr[step]};0;$-;${__sr[hooked]};" 1<&"$__sr_in" 2>&- &&
    __sr[status]=0 __sr[phase]=resting || __sr_end "$1" &>/dev/null
}
