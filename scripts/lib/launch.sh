# shellcheck shell=sh
# The one place where Sluice's JVM is started. ./sluice sources this file, and an installed command holds a copy.
# Nothing here forks: every start of the server pays for this file.

# The JDK modules that the drivers, TLS and the shared server use. Automatic modules cannot declare them, so they are resolved by name.
jdk_modules=java.desktop,java.management,java.naming,java.net.http,java.rmi,java.security.jgss,java.security.sasl
jdk_modules=$jdk_modules,java.sql,java.sql.rowset,jdk.charsets,jdk.crypto.cryptoki,jdk.management,jdk.naming.dns,jdk.net
jdk_modules=$jdk_modules,jdk.security.auth,jdk.security.jgss,jdk.unsupported

# launch JAVA FOLDER COMMAND [ARGUMENT...]
# FOLDER holds lib/, and once installed the start-up cache and SQLite's library.
# COMMAND is the absolute path that clients should be told to run.
launch() {
  sluice_java=$1 sluice_folder=$2 sluice_command=$3
  shift 3
  # Options meant for other programs could name a second collector, or print to the protocol's stream.
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
  # MCP clients often pass no locale, and without one the JVM cannot name a file outside ASCII.
  case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
    C | POSIX) export LC_ALL=C.UTF-8 ;;
  esac
  case " $* " in
    # A shared server runs for weeks, so the optimising compiler pays. With this heap the process stays under 512 MiB.
    *' --http '*) sluice_tuning='-Xms96m -Xmn48m -Xmx288m -XX:ReservedCodeCacheSize=64m'
      # glibc would otherwise keep what the compiler has freed, in up to eight arenas for each core.
      export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-2}" ;;
    # An agent makes tens of calls, so the quick compiler alone wins, started early.
    *) sluice_tuning='-Xms24m -Xmn12m -Xmx256m -XX:TieredStopAtLevel=1 -XX:Tier3InvocationThreshold=60 -XX:Tier0InvokeNotifyFreqLog=5' ;;
  esac
  set -- --module-path "$sluice_folder/lib" --add-modules "ALL-MODULE-PATH,$jdk_modules" \
    --module dev.sluice.bootstrap/dev.sluice.bootstrap.Main "$@"
  [ -z "${HOME:-}" ] || set -- "-Duser.home=$HOME" "$@"
  # Unless it verifies the cache's checksums, the JVM runs whatever a damaged one holds.
  [ ! -f "$sluice_folder/start.jsa" ] || set -- "-XX:SharedArchiveFile=$sluice_folder/start.jsa" -XX:+VerifySharedSpaces "$@"
  set -f
  # Mapping the cache at its own address saves rewriting it.
  # shellcheck disable=SC2086 # Both variables are lists of words.
  exec "$sluice_java" \
    -XX:+UseSerialGC -XX:-UsePerfData $sluice_tuning \
    -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 \
    -Xlog:disable -Xlog:all=warning,aot*=off,cds*=off:stderr -XX:+DisplayVMOutputToStderr \
    --enable-native-access=org.xerial.sqlitejdbc,io.netty.common --sun-misc-unsafe-memory-access=allow \
    "-Dorg.sqlite.lib.path=$sluice_folder" "-Dsluice.command=$sluice_command" ${SLUICE_JAVA_OPTS:-} "$@"
}
