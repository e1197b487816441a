package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.preview.TableReader;
import dev.sluice.adapter.sql.session.ForeignKey;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.application.pipeline.ChangedSince;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Refuses an undo that would overwrite or remove anything that came after its write. In a write it locks what it checks. */
final class LaterWork {
    private final Images kept;
    private final ImageReader images;
    private final Preview preview;
    private final Map<TableName, Map<Row, Optional<Row>>> left;

    private LaterWork(Images kept, ImageReader images, Preview preview) {
        this.preview = preview;
        this.kept = kept;
        this.images = images;
        this.left = leftBy(kept.steps(), images);
    }

    /** No image can be read as a row of its table until this has passed. */
    static void refuseAlteredTables(Images kept, ImageReader images) {
        kept.tables().forEach((name, was) -> {
            TableShape shape = images.tables.shape(name);
            if (!shape.exists()
                    || shape.isView()
                    || !images.table(name).definition().equals(was.definition())) {
                throw new ChangedSince(
                        "A table of the write has been altered or dropped since, or closed to the account.", List.of());
            }
            if (shape.hasRowSecurity() || shape.hasHeirs() || shape.isRewritten()) {
                throw new ChangedSince(
                        "A table of the write has been given row security, a rule or an heir since.", List.of());
            }
        });
    }

    /** Tells the preview what it cannot check. */
    static void refuse(Images kept, ImageReader images, Preview preview) {
        LaterWork check = new LaterWork(kept, images, preview);
        check.refuseChangedRows();
        kept.tables().keySet().forEach(name -> check.refuseNewChildren(images.table(name)));
    }

    /** By table and key, the row that the steps leave there, or that they leave none. */
    static Map<TableName, Map<Row, Optional<Row>>> leftBy(List<List<RowImage>> steps, ImageReader images) {
        Map<TableName, Map<Row, Optional<Row>>> left = new LinkedHashMap<>();
        for (List<RowImage> step : steps) {
            // One row may take the key that another gives up.
            for (RowImage row : step) {
                Map<Row, Optional<Row>> rows = left.computeIfAbsent(row.table(), _ -> new LinkedHashMap<>());
                Optional.ofNullable(row.before())
                        .ifPresent(was -> rows.put(images.table(row.table()).keyOf(was), Optional.empty()));
            }
            for (RowImage row : step) {
                Map<Row, Optional<Row>> rows = left.computeIfAbsent(row.table(), _ -> new LinkedHashMap<>());
                Optional.ofNullable(row.after())
                        .ifPresent(now -> rows.put(images.table(row.table()).keyOf(now), Optional.of(now)));
            }
        }
        return left;
    }

    /** The rows as they are now. The write's own were within the sizes, so larger ones are someone else's. */
    static Map<Row, Row> readNow(ImagedTable table, Collection<Row> keys, ImageReader images) {
        try {
            return images.read(table, table.keyValues(keys), TableReader.Lock.ROWS_AND_KEYS, new ImageReader.Room());
        } catch (NotKept _) {
            throw new ChangedSince(
                    "The rows have grown too large since the write, or the account may not read and lock them.",
                    List.of());
        }
    }

    static List<Preview.Sample> named(ImagedTable table, Collection<Row> keys) {
        return keys.stream()
                .limit(ChangedSince.MOST_KEYS)
                .map(key -> new Preview.Sample(table.name(), table.shown(key, table.shape.key()), null))
                .toList();
    }

    private void refuseChangedRows() {
        List<Preview.Sample> keys = new ArrayList<>();
        long count = 0;
        for (Map.Entry<TableName, Map<Row, Optional<Row>>> rows : left.entrySet()) {
            ImagedTable table = images.table(rows.getKey());
            Map<Row, Optional<Row>> expected = rows.getValue();
            Map<Row, Row> now = readNow(table, expected.keySet(), images);
            List<Row> changed = Stream.concat(expected.keySet().stream(), now.keySet().stream())
                    .distinct()
                    .filter(key ->
                            !expected.getOrDefault(key, Optional.empty()).equals(Optional.ofNullable(now.get(key))))
                    .toList();
            count += changed.size();
            keys.addAll(named(
                    table, changed.subList(0, Math.min(changed.size(), ChangedSince.MOST_KEYS - keys.size()))));
        }
        if (count > 0) {
            throw new ChangedSince(
                    (count == 1 ? "1 row has" : count + " rows have") + " changed since the write.", keys);
        }
    }

