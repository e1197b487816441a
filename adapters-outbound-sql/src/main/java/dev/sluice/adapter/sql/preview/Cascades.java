package dev.sluice.adapter.sql.preview;

import dev.sluice.adapter.sql.session.ForeignKey;
import dev.sluice.adapter.sql.session.ForeignKey.Reaction;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.application.port.out.Effect;
import dev.sluice.application.port.out.Effect.Change;
import dev.sluice.application.port.out.Effect.Count;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Follows foreign keys' actions from rows that go or change, to any depth, and counts each row that they reach once. */
final class Cascades {
    private final StatementPreview statement;
    private final TableReader tables;

    /** Deletions are followed first, so that a row that goes does not also count as updated. */
    private final Deque<Link> deletions = new ArrayDeque<>();

    private final Deque<Link> updates = new ArrayDeque<>();
    private final Map<TableName, Set<List<Value>>> updatedKeys = new HashMap<>();
    private final Map<ForeignKey, Set<List<Value>>> followed = new HashMap<>();
    private final Map<Reached, Long> counts = new LinkedHashMap<>();
    private final List<Runnable> bindings = new ArrayList<>();
    private Effect.Certainty certainty;

    /** One foreign key to follow, from these values of the parent. */
    private record Link(
            TableShape parent, ForeignKey key, Reaction reaction, boolean deletes, List<List<Value>> values) {}

    private record Reached(TableShape table, Change change) {}

    Cascades(StatementPreview statement, Effect.Certainty certainty) {
        this.statement = statement;
        this.tables = statement.tables;
        this.certainty = certainty;
    }

    /**
     * The foreign keys that act on a change.
     *
     * @param updated the columns that change; empty for a deletion
     */
    static List<ForeignKey> acting(TableReader tables, TableShape table, Collection<String> updated) {
        if (!updated.isEmpty() && updated.stream().noneMatch(table::isIndexed)) {
            return List.of();
        }
        return tables.referencing(table).stream()
                .filter(key -> updated.isEmpty()
                        ? key.onDelete() != Reaction.NONE
                        : key.onUpdate() != Reaction.NONE && !Collections.disjoint(key.referenced(), updated))
                .toList();
    }

    /** The columns to read of rows that change: their key first, and then those that the foreign keys refer to. */
    static List<String> columnsToRead(TableShape table, List<ForeignKey> acting) {
        return Stream.concat(table.key().stream(), acting.stream().flatMap(key -> key.referenced().stream()))
                .distinct()
                .toList();
    }

    /** Keeps rows that the statement itself updates from being counted again. */
    void exclude(TableShape table, List<List<Value>> keys) {
        updatedKeys.computeIfAbsent(table.name(), _ -> new HashSet<>()).addAll(keys);
    }

    /** Starts from rows that hold these columns. */
    void from(TableShape parent, ForeignKey key, boolean deleted, List<String> columns, List<List<Value>> rows) {
        Set<List<Value>> seen = followed.computeIfAbsent(key, _ -> new HashSet<>());
        List<List<Value>> values = rows.stream()
                .map(row -> key.referenced().stream()
                        .map(column -> row.get(columns.indexOf(column)))
                        .toList())
                .filter(tuple -> !tuple.contains(Value.NULL) && seen.add(tuple))
                .toList();
        Reaction reaction = deleted ? key.onDelete() : key.onUpdate();
        boolean deletes = deleted && reaction != Reaction.RESET;
        if (!values.isEmpty()) {
            (deletes ? deletions : updates).add(new Link(parent, key, reaction, deletes, values));
        }
    }

    /** Says that the rows may not change in a way that sets the keys off. */
    void mayNotAct() {
        certainty = certainty == Effect.Certainty.EXACT ? Effect.Certainty.AT_MOST : certainty;
    }

