package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Has an INSERT return its rows' keys, after whatever the caller asked it to return. */
final class ReturnedKeys implements AddedRows {
    private final KeptStatement kept;
    private final ImagedTable table;
    private final ImageReader images;
    private final List<String> returned = new ArrayList<>();
    private final List<List<Value>> rows = new ArrayList<>();

    /** Whether only the table's size can show that no other row was overwritten. */
    private final boolean counts;

    private long sizeBefore;

    ReturnedKeys(KeptStatement kept, ImagedTable table, ImageReader images) throws NotKept {
        this.kept = kept;
        this.table = table;
        this.images = images;
        table.shape.key().forEach(column -> returned.add(images.tables.quoted(column)));
        Optional<String> wasAdded =
                images.forms.wasAdded(table.shape).filter(_ -> kept.found().upserts());
        wasAdded.ifPresent(returned::add);
        counts = kept.found().upserts() && wasAdded.isEmpty();
        boolean hasDatabaseToItself = images.tables.catalog.lockClause(true).isEmpty();
        if (counts && !hasDatabaseToItself) {
            throw NotKept.about(table.shape, "The server does not say which rows of %s an upsert adds.");
        }
    }

    @Override
    public ImagedTable table() {
        return table;
    }

    @Override
    public void prepare() throws NotKept {
        sizeBefore = counts ? size() : 0;
    }

    @Override
    public SqlText text(SqlText statement) {
        String start = kept.statement().is(SqlStatement.Trait.RETURNING) ? ", " : " RETURNING ";
        return new SqlBuilder()
                .part(statement)
                .text(start + String.join(", ", returned))
                .build();
    }

    @Override
    public Rows rows(Rows shown) {
        return new Rows() {
            private boolean wanted;

            @Override
            public void begin(List<Column> columns) {
                wanted = columns.size() > returned.size();
                if (wanted) {
                    shown.begin(columns.subList(0, columns.size() - returned.size()));
                }
            }

            @Override
            public boolean add(List<Value> cells) {
                int own = cells.size() - returned.size();
                wanted = wanted && shown.add(cells.subList(0, own));
                rows.add(List.copyOf(cells.subList(own, cells.size())));
                return rows.size() <= kept.mostRows();
            }
        };
    }

    @Override
    public Set<List<Value>> keys(long reported, List<RowImage> collided) throws NotKept {
        int width = table.shape.key().size();
        Set<List<Value>> known = kept.found().keysIn(table.name());
        Set<List<Value>> added = new LinkedHashSet<>();
        for (List<Value> row : rows) {
            List<Value> key = row.subList(0, width);
            if (!known.contains(key)) {
                if (row.size() > width && !row.get(width).equals(Value.of(true))) {
                    throw unaccounted();
                }
                added.add(key);
            }
        }
        long gone = collided.stream().filter(row -> row.after() == null).count();
        if (counts && size() != sizeBefore + added.size() - gone) {
            throw unaccounted();
        }
        return added;
    }

    private long size() throws NotKept {
        return Long.parseLong(images.number(table, "count(*)").orElseThrow());
    }
}
