# shellcheck shell=sh disable=SC2154 # The script that sources this file sets root, and launch.sh jdk_modules.
# Every step that needs a JDK. A release archive holds their results, so whoever installs from it needs none.

# assemble LIB FOLDER
# Fills FOLDER with all that Sluice runs on but the runtime.
assemble() {
  mkdir "$2/lib" && cp "$1"/*.jar "$2/lib" && (cd "$2" && unpack_sqlite && list_classes lib >classes.list)
}

# make_runtime FOLDER
make_runtime() {
  # Without a locale, jlink cannot name a folder outside ASCII.
  # Compressing costs a launch next to nothing, since its classes come from the start-up cache.
  LC_ALL=C.UTF-8 "$JAVA_HOME/bin/jlink" -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 --add-modules "$jdk_modules" \
    --compress zip-1 --strip-java-debug-attributes --no-header-files --no-man-pages --output "$1/runtime" >&2
}

# The driver would otherwise unpack its native library at every start. OSInfo prints a folder such as Linux/x86_64.
unpack_sqlite() {
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
  set -- lib/sqlite-jdbc-*.jar
  native=org/sqlite/native/$("$JAVA_HOME/bin/java" --class-path "$1" org.sqlite.util.OSInfo) &&
    "$JAVA_HOME/bin/jar" --extract --file "$1" "$native/" &&
    { [ ! -d "$native" ] || mv "$native"/* .; } && rm -rf org
}

# list_classes LIB
# Prints the classes for the start-up cache that training does not bring out.
list_classes() {
  own_classes "$1" && cat "$root/scripts/training/classes.txt"
}

# own_classes LIB
# Prints all of Sluice's own classes, for every engine. The JVM loads only those that a start uses.
own_classes() {
  entries=$(for jar in "$1"/sluice-*.jar; do "$JAVA_HOME/bin/jar" --list --file "$jar" || exit; done) &&
    printf '%s\n' "$entries" | sed -n '/-info\.class$/d; s/\.class$//p'
}
