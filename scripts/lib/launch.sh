# shellcheck shell=sh
# The one place where Sluice's JVM is started. ./sluice sources this file, and an installed command holds a copy.
# Nothing here forks: every start of the server pays for this file.

# The JDK modules that the drivers and TLS use. Automatic modules cannot declare them, so they are resolved by name.
jdk_modules=java.desktop,java.management,java.naming,java.net.http,java.rmi,java.security.jgss,java.security.sasl
jdk_modules=$jdk_modules,java.sql,java.sql.rowset,jdk.charsets,jdk.management,jdk.naming.dns,jdk.net
jdk_modules=$jdk_modules,jdk.security.auth,jdk.security.jgss,jdk.unsupported

# Sets sluice_cache. The JVM loads all of a start-up cache, so a config with one engine family gets that family's own.
# A wrong guess costs time and nothing else.
choose_cache() {
  sluice_cache='' sluice_previous=''
  sluice_config=${SLUICE_CONFIG:-${XDG_CONFIG_HOME:-${HOME:-}/.config}/sluice/config.toml}
  sluice_variables=${sluice_config%/*}/.env
  for sluice_word; do
    case $sluice_previous:$sluice_word in
      :demo | *:--demo) sluice_cache=sqlite && return ;;
      --config:* | *:--config=*) sluice_config=${sluice_word#--config=} ;;
      --env-file:* | *:--env-file=*) sluice_variables=${sluice_word#--env-file=} ;;
    esac
    sluice_previous=$sluice_word
  done
  case $sluice_config in
    \~/*) sluice_config=${HOME:-}${sluice_config#?} ;;
  esac
  if [ -f "$sluice_config" ] && [ -r "$sluice_config" ]; then
    while read -r sluice_line || [ -n "$sluice_line" ]; do
      case $sluice_line in
        \#*) ;;
        *url=* | *url[[:blank:]]*=*) allow_for "${sluice_line#*url*=*[\"\']}" ;;
      esac
    done <"$sluice_config"
  elif [ -n "${SLUICE_URL:-}" ]; then
    allow_for "$SLUICE_URL"
  elif [ ! -e "$sluice_config" ] && [ ! -e "$sluice_variables" ]; then
    sluice_cache=sqlite
  fi
  sluice_cache=${sluice_cache:-all}
}

# Widens sluice_cache to cover a URL.
allow_for() {
  case ${1#jdbc:} in
    postgres*) set -- postgres ;;
    sqlite*) set -- sqlite ;;
    mysql* | mariadb*) set -- mysql ;;
    redis* | valkey*) set -- redis ;;
    mongodb*) set -- mongodb ;;
    elasticsearch* | opensearch*) set -- elasticsearch ;;
    *) set -- all ;;
  esac
  [ "${sluice_cache:=$1}" = "$1" ] || sluice_cache=all
}

# launch JAVA FOLDER COMMAND [ARGUMENT...]
# FOLDER holds lib/, and once installed the start-up caches and SQLite's library.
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
  choose_cache "$@"
  [ -f "$sluice_folder/$sluice_cache.aot" ] || sluice_cache=all
  set -- --module-path "$sluice_folder/lib" --add-modules "ALL-MODULE-PATH,$jdk_modules" \
    --module dev.sluice.bootstrap/dev.sluice.bootstrap.Main "$@"
  [ -z "${HOME:-}" ] || set -- "-Duser.home=$HOME" "$@"
  [ ! -f "$sluice_folder/$sluice_cache.aot" ] || set -- "-XX:AOTCache=$sluice_folder/$sluice_cache.aot" "$@"
  set -f
  # An agent makes tens of calls, so the quick compiler alone wins, started early and not on the training's hot methods.
  # Mapping the cache at its own address saves rewriting it.
  # shellcheck disable=SC2086 # SLUICE_JAVA_OPTS is a list of words.
  exec "$sluice_java" \
    -XX:+UseSerialGC -Xms24m -Xmn12m -Xmx256m -XX:-UsePerfData \
    -XX:TieredStopAtLevel=1 -XX:Tier3InvocationThreshold=60 -XX:Tier0InvokeNotifyFreqLog=5 \
    -XX:+UnlockDiagnosticVMOptions -XX:-AOTReplayTraining -XX:ArchiveRelocationMode=0 \
    -Xlog:disable -Xlog:all=warning,aot*=off,cds*=off:stderr -XX:+DisplayVMOutputToStderr \
    --enable-native-access=org.xerial.sqlitejdbc,io.netty.common --sun-misc-unsafe-memory-access=allow \
    "-Dorg.sqlite.lib.path=$sluice_folder" "-Dsluice.command=$sluice_command" ${SLUICE_JAVA_OPTS:-} "$@"
}
