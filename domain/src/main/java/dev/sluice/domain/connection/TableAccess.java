package dev.sluice.domain.connection;

import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A connection's {@code table_access}: less than its {@code access}, on some tables.
 *
 * @param dotsQualify as in {@link TableRules}
 */
public record TableAccess(List<Entry> entries, boolean dotsQualify) {
    public static final TableAccess NONE = new TableAccess(List.of(), false);

    public record Entry(Glob pattern, Set<Permission> permissions) {
        boolean allows(Permission permission) {
            return permission.subject() == Permission.Subject.ROUTINES || permissions.contains(permission);
        }
    }

    public boolean narrowsAnything() {
        return !entries.isEmpty();
    }

    /** Whether no entry takes any of these away. */
    public boolean leavesEverywhere(Set<Permission> permissions) {
        return entries.stream().allMatch(entry -> permissions.stream().allMatch(entry::allows));
    }

    /**
     * The entry that keeps the permission from the table, if one does.
     *
     * @param relatives the tables that share its rows. Their entries hold too, but for those that the table has its
     *     own word on: under {@code "*"} and {@code orders}, a write to {@code orders} does reach its partitions.
     */
    public Optional<Entry> forbidding(Permission permission, TableName table, List<TableName> relatives) {
        Stream<Entry> ofRelatives = relatives.stream().flatMap(this::governing).filter(entry -> !matches(entry, table));
        return Stream.concat(governing(table), ofRelatives)
                .filter(entry -> !entry.allows(permission))
                .findFirst();
    }

    /** Every pattern of either, with what both leave of {@code access} on the tables that it stands for. */
    TableAccess and(TableAccess newer, Set<Permission> access) {
        List<Entry> both = Stream.concat(newer.entries.stream(), entries.stream())
                .map(entry -> {
                    Set<Permission> left = EnumSet.copyOf(entry.permissions());
                    left.retainAll(access);
                    Stream.concat(governingAllOf(entry), newer.governingAllOf(entry))
                            .forEach(other -> left.retainAll(other.permissions()));
                    return new Entry(entry.pattern(), left);
                })
                .distinct()
                .toList();
        return new TableAccess(both, newer.dotsQualify);
    }

    private Stream<Entry> governingAllOf(Entry narrow) {
        return mostSpecific(
                entries.stream().filter(entry -> covers(entry, narrow)).toList());
    }

    private Stream<Entry> governing(TableName table) {
        return mostSpecific(
                entries.stream().filter(entry -> matches(entry, table)).toList());
    }

    /** An entry gives way to a more specific one, as {@code "*"} does to {@code orders}. All that are left must allow. */
    private Stream<Entry> mostSpecific(List<Entry> matching) {
        return matching.stream()
                .filter(entry -> matching.stream().noneMatch(other -> covers(entry, other) && !covers(other, entry)));
    }

    private boolean matches(Entry entry, TableName table) {
        return TableRules.matches(entry.pattern(), table, dotsQualify);
    }

    private boolean covers(Entry wide, Entry narrow) {
        return TableRules.covers(wide.pattern(), narrow.pattern(), dotsQualify);
    }
}
