# shellcheck shell=sh
# What the other scripts share.

# fail MESSAGE [STATUS]
fail() {
  printf 'sluice: %s\n' "$1" >&2
  exit "${2:-1}"
}

# Takes a lock, which is a link to its holder's process id. The caller removes it.
lock() {
  until ln -s "$$" "$1" 2>/dev/null; do
    if holder=$(readlink "$1"); then
      if kill -0 "$holder" 2>/dev/null; then sleep 1; else rm -f "$1"; fi
    elif [ -e "$1" ] || [ ! -w "${1%/*}" ]; then
      fail "cannot create $1."
    fi
  done
  trap 'exit 1' HUP INT TERM
}

# Reads the version from the JDK's release file, which costs no process.
is_jdk() {
  [ -x "$1/bin/javac" ] && [ -r "$1/release" ] || return 1
  while IFS='="' read -r jdk_key _ jdk_version _; do
    if [ "$jdk_key" = JAVA_VERSION ]; then
      [ "${jdk_version%%[!0-9]*}" -ge 25 ]
      return
    fi
  done <"$1/release"
  return 1
}

# Exports JAVA_HOME as a JDK 25 or later, whatever the default java is.
find_jdk() {
  # The second pass takes a later JDK only where there is no 25, the version that the build's tools are known to run on.
  for jdk_name in '*25*' '*'; do
    for jdk in "${JAVA_HOME:-}" /usr/lib/jvm/$jdk_name /usr/lib64/jvm/$jdk_name /usr/java/$jdk_name \
      /opt/java/$jdk_name /opt/$jdk_name /usr/local/$jdk_name \
      /Library/Java/JavaVirtualMachines/$jdk_name/Contents/Home \
      "${HOME:-}"/Library/Java/JavaVirtualMachines/$jdk_name/Contents/Home \
      /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
      /usr/local/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
      /home/linuxbrew/.linuxbrew/opt/openjdk*/libexec \
      "${SDKMAN_DIR:-${HOME:-}/.sdkman}"/candidates/java/$jdk_name "${HOME:-}"/.jdks/$jdk_name \
      "${HOME:-}"/.asdf/installs/java/$jdk_name "${HOME:-}"/.local/share/mise/installs/java/$jdk_name \
      "${HOME:-}"/.gradle/jdks/$jdk_name "${CONDA_PREFIX:-}/lib/jvm"; do
      if is_jdk "$jdk"; then
        export JAVA_HOME="$jdk"
        return
      fi
    done
    if jdk=$(command -v javac) && jdk=$(readlink -f "$jdk") && is_jdk "${jdk%/bin/javac}"; then
      export JAVA_HOME="${jdk%/bin/javac}"
      return
    fi
  done
  fail "found no JDK 25 or later. Install one, or set JAVA_HOME to where it is."
}

# For a script in scripts/: prints where Keycloak's archive is, once it has been fetched from Maven.
keycloak_archive() (
  version=26.7.3
  cache=${XDG_CACHE_HOME:-$HOME/.cache}/sluice/keycloak
  archive=$cache/keycloak-quarkus-dist-$version.tar.gz
  find_jdk
  [ -f "$archive" ] ||
    mvn --batch-mode --quiet --non-recursive --file "$(dirname "$0")/../pom.xml" \
      org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy \
      "-Dartifact=org.keycloak:keycloak-quarkus-dist:$version:tar.gz" "-DoutputDirectory=$cache" >&2 ||
    fail "Keycloak could not be fetched; Maven's reasons are above."
  printf '%s\n' "$archive"
)

# run_harness CLASS [ARGUMENT...]
# For a script in scripts/: builds the product and the harness, and becomes the main method of that class of the harness.
run_harness() {
  find_jdk
  cd "$(dirname "$0")/.." &&
    mvn --batch-mode --quiet -Dquick -DskipTests --projects harness --also-make package \
      org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath -Dmdep.outputFile=target/test.classpath \
      </dev/null >&2 && cd harness || fail "the build failed; Maven's reasons are above."
  exec "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED \
    --class-path "target/test-classes:$(cat target/test.classpath)" "$@"
}
