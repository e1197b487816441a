package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.preview.TableReader;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.RowChange;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the rows of one statement before it runs and after, and makes sure that they are all that it changed. */
final class StatementCapture {
    /** A condition with one of these may pick other rows the second time. */
    private static final Pattern BY_CHANCE =
            Pattern.compile("(?i)\\b(limit|fetch|tablesample)\\b|(rand|uuid)\\w*\\s*\\(");

    private final KeptStatement kept;
    private final ImageReader images;
    private final Optional<AddedRows> added;
    private final Optional<KeyMoves> moves;

    /** By table and key, the statement's own rows ahead of those of its cascades. */
    private final Map<TableName, Map<Row, Row>> before = new LinkedHashMap<>();

    private final Map<TableName, Set<Row>> own = new HashMap<>();

    /** Reads the rows as they are, and locks them if this is the write's transaction. */
    StatementCapture(KeptStatement kept, ImageReader images, ImageReader.Room room) throws NotKept {
        this.kept = kept;
        this.images = images;
        this.added = kept.inserts() ? Optional.of(AddedRows.of(kept, images)) : Optional.empty();
        this.moves = KeyMoves.of(kept, images);
        for (TableName name : kept.found().tables()) {
            ImagedTable table = images.table(name);
            Set<List<Value>> direct = kept.found().directKeysIn(name);
            Set<List<Value>> cascaded = new LinkedHashSet<>(kept.found().keysIn(name));
            cascaded.removeAll(direct);
            Map<Row, Row> rows = images.read(table, table.foundKeys(direct), TableReader.Lock.ROWS, room);
            own.put(name, new HashSet<>(rows.keySet()));
            rows.putAll(images.read(table, table.foundKeys(cascaded), TableReader.Lock.ROWS, room));
            if (rows.size() != direct.size() + cascaded.size()) {
                throw NotKept.about(table.shape, "Not all its rows in %s could be found again by their keys.");
            }
            before.put(name, rows);
        }
    }

    /** The last reading before the statement runs. */
    void prepare() throws NotKept {
        if (kept.found().isUnsettled()) {
            throw unaccounted();
        }
        if (added.isPresent()) {
            added.get().prepare();
        }
        if (moves.isPresent()) {
            moves.get().prepare(own.getOrDefault(moves.get().table().name(), Set.of()));
        }
    }

    SqlText text(SqlText statement) {
        return added.map(rows -> rows.text(statement)).orElse(statement);
    }

    Rows rows(Rows shown) {
        return added.map(rows -> rows.rows(shown)).orElse(shown);
    }

    /** A row that came out as it was is among them. Leaving it out would confirm a guess at a masked value. */
    List<RowImage> finish(long reported, ImageReader.Room room) throws NotKept {
        Map<TableName, Map<Row, Row>> newKeys = moves.isPresent() ? moves.get().follow(before) : Map.of();
        List<RowImage> step = new ArrayList<>();
        for (TableName name : before.keySet()) {
            step.addAll(readAgain(images.table(name), newKeys.getOrDefault(name, Map.of()), room));
        }
        if (added.isEmpty()) {
            requireNoOthers(step, reported);
            return step;
        }
        ImagedTable table = added.get().table();
        List<RowImage> collided =
                step.stream().filter(row -> row.table().equals(table.name())).toList();
        Set<List<Value>> keys = added.get().keys(reported, collided);
        Map<Row, Row> rows = images.read(table, table.foundKeys(keys), TableReader.Lock.NONE, room);
        if (rows.size() != keys.size()) {
            throw added.get().unaccounted();
        }
        // REPLACE can spell a key anew, as 'A' for 'a'. The old row then counts as deleted.
        rows.values().forEach(row -> step.add(new RowImage(table.name(), null, row, false)));
        return step;
    }

    private List<RowImage> readAgain(ImagedTable table, Map<Row, Row> newKeys, ImageReader.Room room) throws NotKept {
        Map<Row, Row> was = before.getOrDefault(table.name(), Map.of());
        Set<Row> expected =
                was.keySet().stream().map(key -> newKeys.getOrDefault(key, key)).collect(Collectors.toSet());
        Set<Row> sought = new LinkedHashSet<>(was.keySet());
        sought.addAll(expected);
        Map<Row, Row> now = images.read(table, table.keyValues(sought), TableReader.Lock.ROWS, room);
        Set<Row> direct = own.getOrDefault(table.name(), Set.of());
        List<RowImage> rows = new ArrayList<>();
        was.forEach((key, row) -> rows.add(
                new RowImage(table.name(), row, now.get(newKeys.getOrDefault(key, key)), !direct.contains(key))));
        // A row that is missing, and was not to be deleted, has another key now.
        boolean replaced = kept.inserts() && kept.deletes(table.name()) > 0;
        if (was.size() - now.size() > kept.deletes(table.name())
                || expected.size() != was.size()
                || !(replaced || expected.containsAll(now.keySet()))) {
            throw NotKept.about(table.shape, "It gave rows of %s new keys, which could not be followed.");
        }
        return rows;
    }

    /** An approved statement is confined to the rows that were read. Any other picks its rows afresh. */
    private void requireNoOthers(List<RowImage> step, long reported) throws NotKept {
        if (kept.found().confined().isPresent()) {
            return;
        }
        long most = kept.matchings().stream().anyMatch(change -> picksByChance(change.rows()))
                ? step.stream()
                        .filter(row -> !row.cascade() && visiblyChanged(row))
                        .count()
                : kept.found().direct();
        if (reported > most) {
            throw unaccounted();
        }
    }

    private boolean visiblyChanged(RowImage row) {
        Row was = row.before();
        Row now = row.after();
        return was == null
                || now == null
                || images.table(row.table()).differences(was, now).stream()
                        .anyMatch(column -> !images.mayMask(row.table(), column));
    }

    private static boolean picksByChance(RowChange.Selection rows) {
        return rows.opaque()
                || Stream.of(rows.with(), rows.from(), rows.condition(), rows.rest())
                        .anyMatch(part -> BY_CHANCE.matcher(part.sql()).find());
    }

    private static NotKept unaccounted() {
        return new NotKept("It may have picked other rows than were read beforehand.");
    }
}
