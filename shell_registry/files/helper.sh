# shellcheck shell=sh
# Works on two files for the server, with the rights of the shell that has started it: it reads the source, and
# replaces the target. file_link.cpp is the other side. The server takes out whole-line comments and indentation.
#
# Requests are typed on the terminal as `: VERB ARGUMENT... %`. Each is answered by marks:
#
#   S;PROGRAMS       the terminal no longer echoes, so requests can be typed. Those programs can make a checksum
#   D;BASE64         some of the bytes that were asked for
#   R;ANSWER         the request has been carried out
#   F;CAUSE;DETAIL   it has failed, and no further request is carried out

nonce=$1 terminal=$2 PATH=$3 source=$4 target=$5
temporary='' backup='' is_beside='' is_talking='' newline='
'
exec <>"$terminal" >&0 3>&0 2>/dev/null
set +Ceux -f
export PATH LC_ALL=C
unset BLOCK_SIZE LS_BLOCK_SIZE

say() {
  printf '\033]%s;%.900s\a' "$nonce" "$1"
}

clean_up() {
  trap '' HUP INT QUIT TERM
  [ -z "$temporary" ] || rm -f "$temporary" ${backup:+"$backup"}
  # Or else a far bash would take in several lines at once, and lose one that tells it to exit.
  stty icanon
}

fail() {
  say "F;$1;${2-}"
  # Megabytes may have been typed ahead, which the shell would discard a byte at a time.
  [ -z "$is_talking" ] || { stty min 0 time 250 && grep -q '^: quit'; }
  exit 0
}