    /** Follows every link until the cap is passed, and reports. */
    void follow() {
        long most = statement.worthReading();
        long reached = 0;
        while (reached < most && !(deletions.isEmpty() && updates.isEmpty())) {
            reached += follow((deletions.isEmpty() ? updates : deletions).remove(), most - reached);
        }
        boolean binds = certainty != Effect.Certainty.ESTIMATE;
        statement.found.cascaded += reached;
        for (Map.Entry<Reached, Long> count : counts.entrySet()) {
            TableShape table = count.getKey().table();
            Change change = count.getKey().change();
            add(table, change, binds || reached < most ? new Count(count.getValue(), certainty) : Count.UNKNOWN);
            if (tables.catalog.cascadesFireTriggers()) {
                statement.addTriggers(table, change, true);
            }
        }
        if (binds) {
            bindings.forEach(Runnable::run);
        }
    }

    /** Returns how many rows it reached for the first time. */
    private long follow(Link link, long most) {
        TableShape child = tables.shape(link.key().child());
        Change change = link.deletes() ? Change.DELETE : Change.UPDATE;
        if (statement.before.movesRows(child, link.key().columns())) {
            certainty = Effect.Certainty.ESTIMATE;
            statement.dependsOnEarlier();
        }
        List<ForeignKey> next =
                acting(tables, child, link.deletes() ? List.of() : link.key().columns());
        List<String> columns = columnsToRead(child, next);
        Set<List<Value>> deleted = statement.after.deletedKeys(child);
        Set<List<Value>> updated = updatedKeys.computeIfAbsent(child.name(), _ -> new HashSet<>());
        List<List<SqlText>> tuples = link.values().stream()
                .map(values -> TableReader.bound(link.parent(), link.key().referenced(), values))
                .toList();
        Optional<List<List<Value>>> children = tables.findChildren(
                link.parent(),
                link.key(),
                tuples,
                columns,
                most + deleted.size() + updated.size(),
                statement.lock(link.deletes() || !next.isEmpty()));
        if (children.isEmpty() || child.hasRowSecurity()) {
            addUnknown(child, change, "The account cannot see all the rows of %s that a foreign key changes.");
        }
        List<List<Value>> rows = children.orElse(List.of());
        if (link.reaction() == Reaction.HIDDEN && !rows.isEmpty()) {
            mayNotAct();
            statement.preview.unknown(
                    child.name(),
                    "The account cannot see what the foreign key of " + StatementPreview.name(child) + " does.");
        }
        long fresh = 0;
        List<List<Value>> remaining = new ArrayList<>();
        for (List<Value> row : rows) {
            List<Value> key = row.subList(0, child.key().size());
            if (key.isEmpty()) {
                fresh++;
            } else if (deleted.contains(key)) {
                statement.found.overtaken |= statement.found.keys.contains(key);
                continue;
            } else if ((link.deletes() ? deleted : updated).add(key)) {
                fresh++;
                bindings.add(() -> statement.bind(child, key, false));
            }
            remaining.add(row);
        }
        if (fresh > 0) {
            count(child, change, fresh, link.key());
        }
        next.forEach(key -> from(child, key, link.deletes(), columns, remaining));
        return fresh;
    }

    private void count(TableShape child, Change change, long rows, ForeignKey by) {
        // Without a key, a row that two links reach cannot be told from two rows.
        if (child.key().isEmpty() && statement.after.touches(child)) {
            mayNotAct();
        }
        counts.merge(new Reached(child, change), rows, Long::sum);
        if (change == Change.DELETE) {
            statement.after.addDelete(child);
        } else {
            statement.after.addUpdate(child, by.columns());
        }
    }

    private void addUnknown(TableShape child, Change change, String sentence) {
        statement.after.addAnything();
        add(child, change, Count.UNKNOWN);
        statement.preview.unknown(child.name(), sentence.formatted(StatementPreview.name(child)));
    }

    private void add(TableShape table, Change change, Count count) {
        statement.add(new Effect(statement.position, table.name(), change, count, "row", true));
    }
}
