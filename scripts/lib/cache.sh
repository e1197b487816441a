# shellcheck shell=sh disable=SC2154 # The script that sources this file sets root.
# Makes the start-up cache: the JVM's archive of classes that are already parsed and verified.
# Each function writes its working files to the current folder.

# make_cache COMMAND FOLDER
# FOLDER is the version that COMMAND starts, with its classes.list. The JVM accepts a cache only for the runtime and jars that made it.
make_cache() {
  train "$1" >all.list && cat "$2/classes.list" >>all.list || return
  awk '!seen[$0]++' all.list >cache.list
  isolated "-Xshare:dump -XX:SharedClassListFile=cache.list -XX:SharedArchiveFile=draft -Xlog:cds=error:stderr" "$1" &&
    mv draft "$2/start.jsa"
}

# train COMMAND
# Prints the classes that Sluice loads on its sample shop, in the tour and then as a client's server.
train() {
  isolated -XX:DumpLoadedClassList=tour.list "$1" demo >&2 &&
    isolated -XX:DumpLoadedClassList=server.list "$1" serve --demo <"$root/scripts/training/requests.jsonl" >&2 &&
    portable tour.list server.list
}

# portable LIST...
# Drops what holds for one run alone: the numbers of classes, and the positions in their constant pools.
portable() {
  sed '/^#/d; /^@cp /d; / source: /d; s/ id: [0-9]*$//' "$@"
}

# isolated JAVA_OPTIONS COMMAND [ARGUMENT...]
# Runs Sluice out of reach of the user's config, passwords and audit trail.
isolated() (
  options=$1
  shift
  env -i "HOME=$PWD" "SLUICE_JAVA_OPTS=$options" "$@"
)
