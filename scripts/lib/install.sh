# shellcheck shell=sh disable=SC2154 # ./sluice sets root, and launch.sh jdk_modules.
# `sluice install`. Each install is a new folder that never changes, and PREFIX/bin/sluice names the current one.

marker='# Written by "sluice install".'
usage='Usage: ./sluice install [--prefix DIR]

Installs Sluice, with its own Java runtime, as DIR/bin/sluice. DIR is ~/.local by default.
Run it again to upgrade. Servers that are running are not disturbed.'

# Sets prefix from the arguments, before any slow step.
choose_prefix() {
  prefix=${HOME:+$HOME/.local}
  while [ $# -gt 0 ]; do
    case $1 in
      -h | --help) echo "$usage" && exit ;;
      --prefix=*) prefix=${1#*=} ;;
      --prefix) prefix=${2:-} && [ $# -gt 1 ] && shift ;;
      *) fail "install does not take '$1'. Its one option is --prefix DIR." 2 ;;
    esac
    shift
  done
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

# install_from LIB
install_from() {
  versions=$prefix/lib/sluice command=$prefix/bin/sluice version=
  lock "$versions/install.lock"
  trap clean_up EXIT
  version=$(mktemp -d "$versions/version-XXXXXXXX") && chmod 755 "$version" &&
    mkdir "$version/lib" && cp "$1"/*.jar "$version/lib" || fail "could not copy the program into $versions."

  echo "Making a Java runtime from $JAVA_HOME" >&2
  # Without a locale, jlink cannot name a folder outside ASCII.
  LC_ALL=C.UTF-8 "$JAVA_HOME/bin/jlink" --add-modules "$jdk_modules" \
    --strip-java-debug-attributes --no-header-files --no-man-pages --output "$version/runtime" >&2 ||
    fail "jlink failed. Some systems package what it needs apart from the JDK, as jmods."

  echo "Training the start-up caches" >&2
  (train small & train full; wait) >"$version/training.log" 2>&1
  mv "$version"/training-*/*.aot "$version" 2>/dev/null && [ -f "$version/small.aot" ] && [ -f "$version/full.aot" ] ||
    echo "sluice: a start-up cache is missing, so starts will be slower. See $version/training.log." >&2
  rm -rf "$version"/training-*

  write_command >"$command.new" && chmod 755 "$command.new" && installed=$("$command.new" --version </dev/null) ||
    fail "the new version does not start, so nothing was changed."
  mv -f "$command.new" "$command" || fail "could not replace $command."
  remove_unused_versions

  echo "Installed $installed as $command"
  case :$PATH: in
    *:"$prefix/bin":*) echo "Next: sluice init" ;;
    *) echo "Next: add $prefix/bin to your PATH, and run: sluice init" ;;
  esac
}

clean_up() {
  [ -z "$version" ] || grep -qsF "${version##*/}" "$command" || rm -rf "$version"
  rm -f "$command.new" "$versions/install.lock"
}

# The JVM accepts a cache only for the paths it was made with, so it is made in place. The user's home stays out of it.
train() (
  HOME=$version/training-$1
  unset XDG_CONFIG_HOME XDG_STATE_HOME SLUICE_CONFIG SLUICE_URL
  mkdir "$HOME" && cd "$HOME" &&
    train_with "$1" "-XX:AOTMode=record" && train_with "$1" "-XX:AOTMode=create -XX:AOTCache=draft" && mv draft "$1.aot"
)

train_with() (
  export SLUICE_JAVA_OPTS="$2 -XX:AOTConfiguration=recording -Xlog:aot=error:stderr"
  launch "$version/runtime/bin/java" "$version" "$command" train "$1" </dev/null
)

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
