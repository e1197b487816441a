package dev.sluice.domain.redis;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.Glob;
import java.util.List;

/** The settings that CONFIG GET may show. The others hold passwords, paths and hosts, or may in a later version. */
public final class OpenSettings {
    private static final List<Glob> NAMES = Glob.all(List.of("""
            maxmemory* maxclients timeout tcp-* databases hz dynamic-hz io-threads* loglevel protected-mode save appendonly
            appendfsync no-appendfsync-on-rewrite aof-* auto-aof-* rdbcompression rdbchecksum stop-writes-on-bgsave-error
            slowlog-* latency-* lazyfree-* activedefrag active-defrag-* active-expire-effort activerehashing lfu-*
            hash-max-* list-max-* set-max-* zset-max-* stream-node-max-* list-compress-depth proto-max-bulk-len
            client-*-buffer-limit notify-keyspace-events busy-reply-threshold lua-time-limit repl-backlog-* repl-timeout
            repl-diskless-* replica-read-only replica-serve-stale-data replica-priority min-replicas-* cluster-enabled
            cluster-node-timeout cluster-require-full-coverage""".split("\\s")));

    private OpenSettings() {}

    public static boolean include(String name) {
        return Glob.anyMatches(NAMES, name);
    }

    /** A pattern is let through, and its reply is narrowed. */
    static void refuseOthers(Command command) {
        for (Bytes word : command.words().subList(2, command.words().size())) {
            if (!word.text().matches("(?s).*[*?\\[].*") && !include(word.text())) {
                throw Code.STATEMENT_REFUSED.refusal(
                        "CONFIG GET shows only the settings that are known to hold no secret,"
                                + " such as maxmemory and timeout. CONFIG GET * lists them.");
            }
        }
    }
}
