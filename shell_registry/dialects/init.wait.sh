# shellcheck shell=sh disable=SC1001,SC2154,SC2016
# `kill` and `wait` for sh, which treats jobs in another way when it is interactive. init.sh continues this file.

# Keeps sh from printing that a job has ended. It then forgets the job, so the status is kept for `wait`.
__sr_drop_job_news() {
  \unset -f command builtin
  "$__sr_direct" jobs -p %% || \return 0
  if "$__sr_direct" test -n "${__sr_scratch-}" && "$__sr_direct" test -O "${__sr_scratch%/*}" &&
    \command printf '' >|"$__sr_scratch"; then
    \__sr_append "$__sr_scratch" 'command jobs -l'
    while "$__sr_direct" read -r __sr_line; do \__sr_keep_status; done <"$__sr_scratch"
  else
    \command jobs
  fi
} >/dev/null 2>&1

# For a line such as "[1] + 123 Done(3) make |", or for one with a further pid of that job.
__sr_keep_status() {
  case $__sr_line in '['*)
    __sr_line=${__sr_line#*'] '?' '}
    case ${__sr_line#* } in
      'Done('*) __sr_code=${__sr_line#*'('} && __sr_code=${__sr_code%%')'*} ;;
      Done*) __sr_code=0 ;;
      Hangup*) __sr_code=129 ;;
      Interrupt*) __sr_code=130 ;;
      Abort*) __sr_code=134 ;;
      Killed*) __sr_code=137 ;;
      Segmentation*) __sr_code=139 ;;
      Terminated*) __sr_code=143 ;;
      *) __sr_code='' ;;
    esac
    ;;
  esac
  __sr_line=${__sr_line#"${__sr_line%%[! ]*}"}
  case ${__sr_code-} in ?*) __sr_ended=" ${__sr_line%% *}:$__sr_code${__sr_ended-}" ;; *) \return 0 ;; esac
  # The oldest go once there are about a hundred.
  case ${#__sr_ended} in ????*) __sr_ended=${__sr_ended% *} ;; esac
}

# Arguments: the status of `wait`, and its operands.
__sr_recall_status() {
  __sr_code=$1
  \shift "$(($# - 1))"
  case $__sr_code:${__sr_ended-} in 127:*" $1:"*) __sr_code=${__sr_ended#*" $1:"} ;; esac
  \return "${__sr_code%% *}"
}

# A job starts out ignoring TERM, as an interactive shell does, and would lose a signal that came at once.
__sr_await_job() {
  # Not in bash, whose old versions fail on ${!-} under `set -u`.
  case ${__sr_bash-} in 1) \return 0 ;; esac
  for __sr_try in 1 2 3 4 5 6 7 8 9 10; do
    "$__sr_direct" test -r "/proc/${!-}/status" || \return 0
    while "$__sr_direct" read -r __sr_line && "$__sr_direct" test "${__sr_line%%:*}" != SigIgn; do \:; done <"/proc/$!/status"
    case $__sr_line in *[4-7c-f]???) \command sleep "0.0$__sr_try" ;; *) \return 0 ;; esac
  done
}

# dash numbers the lines of an `eval` from 1, and names the line in an error.
\eval 'kill() { { \__sr_await_job || \:; } 2>/dev/null; \command kill "$@"; }'
\eval 'wait() { \command wait "$@" || { \__sr_recall_status "$?" "$@" || \return; } 2>/dev/null; }'
