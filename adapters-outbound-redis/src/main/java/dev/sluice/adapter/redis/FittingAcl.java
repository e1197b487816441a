package dev.sluice.adapter.redis;

import dev.sluice.adapter.redis.link.CommandWords;
import dev.sluice.adapter.redis.link.RedisSession;
import dev.sluice.adapter.redis.link.Reply;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.redis.CommandSpec;
import dev.sluice.domain.redis.CommandTable;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Writes the ACL that gives an account just a connection's {@code access}, and what Sluice needs to measure. */
final class FittingAcl {
    /** Reads that the @read category lacks, less KEYS, which it has. CONFIG GET would show it passwords. */
    private static final String READING = "+@read -keys +select +ping +echo +time +info +lastsave +memory|usage"
            + " +memory|stats +slowlog|len +slowlog|get +client|list +latency|latest +latency|history +latency|histogram"
            + " +latency|doctor +command|count +command|info";

    private static final String ROUTING = "+cluster|slots +cluster|info +cluster|keyslot +asking";

    private static final String TRANSACTIONS = "+watch +multi +exec";

    private FittingAcl() {}

    static List<String> of(RedisSession session, ConnectionSpec connection) {
        StringJoiner rules = new StringJoiner(" ").add("ACL SETUSER sluice reset on >CHANGE_ME");
        List<String> writable = writable(connection);
        open(connection).filter(keys -> !writable.contains(keys)).forEach(keys -> rules.add(keyRule("%R~", keys)));
        writable.forEach(keys -> rules.add(keyRule("~", keys)));
        rules.add(READING);
        if (session.isCluster()) {
            rules.add(ROUTING);
        }
        if (Permission.anyWrites(connection.access())) {
            rules.add(TRANSACTIONS);
        }
        // RESTORE can add, change or remove anything, so it would widen an account that may do less.
        if (connection.writes().undoDays() > 0
                && connection.access().containsAll(Set.of(Permission.INSERT, Permission.UPDATE, Permission.DELETE))) {
            rules.add("+restore +xsetid");
        }
        CommandTable.all().stream()
                .filter(command -> Permission.anyWrites(command.permissions()))
                .filter(command -> CommandTable.usableWith(command, connection.access()))
                .filter(command -> connection.writes().allowScripts()
                        || !command.permissions().contains(Permission.CALL))
                .map(FittingAcl::nameOf)
                .filter(name -> exists(session, name))
                .forEach(name -> rules.add("+" + name));

        if (connection.writes().allowScripts()) {
            rules.add("+script|kill +function|kill");
        }
        return List.of(rules.toString());
    }

    /**
     * The patterns that the account must be able to write. An ACL only adds, so it can open a part of what is read-only
     * and cannot close a part of what is open.
     */
    static List<String> writable(ConnectionSpec connection) {
        TableRules rules = connection.tables();
        Predicate<String> changes = keys -> Permission.anyWrites(connection.accessOn(TableName.of(keys)));
        List<String> entries = rules.access().entries().stream()
                .map(entry -> entry.pattern().pattern())
                .filter(changes)
                .toList();
        // An entry that reaches past allow_tables would open more than that does.
        boolean narrows = rules.access().narrowsAnything()
                && entries.stream().allMatch(keys -> rules.permits(TableName.of(keys)));
        return narrows
                ? Stream.concat(open(connection).filter(changes), entries.stream())
                        .distinct()
                        .toList()
                : open(connection).toList();
    }

    static Stream<String> open(ConnectionSpec connection) {
        List<Glob> allow = connection.tables().allow();
        return allow.isEmpty() ? Stream.of("*") : allow.stream().map(Glob::pattern);
    }

    static String nameOf(CommandSpec command) {
        return command.name().replace(' ', '|').toLowerCase(Locale.ROOT);
    }

    /** Only the star is special in Sluice's patterns. An ACL pattern cannot hold a space, so any byte stands for one. */
    private static String keyRule(String mode, String pattern) {
        String rule = mode + pattern.replaceAll("[?\\[\\]\\\\]", "\\\\$0").replaceAll("[\\s\\p{Cntrl}']", "?");
        return rule.matches("[^\"\\\\]*") ? rule : "'" + rule + "'";
    }

    /** ACL SETUSER refuses a command that the server's version lacks. */
    private static boolean exists(RedisSession session, String name) {
        Reply info = session.send(session.masterOf(null), CommandWords.of("COMMAND", "INFO", name));
        return info instanceof Reply.Err || info.items().getFirst() instanceof Reply.Arr;
    }
}