    /** The undo deletes the rows that the write added, and takes back the values that it set. Who refers to those? */
    private void refuseNewChildren(ImagedTable parent) {
        List<RowImage> written = kept.steps().stream()
                .flatMap(List::stream)
                .filter(row -> row.table().equals(parent.name()))
                .toList();
        if (withdrawn(
                        parent,
                        written,
                        parent.columns.stream().filter(parent.shape::isIndexed).toList())
                .isEmpty()) {
            return;
        }
        if (images.tables.catalog.hidesChildren(parent.name())) {
            preview.unknown(
                    parent.name(),
                    "Whether later rows in tables that the account cannot see refer to these of "
                            + parent.name().name() + ". A foreign key may delete or change those too.");
        }
        List<RowImage> updated =
                written.stream().filter(row -> row.before() != null).toList();
        for (ForeignKey key : images.tables.referencing(parent.shape)) {
            // SQLite accepts a key that names no column of the parent, and fails when it is used.
            List<Row> rows = parent.columns.containsAll(key.referenced())
                    ? withdrawn(parent, written, key.referenced())
                    : List.of();
            if (!rows.isEmpty()) {
                int changed = withdrawn(parent, updated, key.referenced()).size();
                // A key that takes no action has the database refuse, also for children that the account cannot read.
                boolean acts = (changed > 0 && key.onUpdate() != ForeignKey.Reaction.NONE)
                        || (changed < rows.size() && key.onDelete() != ForeignKey.Reaction.NONE);
                refuseOthers(parent, key, rows, acts);
            }
        }
    }

    /** The rows as the write left them, whose values in these columns the undo takes away. */
    private static List<Row> withdrawn(ImagedTable table, List<RowImage> written, List<String> columns) {
        List<Row> rows = new ArrayList<>();
        for (RowImage row : written) {
            Row before = row.before();
            Row after = row.after();
            if (after != null
                    && (before == null || !table.cells(before, columns).equals(table.cells(after, columns)))) {
                rows.add(after);
            }
        }
        return rows;
    }

    private void refuseOthers(ImagedTable parent, ForeignKey key, List<Row> rows, boolean acts) {
        ImagedTable child = images.table(key.child());
        List<String> childKey = child.shape.key();
        List<Row> own = left.getOrDefault(child.name(), Map.of()).values().stream()
                .flatMap(Optional::stream)
                .toList();
        long most = (long) own.size() + ChangedSince.MOST_KEYS;
        Optional<List<List<Value>>> children = images.tables.findChildren(
                parent.shape,
                key,
                rows.stream().map(row -> parent.values(row, key.referenced())).toList(),
                childKey,
                most,
                images.tables.inquiry.inWrite() ? TableReader.Lock.ROWS : TableReader.Lock.NONE);

        if (acts && (children.isEmpty() || child.shape.hasRowSecurity())) {
            throw Code.PERMISSION_DENIED.refusal(
                    "Nothing was restored: a foreign key could carry the undo on to rows that"
                            + " the account cannot read. It needs to read every table that refers to the write's.");
        }
        List<List<Value>> others = new ArrayList<>(children.orElse(List.of()));
        if (!others.isEmpty() && !own.isEmpty()) {
            TableReader.Sought sought =
                    new TableReader.Sought(new SqlBuilder().build(), childKey, List.of(), child.keyValues(own));
            others.removeAll(new HashSet<>(images.tables
                    .find(child.shape, sought, childKey, most, TableReader.Lock.NONE)
                    .orElse(List.of())));
        }
        if (!others.isEmpty()) {
            throw new ChangedSince(
                    "Rows that are not the write's own refer to what it wrote, and the undo would reach them.",
                    others.stream()
                            .limit(ChangedSince.MOST_KEYS)
                            .map(row -> new Preview.Sample(child.name(), TableReader.object(childKey, row), null))
                            .toList());
        }
    }
}
