# shellcheck shell=sh disable=SC2154 # ./sluice sets root and folder.
# Builds a checkout when its sources are newer than its last build.

stamp=$folder/built

# A folder counts too, since removing a file changes only the folder. Walking here is quicker than starting find.
changed_since_build() {
  for source; do
    # shellcheck disable=SC3013 # -nt is in POSIX since 2024, and was in every shell before.
    if [ "$source" -nt "$stamp" ] || { [ -d "$source" ] && changed_since_build "$source"/*; }; then
      return 0
    fi
  done
  return 1
}

is_built() {
  [ -f "$stamp" ] && [ -d "$folder/lib" ] &&
    ! changed_since_build "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main
}

# Run in a subshell, away from the protocol's streams. Clients may start several servers at once, so it takes a lock.
build() {
  command -v mvn >/dev/null || fail "building needs Maven, and mvn is not on the PATH. Install it, or use a release archive."
  mkdir -p "$folder" || fail "cannot build in $root."
  lock "$folder/build.lock"
  trap 'rm -f "$folder/build.lock" "$stamp.new"' EXIT
  is_built && return
  echo "sluice: building with the JDK in $JAVA_HOME. The first build also downloads the libraries."
  rm -f "$stamp"
  # Stamped before the build, so that a file saved during it causes another.
  : >"$stamp.new"
  cd "$root" && LC_ALL=C.UTF-8 mvn --batch-mode --quiet -Dquick -Dmaven.test.skip=true --projects bootstrap --also-make package ||
    fail "the build failed; Maven's reasons are above."
  mv "$stamp.new" "$stamp"
}
