# shellcheck shell=sh disable=SC2154 # ./sluice sets root and folder.
# `sluice install`. Each install is a new folder that never changes, and PREFIX/bin/sluice names the current one.

marker='# Written by "sluice install".'
usage="Usage: ./sluice install [--prefix DIR]

Installs Sluice, with its own Java runtime, as DIR/bin/sluice. DIR is ~/.local by default.
Run it again to upgrade. Servers that are running are not disturbed."

# Sets prefix from the arguments, before any slow step.
read_options() {
  prefix=${HOME:+$HOME/.local}
  while [ $# -gt 0 ]; do
    case $1 in
      -h | --help) echo "$usage" && exit ;;
      --prefix=*) prefix=${1#*=} ;;
      --prefix) prefix=${2:-} && [ $# -gt 1 ] && shift ;;
      *) fail "install does not take '$1'. Its only option is --prefix DIR." 2 ;;
    esac
    shift
  done
  check_prefix
}

check_prefix() {
  case $prefix in
    '' | -*) fail "--prefix needs a folder." 2 ;;
    \~ | \~/*) prefix=$HOME${prefix#?} ;;
    /*) ;;
    *) prefix=$PWD/$prefix ;;
  esac
  case $prefix in
    *:* | *%* | *[[:cntrl:]]*) fail "Java cannot run from a path with ':', '%' or a control character. Choose another --prefix." 2 ;;
  esac
  [ -d "$prefix" ] || [ ! -e "$prefix" ] || fail "$prefix is a file. Give --prefix a folder." 2
  if [ -e "$prefix/bin/sluice" ] && ! grep -qsxF "$marker" "$prefix/bin/sluice"; then
    fail "$prefix/bin/sluice exists, and is not an install of Sluice. Move it, or choose another --prefix." 2
  fi
  for needed in "$prefix/bin" "$prefix/lib/sluice"; do
    reason=$(mkdir -p "$needed" 2>&1) && [ -w "$needed" ] ||
      fail "cannot write to $needed${reason:+ (${reason##*: })}. Choose another --prefix." 2
  done
  prefix=$(cd "$prefix" && pwd)
}

# install_with FUNCTION
# FUNCTION puts the program and its runtime in the new version's folder.
install_with() {
  versions=$prefix/lib/sluice command=$prefix/bin/sluice version=
  lock "$versions/install.lock"
  trap clean_up EXIT
  version=$(mktemp -d "$versions/version-XXXXXXXX") && chmod 755 "$version" && "$1" ||
    fail "could not copy the program into $versions."

  write_command >"$command.new" && chmod 755 "$command.new" || fail "could not write $command.new."
  installed=$("$command.new" --version </dev/null) || fail "the new version does not start, so nothing was changed."
  speed_up_starts
  [ -e "$command" ] && next='restart your MCP clients' || next='run: sluice init'
  mv -f "$command.new" "$command" || fail "could not replace $command."
  remove_unused_versions

  echo "Installed $installed as $command"
  case :$PATH: in
    *:"$prefix/bin":*) echo "Next: ${next#run: }" ;;
    *) echo "Next: add $prefix/bin to your PATH, and $next" ;;
  esac
}

fill_from_release() {
  cp -R "$root/lib" "$root/runtime" "$root/classes.list" "$version" &&
    find "$root/" -maxdepth 1 -name 'libsqlitejdbc.*' -exec cp {} "$version" \;
}

fill_from_build() {
  . "$root/scripts/lib/assemble.sh"
  assemble "$folder/lib" "$version" || return
  echo "Making a Java runtime from $JAVA_HOME" >&2
  make_runtime "$version" && return
  # A copy would not do: conda-forge's JDK, for one, finds its libraries by paths that lead out of its folder.
  echo "This JDK cannot make one, so Sluice will run on the JDK itself. If that is moved or removed, install again." >&2
  rm -rf "$version/runtime" && ln -s "$(cd "$JAVA_HOME" && pwd)" "$version/runtime"
}

clean_up() {
  [ -z "$version" ] || grep -qsF "${version##*/}" "$command" || rm -rf "$version"
  rm -f "$command.new" "$versions/install.lock"
}

# Sluice runs without the cache, so a failure here is only a warning.
speed_up_starts() {
  echo "Training the start-up cache" >&2
  (
    mkdir -m 700 "$version/training" && cd "$version/training" && make_cache "$command.new" "$version"
  ) </dev/null >"$version/training.log" 2>&1 ||
    echo "sluice: there is no start-up cache, so starts will be slower. See $version/training.log." >&2
  rm -rf "$version/training"
}

write_command() {
  printf '#!/bin/sh\n%s\n' "$marker"
  cat "$root/scripts/lib/launch.sh"
  printf '\nlaunch %s %s %s "$@"\n' "$(quote "$version/runtime/bin/java")" "$(quote "$version")" "$(quote "$command")"
}

quote() {
  printf "'%s'" "$(printf %s "$1" | sed "s/'/'\\\\''/g")"
}

# A JVM opens its jars as it needs them, so a version stays for as long as any process names it.
remove_unused_versions() {
  set -- "$versions"/version-????????
  [ $# -gt 1 ] || return 0
  # A command that began just before the switch needs a moment to become a JVM that names its version.
  sleep 1
  running=$(ps -A -ww -o args= 2>/dev/null) || return 0
  for old; do
    case "$version/ $running" in
      *"/${old##*/}/"*) ;;
      *) rm -rf "$old" ;;
    esac
  done
}
