# shellcheck shell=sh disable=SC1090,SC1091,SC2154,SC1001
# Drives an interactive POSIX sh whose stdin is the control channel. Each command is one line:
#
#   __sr_begin STEP; . FILE <>TERMINAL; __sr_end $?
#
# sh has no prompt hook. When an interrupt abandons that line, the recovery line ends it instead, and
# evaluates this script again; the backslashes keep a command's aliases out of it then.

__sr_mark() {
  \command printf '\033]%s;%.12000s\a' "$__sr_nonce" "$1" >|"$__sr_tty"
}

__sr_started() {
  \__sr_disarm >/dev/null 2>&1
  \__sr_mark "S;${PATH-}"
}

__sr_begin() {
  __sr_step=$1 __sr_options='' __sr_running=1 __sr_abandoned=''
  # Left to itself, BusyBox 1.35 jumps out of its handler for INT, and may then hold stdout's lock for ever.
  \trap '{ \__sr_abandon; } 2>/dev/null' INT URG
  \command jobs >/dev/null 2>&1
  \__sr_mark "B;$1"
  \return "${__sr_status-0}"
}

# Switches off what would disturb the functions here, print between commands, or end the shell.
__sr_disarm() {
  \unset -f command
  # BusyBox takes a trapped signal at its prompt for the end of its input.
  \set +evx -o ignoreeof
  \trap '' INT URG
  \command export HISTFILE=
  \command eval PS1=
  \command jobs
}

# Arguments: the status, and the step if the shell may never have seen it begin.
__sr_end() {
  case ${__sr_running-} in 1) __sr_options=$- __sr_status=${__sr_abandoned:-$1} __sr_running='' ;; esac
  \__sr_disarm
  __sr_directory=${PWD-}
  case $__sr_directory in *[[:cntrl:]]*) __sr_directory= ;; esac
  \__sr_mark "E;${2-${__sr_step-}};${__sr_status-$1};${__sr_options-};$__sr_directory"
}

# An expansion error unwinds the whole file.
__sr_abandon() {
  case ${__sr_running-} in '') \return 0 ;; esac
  __sr_abandoned=130
  \command eval PS1=
  \__sr_mark A
  \: "${__sr_never_set?}"
}

case ${__sr_loaded-} in '')
  # sh can't take a variable out of the environment except by unsetting it.
  __sr_loaded=$__sr_script
  case ${__sr_env-} in '') unset ENV ;; *) ENV=$__sr_env ;; esac
  unset __sr_script __sr_env
  readonly __sr_script="$__sr_loaded" __sr_loaded=1 __sr_nonce __sr_tty
  if [ -n "$__sr_rc" ]; then
    [ -r /etc/profile ] && command . /etc/profile
    [ -r ~/.profile ] && command . ~/.profile
    [ -r "${ENV-}" ] && command . "$ENV"
    \set +e
  fi </dev/null
  ;;
esac
