# Runs Windows programs under Wine, for scripts/test-windows and scripts/check-release. They source this in the
# project's root, call `start_wine`, and see to it that `stop_wine` runs when they exit.
# shellcheck shell=bash

windows_tools=$PWD/build-tools/windows

# Installs Wine, and conda-forge's Windows builds of PowerShell and Python.
install_wine() {
  scripts/packages wine
  [[ ! -f $windows_tools/powershell/pwsh.exe || ! -f $windows_tools/python.exe ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "This needs PowerShell and Python from conda-forge. Put micromamba in PATH, then try again." >&2
    return 1
  fi
  rm -rf "$windows_tools"
  micromamba create --yes --quiet --prefix "$windows_tools" --platform win-64 --no-pyc \
    --override-channels --channel conda-forge powershell=7.5 python=3.12
}

# Usage: windows_path ABSOLUTE_PATH
# Prints the name that a file has under Wine, whose drive Z: is the root.
windows_path() {
  printf 'Z:%s\n' "${1//\//\\}"
}

# Makes a Windows 10 in a scratch folder, and exports what `wine` needs to run programs in it.
start_wine() {
  install_wine
  wine_folder=$(mktemp -d "${TMPDIR:-/tmp}/shell-registry-wine.XXXXXX")
  export WINEPREFIX=$wine_folder/prefix WINEARCH=win64 WINEDEBUG=-all
  # Wine would offer to download Gecko, and add entries to the desktop's menus.
  export WINEDLLOVERRIDES='mshtml=;winemenubuilder.exe='
  WINEPATH="$(windows_path "$windows_tools/powershell");$(windows_path "$windows_tools")"
  export WINEPATH WINETEMP='C:\windows\temp' WINETMP='C:\windows\temp'
  export POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off DOTNET_CLI_TELEMETRY_OPTOUT=1
  # Wine reads file names and arguments in the locale's encoding.
  export LC_ALL=C.UTF-8
  unset DISPLAY WAYLAND_DISPLAY

  mkdir "$WINEPREFIX" "$wine_folder"/{home,bin}
  # Debian's Wine has no preloader. So now and then the heap's random place is one that Windows needs, and that program
  # fails to start, with "failed to map the shared user data". A program's children inherit this setting.
  printf '#!/usr/bin/env bash\nexec setarch --addr-no-randomize %q "$@"\n' "$(command -v wine)" |
    install /dev/stdin "$wine_folder/bin/wine"
  PATH=$wine_folder/bin:$PATH
  # Wine's own services keep the streams of the program that starts them, so they start here, and stay.
  if ! boot_wine </dev/null >"$wine_folder/boot.log" 2>&1; then
    cat "$wine_folder/boot.log" >&2
    echo "Wine did not start." >&2
    return 1
  fi
}

boot_wine() (
  # Wine links the profile's Documents and Desktop to folders in HOME.
  export HOME=$wine_folder/home
  unset "${!XDG_@}"
  wineserver --persistent &&
    # The first program makes the prefix, and with mscoree that would offer to download Mono. Later, .NET needs it.
    WINEDLLOVERRIDES="$WINEDLLOVERRIDES;mscoree=" wine winecfg -v win10 &&
    forget_temp
)

# The registry's TEMP and TMP overrule WINETEMP and WINETMP, with which a test gives a program a folder of its own.
forget_temp() {
  local key name
  for key in 'HKCU\Environment' 'HKLM\System\CurrentControlSet\Control\Session Manager\Environment'; do
    for name in TEMP TMP; do wine reg delete "$key" /v $name /f || return; done
  done
}

# Ends the programs of the Windows that `start_wine` has made, and no others, and removes it.
stop_wine() {
  [[ ${wine_folder:-} ]] || return 0
  WINEPREFIX=$wine_folder/prefix wineserver --kill || true
  WINEPREFIX=$wine_folder/prefix wineserver --wait || true
  rm -rf "$wine_folder"
  wine_folder=
}
