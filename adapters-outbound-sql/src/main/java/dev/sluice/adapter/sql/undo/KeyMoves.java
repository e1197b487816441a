package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.preview.TableReader;
import dev.sluice.adapter.sql.session.ForeignKey;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.RowChange;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows the rows whose keys an UPDATE changes, by itself or through ON UPDATE CASCADE. */
final class KeyMoves {
    private final ImageReader images;
    private final ImagedTable table;

    /** Each row's key now and its new one, as a query gives them. */
    private final Map<List<Value>, List<Value>> planned;

    /** The same, from the cells of the key now. */
    private final Map<Row, List<Value>> moves = new LinkedHashMap<>();

    private KeyMoves(ImageReader images, ImagedTable table, Map<List<Value>, List<Value>> planned) {
        this.images = images;
        this.table = table;
        this.planned = planned;
    }

    /** Empty if the statement sets no column of a key. */
    static Optional<KeyMoves> of(KeptStatement kept, ImageReader images) throws NotKept {
        for (RowChange.Matching change : kept.matchings()) {
            ImagedTable table = images.table(images.tables.shape(change.table()).name());
            Map<String, Optional<SqlText>> set = new HashMap<>();
            change.assignments()
                    .forEach((written, value) ->
                            set.put(table.shape.column(written).orElse(written), value));
            if (table.shape.key().stream().anyMatch(set::containsKey)) {
                if (kept.changes().size() > 1) {
                    throw unknown(table);
                }
                return Optional.of(new KeyMoves(images, table, plan(kept, change, set, table, images)));
            }
        }
        return Optional.empty();
    }

    /** A row that is at a new key already, and stays there, would pass for the one that moved. */
    void prepare(Set<Row> changing) throws NotKept {
        for (Map.Entry<List<Value>, List<Value>> move : planned.entrySet()) {
            moves.put(table.keyOf(only(move.getKey())), move.getValue());
        }
        if (!changing.containsAll(read(planned.values()).keySet())) {
            throw unknown(table);
        }
    }

    ImagedTable table() {
        return table;
    }

    /**
     * Where the rows are, once the statement has run.
     *
     * @param before the rows of every table that it reached, by their keys
     * @return for each table, the new key of each row that has one, by its old key
     */
    Map<TableName, Map<Row, Row>> follow(Map<TableName, Map<Row, Row>> before) throws NotKept {
        Map<Row, Row> own = new HashMap<>();
        // What each row has become, as far as foreign keys can tell.
        Map<TableName, Map<Row, Row>> become = new HashMap<>();
        before.forEach((name, rows) -> become.put(name, new HashMap<>(rows)));
        for (Map.Entry<Row, List<Value>> move : moves.entrySet()) {
            own.put(move.getKey(), only(move.getValue()));
        }
        become.put(table.name(), own);
        Deque<TableName> moved = new ArrayDeque<>(List.of(table.name()));
        while (!moved.isEmpty()) {
            ImagedTable parent = images.table(moved.remove());
            for (ForeignKey key : before.size() > 1 ? images.tables.referencing(parent.shape) : List.<ForeignKey>of()) {
                if (!key.child().equals(table.name())
                        && key.onUpdate() != ForeignKey.Reaction.NONE
                        && carry(parent, key, before, become)) {
                    moved.add(key.child());
                }
            }
        }
        Map<TableName, Map<Row, Row>> keys = new HashMap<>();
        become.forEach((name, rows) -> rows.forEach((key, row) -> keys.computeIfAbsent(name, _ -> new HashMap<>())
                .put(key, images.table(name).keyOf(row))));
        return keys;
    }

    /** Gives the children of a foreign key their parents' new values, and returns whether any changed. */
    private boolean carry(
            ImagedTable parent,
            ForeignKey key,
            Map<TableName, Map<Row, Row>> before,
            Map<TableName, Map<Row, Row>> become) {
        Map<Row, Row> parentsBefore = before.getOrDefault(parent.name(), Map.of());
        Map<Row, Row> values = new HashMap<>();
        become.getOrDefault(parent.name(), Map.of())
                .forEach((old, row) -> values.put(
                        parent.cells(parentsBefore.getOrDefault(old, row), key.referenced()),
                        parent.cells(row, key.referenced())));
        Map<Row, Row> children = become.getOrDefault(key.child(), new HashMap<>());
        boolean changed = false;
        for (Map.Entry<Row, Row> was :
                before.getOrDefault(key.child(), Map.of()).entrySet()) {
            ImagedTable child = images.table(key.child());
            Row carried = values.get(child.cells(was.getValue(), key.columns()));
            if (carried != null && key.onUpdate() != ForeignKey.Reaction.RESET) {
                Row now = child.with(children.getOrDefault(was.getKey(), was.getValue()), key.columns(), carried);
                changed |= !now.equals(children.put(was.getKey(), now));
            }
        }
        return changed;
    }

    private static Map<List<Value>, List<Value>> plan(
            KeptStatement kept,
            RowChange.Matching change,
            Map<String, Optional<SqlText>> set,
            ImagedTable table,
            ImageReader images)
            throws NotKept {
        List<SqlText> now = new ArrayList<>();
        List<SqlText> then = new ArrayList<>();
        for (String column : table.shape.key()) {
            now.add(new SqlBuilder()
                    .text(images.tables.quoted(change.alias()) + "." + images.tables.quoted(column))
                    .build());
            then.add(set.getOrDefault(column, Optional.of(now.getLast()))
                    .map(value -> TableReader.stored(table.shape, column, value))
                    .orElseThrow(() -> unknown(table)));
        }
        if (kept.ahead()) {
            return Map.of();
        }
        Set<List<Value>> keys = kept.found().directKeysIn(table.name());
        SqlText list =
                new SqlBuilder().parts(now, ", ").text(", ").parts(then, ", ").build();
        Map<List<Value>, List<Value>> planned = new LinkedHashMap<>();
        Set<List<Value>> pairs = new HashSet<>();
        images.ask(
                table,
                new SqlBuilder().part(change.rows().with()).part(change.rows().select(list)),
                row -> {
                    planned.put(row.subList(0, now.size()), row.subList(now.size(), row.size()));
                    pairs.add(row);
                    return pairs.size() <= keys.size();
                });
        boolean swaps = keys.equals(new HashSet<>(planned.values()))
                && planned.entrySet().stream().anyMatch(move -> !move.getKey().equals(move.getValue()));
        // A join may offer a row several keys. Rows that swap keys could not be moved back one by one.
        if (pairs.size() != keys.size() || !planned.keySet().equals(keys) || swaps) {
            throw unknown(table);
        }
        return planned;
    }

    private Row only(List<Value> key) throws NotKept {
        return read(List.of(key)).values().stream().findFirst().orElseThrow(() -> unknown(table));
    }

    private Map<Row, Row> read(Collection<List<Value>> keys) throws NotKept {
        return images.read(table, table.foundKeys(keys), TableReader.Lock.ROWS, new ImageReader.Room());
    }

    private static NotKept unknown(ImagedTable table) {
        return NotKept.about(table.shape, "The new keys that it gives rows of %s cannot be followed.");
    }
}
