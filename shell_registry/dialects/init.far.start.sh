# shellcheck shell=sh disable=SC1001,SC2154,SC2016,SC2030,SC2031,SC2034,SC3010,SC3044
# Takes a far shell over. `$__sr_far_script` has the definitions, which a shell that restarts needs again.

__sr_prompt='$(__sr_gate)'
case $__sr_kind in
  bash)
    __sr_gate_option=:
    \builtin shopt -q expand_aliases && __sr_aliases='shopt -s expand_aliases'
    \builtin shopt -u expand_aliases
    \builtin set +eHo posix +o history
    ;;
  zsh)
    __sr_gate_option='setopt prompt_subst; \__sr_take_terminal_back'
    # As a function of arithmetic, the prompt runs it in the shell itself.
    \builtin functions -M __sr_shield_gate 0 0
    __sr_prompt='${$((__sr_shield_gate()))+}'$__sr_prompt
    [[ -o aliases ]] && __sr_aliases='setopt aliases'
    \builtin setopt no_aliases no_zle no_local_traps no_local_options rm_star_silent
    \builtin ttyctl -u
    ;;
  *)
    __sr_gate_option=: __sr_env=${ENV-}
    # A bash that is too old for its own dialect is to behave as it does under the name of sh.
    case ${BASH_VERSION-} in ?*) \eval '\set +H +o history -o posix' ;; esac
    ;;
esac

\eval "$__sr_far_script"

# A line of tildes follows the script. Each ssh on the way has taken one of them for its escape character.
\read -r __sr_tildes

# Otherwise programs such as ls escape all that is not ASCII. ssh may have passed on a locale that is missing here.
__sr_choose_utf8() {
  __sr_locale=${LC_ALL:-${LC_CTYPE:-${LANG:-C}}}
  if ! \command -v locale >/dev/null; then
    case $__sr_locale:${LANG-} in C:) \export LANG=C.UTF-8 ;; esac
    \return 0
  fi
  case $(\command locale charmap 2>&1) in UTF-8) \return 0 ;; esac
  for __sr_name in LANG LC_ALL; do
    for __sr_value in "${__sr_locale%%[.@]*}" C en_US; do
      case $(\export "$__sr_name=$__sr_value.UTF-8" && \command locale charmap 2>&1) in
        UTF-8) \export "$__sr_name=$__sr_value.UTF-8" && \return 0 ;;
      esac
    done
  done
} 2>/dev/null

__sr_introduce() {
  \__sr_far_mark "I;tildes;$__sr_tildes"
  \__sr_far_mark "I;place;$(\command id -un || \echo "${USER-unknown}")@$(\command uname -n || \echo unknown)"
  \__sr_far_mark "I;terminal;$__sr_far_tty"
  \__sr_far_mark "I;home;${HOME-}"
  \__sr_far_mark "I;directory;${PWD-}"
  \__sr_far_mark "I;path;${PATH-}"
  \test -x /bin/sh || \__sr_far_mark "I;sh;$(\command -v sh)"
  \command -v mkfifo >/dev/null || \return 0
  for __sr_folder in "${TMPDIR-}" /tmp /dev/shm "${HOME-}"; do
    \test -d "$__sr_folder" && \test -w "$__sr_folder" && \__sr_far_mark "I;scratch;$__sr_folder" && \return
  done
} 2>/dev/null

# After su or chroot, the terminal can't be opened by its own name.
__sr_far_tty=$(\command tty 2>/dev/null)
\test -c "$__sr_far_tty" && (\: <>"$__sr_far_tty") 2>/dev/null || __sr_far_tty=/dev/tty

# /proc may be that of another namespace, whose pids would mean other processes here.
{ \read -r __sr_line </proc/self/stat; } 2>/dev/null && \test "${__sr_line%%" "*}" = "$$" && __sr_has_proc=1
__sr_taken_over=$(\__sr_inspect self && \printf %s "$__sr_start")

__sr_path=$PATH
\__sr_choose_utf8
# Without noflsh, Ctrl-C would drop output. Nothing could resume what Ctrl-Z suspends.
__sr_open_modes=$(\stty icanon echo isig noflsh icrnl opost onlcr -ixon susp undef && \stty -g)
__sr_closed_modes=$(\stty -echo -isig && \stty -g)
case $__sr_kind in bash) ;; *) \unset PS1 ;; esac
\export AI_AGENT="${AI_AGENT:-shell-registry}"

# What the prompt is told to run. bash is the same as for a script only within a file, so it gets one if it can.
__sr_fetch='"$__sr_builtin" eval "$(\__sr_receive)"'
__sr_as_file='{ \builtin . "/dev/fd/$__sr_fd"; } {__sr_fd}<<<"\exec {__sr_fd}<&-; $__sr_fetch"'
case $__sr_kind in
  bash) (__sr_fetch=: && \eval "$__sr_as_file") 2>/dev/null || __sr_as_file=$__sr_fetch ;;
  zsh) __sr_as_file='\builtin eval "${__sr_undo_option-}"; '$__sr_fetch ;;
  *)
    # Outside a file, bash 3.2 also takes a syntax error for a success. It can't choose a descriptor by itself.
    __sr_as_file='{ \builtin . /dev/fd/98; } 98<<<"\exec 98<&-; $__sr_fetch"'
    (__sr_fetch=: && \eval ": \${BASH_VERSION?}; $__sr_as_file") 2>/dev/null || __sr_as_file=$__sr_fetch
    ;;
esac
\eval "__sr_$__sr_far=\$__sr_as_file"

# The first line loads the dialect's script, and must come before the user's prompt and hooks are back.
\__sr_introduce
(\__sr_gate)
\read -r __sr_line
\eval "$__sr_line"
\eval "${__sr_aliases-}"
\__sr_start_watcher
case $__sr_kind in bash) \builtin shopt -s execfail && \__sr_hand_over "$@" ;; esac
