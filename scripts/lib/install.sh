# shellcheck shell=sh disable=SC2154 # ./sluice sets root, and launch.sh jdk_modules.
# `sluice install`. Each install is a new folder that never changes, and PREFIX/bin/sluice names the current one.

marker='# Written by "sluice install".'
every_cache=postgres,sqlite,mysql,redis,mongodb,elasticsearch,all
usage="Usage: ./sluice install [--prefix DIR] [--caches LIST]

Installs Sluice, with its own Java runtime, as DIR/bin/sluice. DIR is ~/.local by default.
Run it again to upgrade. Servers that are running are not disturbed.

--caches names the start-up caches to train, or is none. Fewer save time and disk.
The default is $every_cache."

# Sets prefix and caches from the arguments, before any slow step.
read_options() {
  prefix=${HOME:+$HOME/.local} caches=$every_cache
  while [ $# -gt 0 ]; do
    case $1 in
      -h | --help) echo "$usage" && exit ;;
      --prefix=*) prefix=${1#*=} ;;
      --prefix) prefix=${2:-} && [ $# -gt 1 ] && shift ;;
      --caches=*) caches=${1#*=} ;;
      --caches) caches=${2:-} && [ $# -gt 1 ] && shift ;;
      *) fail "install does not take '$1'. Its options are --prefix DIR and --caches LIST." 2 ;;
    esac
    shift
  done
  check_caches
  check_prefix
}

check_caches() {
  [ "$caches" != none ] || return 0
  rest=$caches,
  while [ -n "$rest" ]; do
    case ,$every_cache, in
      *,"${rest%%,*}",*) rest=${rest#*,} ;;
      *) fail "--caches takes none, or some of $every_cache." 2 ;;
    esac
  done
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

  write_command >"$command.new" && chmod 755 "$command.new" || fail "could not write $command.new."
  installed=$("$command.new" --version </dev/null) && "$command.new" train unpack "$version" </dev/null ||
    fail "the new version does not start, so nothing was changed."
  [ "$caches" = none ] || train
  [ -e "$command" ] && next='restart your MCP clients' || next='run: sluice init'
  mv -f "$command.new" "$command" || fail "could not replace $command."
  remove_unused_versions

  echo "Installed $installed as $command"
  case :$PATH: in
    *:"$prefix/bin":*) echo "Next: ${next#run: }" ;;
    *) echo "Next: add $prefix/bin to your PATH, and $next" ;;
  esac
}

clean_up() {
  [ -z "$version" ] || grep -qsF "${version##*/}" "$command" || rm -rf "$version"
  rm -f "$command.new" "$versions/install.lock"
}

# The JVM accepts a cache only for the paths it was made with, so the new command itself is trained.
train() {
  echo "Training the start-up caches" >&2
  (
    mkdir -m 700 "$version/training" && cd "$version/training" && IFS=, || exit
    # shellcheck disable=SC2086 # caches is a list.
    SLUICE_JAVA_OPTS='' "$command.new" train caches "$command.new" $caches
  ) </dev/null >"$version/training.log" 2>&1 ||
    echo "sluice: a start-up cache is missing or incomplete, so starts will be slower. See $version/training.log." >&2
  mv "$version"/training/*.aot "$version" 2>/dev/null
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