# The system's words come last in a program's message.
fail_for_reason() {
  reason=${reason##*: }
  fail system "${reason%%"$newline"*}"
}

try() {
  reason=$("$@" 2>&1 >/dev/null) || fail_for_reason
}

# Sets `path` to one that no program takes for an option.
expand() {
  home=${1%%/*}
  path=${1#"$home"}
  case $home in '~'*[!A-Za-z0-9._-]*) ;; '~'*) eval "home=$home" ;; esac
  [ "$home" != '~' ] || fail no_home
  path=$home$path
  case $path in /*) ;; *) path=./$path ;; esac
}

# Answers with the mode and the size, or with nothing if there is no such target.
look() {
  case $1 in source) path=$source ;; *) path=$target ;; esac
  case $path in */ | */. | */..) fail folder ;; esac
  [ ! -d "$path" ] || fail folder
  [ -f "$path" ] || [ ! -e "$path" ] || fail special
  [ "$1" = target ] || try head -c 1 "$path"
  # shellcheck disable=SC2046
  set -- $(ls -lnL "$path")
  answer=${1:+$1;$5}
}

# Answers with the number of newlines, 1 if the last line lacks one, and the offset after so many lines.
count() {
  answer="$(wc -l <"$source");$(tail -c 1 "$source" | tr -d '\n' | wc -c);"
  [ "$1" = 0 ] && answer=${answer}0 || answer=$answer$(head -n "$1" "$source" | wc -c)
}

# Prints the source from an offset, up to a length. dd only seeks.
slice() {
  { dd bs=1 skip="$1" count=0 2>/dev/null; head -c "$2"; } <"$source"
}

# A full stop shows that nothing has failed on the way. dd writes each mark at once, so no job's output can split it.
encode() {
  { slice "$1" "$2" && printf .; } | base64 | tr -d '\n' | fold -b -w 10000 |
    sed "$(printf 's/^/\033]%s;D;/; s/$/\a/' "$nonce")" | tr -d '\n' | dd ibs=65536 obs=$((10006 + ${#nonce})) >&3
}

# Answers with the number of whole and of partial blocks that dd has written, since a mark may be spoilt on its way.
send() {
  reason=$(encode "$1" "$2" 2>&1)
  case $reason in *': '*) fail_for_reason ;; esac
  answer=${reason%% records out*}
  answer=${answer##*"$newline"}
}

# Arguments: the program, and how many of the source's bytes it gets.
sum() {
  answer=$(slice 0 "$2" | "$1")
}

# Arguments: the program, and the first word that it must print for the new content.
expect() {
  case $("$1" <"$temporary") in "$2 "*) ;; *) fail garbled ;; esac
}

remember() {
  remembered=$("${summers%% *}" <"$target")
}

# So that a link stays one, and the file that it leads to is replaced.
follow_links() {
  links=0
  while [ -h "$target" ]; do
    [ $((links += 1)) -le 40 ] || fail system 'Too many levels of symbolic links'
    # The full stop keeps newlines at the end of a name.
    path=$(readlink "$target" && echo .) || fail missing_program readlink
    path=${path%??}
    case $path in /*) target=$path ;; *) target=${target%/*}/$path ;; esac
  done
}

create() {
  (set -C && true >"$1")
}

open_target() {
  true >>"$target"
}

# Makes the temporary file that takes the new content. A new target gets this mode, less the umask.
begin() {
  follow_links
  temporary=${target%/*}/.shell-registry-$nonce
  if [ ! -e "$target" ]; then
    [ -d "${target%/*}/" ] || try mkdir -p "${target%/*}"
    umask "$(printf %o $(($(umask) | 0777 & ~$1)))"
    try create "$temporary"
    [ $(($1 & 0111)) = 0 ] || chmod +x "$temporary"
    is_beside=1
    return
  fi
  [ -w "$target" ] || try open_target
  umask 077
  if create "$temporary"; then
    is_beside=1
    cp --attributes-only --preserve=all "$target" "$temporary" || cp -p "$target" "$temporary"
    true >"$temporary"
  else
    temporary=${TMPDIR:-/tmp}/shell-registry-$nonce
    create "$temporary" || { try open_target; try create "$temporary"; }
  fi
}

# Takes so many blocks of a size from the terminal, and not a byte more. An older dd can do that only one at a time.
take_blocks() {
  if dd count=0 iflag=fullblock </dev/null 2>/dev/null; then
    dd bs="$1" count="$2" iflag=fullblock
  else
    dd bs=1 count=$(($1 * $2))
  fi
}

# cat is there because BusyBox's base64 does not say why a write has failed.
decode() {
  take_blocks "$1" "$2" | tr -d ': %' | base64 -d 2>/dev/null | cat >>"$temporary"
}

# Adds typed lines of `: BASE64%`. Linux takes input three times as fast if it need not look for Ctrl-C. So that is
# off meanwhile, and it is 25 s of silence that end the wait for a server that has gone.
put() {
  stty -isig min 0 time 250
  reason=$(decode "$1" "$2" 2>&1)
  status=$?
  stty isig min 1 time 0
  [ $status = 0 ] || fail_for_reason
  case $reason in "$2+0 "* | "$(($1 * $2))+0 "*) ;; *) fail garbled ;; esac
}

append_slice() {
  slice "$1" "$2" | cat >>"$temporary"
}

keep() {
  try append_slice "$1" "$2"
}

# The mode, the number of hard links, the owner and the group.
attributes() {
  # shellcheck disable=SC2046
  set -- $(ls -ln "$1")
  echo "$1 $2 $3 $4"
}

rename() {
  [ -n "$is_beside" ] || return
  [ ! -e "$target" ] || [ "$(attributes "$target")" = "$(attributes "$temporary")" ] || return
  mv -f "$temporary" "$target"
}

copy() {
  cat "$1" >"$2"
}

# For a file that has hard links or another owner, is a mount point, or lies in a folder that can't be written.
overwrite() {
  try open_target
  backup=$temporary.old
  try copy "$target" "$backup"
  reason=$(copy "$temporary" "$target" 2>&1) && return
  rm -f "$temporary"
  copy "$backup" "$target" || cmp -s "$backup" "$target" || { path=$backup backup=''; fail not_restored "$path"; }
  fail_for_reason
}

# Arguments: the size of the new content, and what the target must be like: `any`, `absent` or `remembered`.
commit() {
  size=$(wc -c <"$temporary")
  case $2 in
    absent) [ ! -e "$target" ] || fail already_there ;;
    remembered) [ "$("${summers%% *}" <"$target")" = "$remembered" ] || fail changed ;;
  esac
  [ $((size)) = "$1" ] || fail garbled
  trap '' HUP INT QUIT TERM
  rename || overwrite
}

for program in base64 cat cp dd fold grep head ls mkdir mv rm sed stty tail tr wc; do
  # A bash that is named sh takes functions from its environment.
  unset -f "$program"
  command -v "$program" >/dev/null || fail missing_program "$program"
done
# Debian's BusyBox has no cksum, and an older macOS no md5sum.
summers=''
for program in md5sum cksum; do
  command -v "$program" >/dev/null && summers="$program $summers"
done
[ -n "$summers" ] || fail missing_program cksum
expand "$source" && source=$path
expand "$target" && target=$path

trap clean_up EXIT
trap 'exit 0' HUP INT QUIT TERM
# A write past `ulimit -f` is then an error with a message.
trap '' XFSZ
# sshd answers each line that is typed without echo with as many bytes of noise, unless the terminal is raw.
stty -echo -icanon -icrnl -iexten -ixon -brkint min 1 time 0 || exit 0
is_talking=1
say "S;$summers"

# Without -n, a bash that is named sh would read on into the bytes of a put.
# shellcheck disable=SC3028
while read -r ${BASH_VERSINFO:+-n 200} _ verb first second _; do
  answer=''
  case $verb in
    look | count | send | sum | remember | begin | put | keep | expect | commit) "$verb" "$first" "$second" ;;
    quit) break ;;
    *) continue ;;
  esac
  say "R;$answer"
done
