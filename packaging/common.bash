# What the scripts that make and check a release share, with scripts/test-old-kernel. They source this in the
# project's root.
# shellcheck shell=bash disable=SC2034

version=$(sed -n 's/^project(shell-registry VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
unix_targets=(linux-x86_64 linux-aarch64 macos-arm64 macos-x86_64)
all_targets=("${unix_targets[@]}" windows-x86_64)
declare -A zig_targets=(
  [linux-x86_64]=x86_64-linux-musl
  [linux-aarch64]=aarch64-linux-musl
  [macos-arm64]=aarch64-macos.13.0
  [macos-x86_64]=x86_64-macos.13.0
  [windows-x86_64]=x86_64-windows-gnu
)

output=$PWD/build/release
work=$PWD/build-release
toolchain=${SR_TOOLCHAIN:-$work/toolchain}
mcpb=$PWD/packaging/node_modules/.bin/mcpb
# Microsoft's own package, which holds its builds of conpty.dll and OpenConsole.exe. None of its code is run.
node_pty=$PWD/packaging/node_modules/node-pty
conpty=$node_pty/third_party/conpty/1.23.251008001/win10-x64

fail() {
  echo "$1" >&2
  exit 1
}

# Usage: use_private_apt FOLDER FIELD...
# Makes `private_apt` an apt-get that keeps its lists in FOLDER, and reads this system's Debian mirrors with
# each FIELD of sources.list(5) set. So no root is needed, and the system's own settings stay as they are.
use_private_apt() {
  local folder=$1 site suite
  shift
  mkdir -p "$folder"/{lists/partial,sources}
  # shellcheck disable=SC2016
  apt-get indextargets --format '$(REPO_URI) $(RELEASE)' 'Origin: Debian' 'Component: main' 'Identifier: Packages' |
    sort -u | while read -r site suite; do
    printf '%s\n' "URIs: $site" "Suites: $suite" 'Components: main' "$@" \
      'Signed-By: /usr/share/keyrings/debian-archive-keyring.gpg' ''
  done >"$folder/sources/debian.sources"
  [[ -s $folder/sources/debian.sources ]] || fail "apt knows no Debian mirror. Run apt-get update, then try again."
  private_apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$folder/sources"
    -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder" -o "APT::Sandbox::User=$(id -un)")
}

# Usage: debian_files ARCHITECTURE PACKAGE
# Prints a folder that holds the package's files, or for a metapackage those of the package that it stands for.
debian_files() {
  # Bash switches errexit off in a command substitution, and half a package must not be kept for the next run.
  set -e
  local folder=$work/debian-$1 package=$2
  if [[ ! -d $folder/$2 ]]; then
    use_private_apt "$folder/apt" 'Types: deb' "Architectures: $1"
    private_apt+=(-o "APT::Architecture=$1" -o "APT::Architectures=$1" -o Dir::State::status=/dev/null)
    "${private_apt[@]}" update
    [[ $2 != linux-image-* ]] || package=$(apt-cache "${private_apt[@]:2}" depends "$2" | sed -n 's/^ *Depends: //p')
    rm -rf "$folder/download"
    mkdir "$folder/download"
    env --chdir "$folder/download" "${private_apt[@]}" download "$package"
    dpkg-deb --extract "$folder"/download/*.deb "$folder/download/files"
    mv "$folder/download/files" "$folder/$2"
    rm "$folder"/download/*.deb
  fi >&2
  echo "$folder/$2"
}
