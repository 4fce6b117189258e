# shellcheck shell=sh disable=SC1001,SC2154,SC2194
# For bash, zsh and sh alike. Under `alias cp='cp -i'`, a command without a terminal gets end-of-file for an answer,
# and cp succeeds without copying. So while such a command runs, aliases do without that option, as a script would.
#
# Each shell's own script has `__sr_each_alias FUNCTION`, which calls that with each name and value, and
# `__sr_replace_alias NAME OLD NEW`.

__sr_quieten_aliases() {
  __sr_askers=' cp mv rm ln gcp gmv grm gln ' __sr_askers_before='' __sr_quietened=0
  # An alias that leads to one of these programs counts as one too, since a further alias may give it the option.
  while case $__sr_askers in "$__sr_askers_before") \return 0 ;; esac; do
    __sr_askers_before=$__sr_askers
    \__sr_each_alias __sr_quieten_alias
  done
}

# Arguments: the name and the value.
__sr_quieten_alias() {
  __sr_rest="$2 " __sr_quiet='' __sr_place=program
  while \:; do
    __sr_word=${__sr_rest%% *} __sr_rest=${__sr_rest#* }
    \__sr_quieten_word
    __sr_quiet="$__sr_quiet$__sr_word"
    case $__sr_rest in '') \break ;; esac
    __sr_quiet="$__sr_quiet "
  done
  case $__sr_place:$__sr_askers in *" $1 "*) ;; asker:*) __sr_askers="$__sr_askers$1 " ;; esac
  case $__sr_quiet in "$2") \return 0 ;; esac
  __sr_quietened=$((__sr_quietened + 1))
  \eval "__sr_alias_$__sr_quietened=\$1 __sr_loud_$__sr_quietened=\$2 __sr_quiet_$__sr_quietened=\$__sr_quiet"
  \__sr_replace_alias "$1" "$2" "$__sr_quiet"
}

# `__sr_place` says where `__sr_word` stands: at a `program`, or among the arguments of an `asker` or an `other`.
__sr_quieten_word() {
  case $__sr_place:$__sr_word in
    *[\;\|\&]) __sr_place=program ;;
    asker:--interactive=n*) ;;
    asker:--interactive | asker:--interactive=*) __sr_word='' ;;
    asker:--*) ;;
    asker:-*[iI]*)
      __sr_word=${__sr_word%%[iI]*}${__sr_word#*[iI]}
      case $__sr_word in -) __sr_word='' ;; *) \__sr_quieten_word ;; esac
      ;;
    program: | program:-* | program:*=* | program:'{') ;;
    program:*)
      case " command doas env nice nocorrect noglob sudo " in *" ${__sr_word##*[/\\]} "*) \return 0 ;; esac
      case $__sr_askers in *" ${__sr_word##*[/\\]} "*) __sr_place=asker ;; *) __sr_place=other ;; esac
      ;;
  esac
}

# Restores the aliases, except those that the command has changed.
__sr_restore_aliases() {
  while case ${__sr_quietened:-0} in 0) \return 0 ;; esac; do
    \eval "\\__sr_replace_alias \"\$__sr_alias_$__sr_quietened\" \"\$__sr_quiet_$__sr_quietened\" \"\$__sr_loud_$__sr_quietened\""
    __sr_quietened=$((__sr_quietened - 1))
  done
}
