package dev.sluice.domain.redis;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Says why a command that is not in the table does not run, and what to do instead. */
final class RefusedCommands {
    private static final Map<String, String> REASONS = reasons("""
            KEYS: it holds the server while it walks every key. Use SCAN 0 MATCH pattern.
            SELECT: calls share no state. Give the database number as schema.
            MOVE SWAPDB MIGRATE: nothing moves between databases. Read the value, and write it in a second call.
            MULTI EXEC DISCARD WATCH UNWATCH: calls share no state. Send each command by itself.
            AUTH HELLO RESET QUIT READONLY READWRITE ASKING: it concerns the connection, which Sluice manages.
            SUBSCRIBE PSUBSCRIBE SSUBSCRIBE UNSUBSCRIBE PUNSUBSCRIBE SUNSUBSCRIBE PUBLISH SPUBLISH PUBSUB MONITOR: \
            only stored data is reached, not messages. A stream can be read with XRANGE.
            BLPOP BRPOP BLMOVE BLMPOP BRPOPLPUSH BZPOPMIN BZPOPMAX BZMPOP: it blocks. Use the command without the B.
            WAIT WAITAOF: it blocks. INFO replication shows how far replicas have come.
            FLUSHDB FLUSHALL: it empties whole databases. DELMATCH pattern deletes the keys that match, under the cap.
            ACL DEBUG SHUTDOWN SAVE BGSAVE BGREWRITEAOF MODULE PFDEBUG PFSELFTEST XSETID XCFGSET XIDMPRECORD \
            SENTINEL HOTKEYS TRIMSLOTS: \
            it administers the server, which a person must do. INFO shows the server's state.
            REPLICAOF SLAVEOF SYNC PSYNC REPLCONF FAILOVER ROLE: it concerns replication. INFO replication shows that.
            ARSET ARMSET ARINSERT ARRING ARSEEK ARDEL ARDELRANGE VADD VREM VSETATTR: \
            arrays and vector sets are only read, since a write to one cannot be previewed.
            ARGREP AROP ARINFO VSIM: its work on the server cannot be bounded beforehand. Use ARSCAN, VRANGE or VLINKS.
            LOLWUT: it only draws a picture. INFO server gives the version.
            RESTORE RESTORE-ASKING: its payload cannot be checked. Use COPY, or write the value with its type's commands.
            GEORADIUS GEORADIUSBYMEMBER: it may also write. Use GEOSEARCH or GEOSEARCHSTORE.
            """);

    private RefusedCommands() {}

    static boolean isKnown(String name) {
        return REASONS.containsKey(name) || !CommandTable.subcommandsOf(name).isEmpty();
    }

    static Refusal refusal(String name) {
        String reason = REASONS.get(name);
        if (reason != null) {
            return Code.STATEMENT_REFUSED.refusal(name + " is always refused: " + reason);
        }
        List<String> subcommands = CommandTable.subcommandsOf(name);
        if (!subcommands.isEmpty()) {
            return Code.STATEMENT_REFUSED.refusal(
                    name + " runs only with one of these subcommands: " + String.join(", ", subcommands) + ".");
        }
        String why = name.contains(".")
                ? " is a module's command, and those do not run."
                : " is not a Redis command that Sluice knows. Check its spelling.";
        return Code.STATEMENT_REFUSED.refusal(
                name + why + " Find keys with SCAN 0 MATCH pattern, and read one by giving it as target.");
    }

    private static Map<String, String> reasons(String lines) {
        Map<String, String> reasons = new HashMap<>();
        lines.lines().forEach(line -> {
            int colon = line.indexOf(':');
            for (String name : line.substring(0, colon).split(" ", -1)) {
                reasons.put(name, line.substring(colon + 2));
            }
        });
        return reasons;
    }
}
