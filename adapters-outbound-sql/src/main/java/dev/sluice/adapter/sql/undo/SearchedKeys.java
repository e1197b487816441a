package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.preview.TableReader;
import dev.sluice.adapter.sql.session.CollectedRows;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.value.Value;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * For an engine without RETURNING. The new rows are among those that appear under an offered key or past the counter's
 * highest value. Another session's rows can appear there too, so they must be exactly as many as the statement reports.
 */
final class SearchedKeys implements AddedRows {
    /** Such a key comes out otherwise when it is looked for. */
    private static final Pattern BY_CHANCE = Pattern.compile("(?i)(uuid\\w*|rand\\w*|sys_guid)\\s*\\(\\s*\\)");

    private final KeptStatement kept;
    private final ImagedTable table;
    private final ImageReader images;
    private final Optional<TableReader.Sought> offered;
    private final Optional<String> counter;
    private final Set<List<Value>> existing = new HashSet<>();
    private Optional<String> highest = Optional.empty();

    SearchedKeys(KeptStatement kept, ImagedTable table, ImageReader images) throws NotKept {
        this.kept = kept;
        this.table = table;
        this.images = images;
        this.counter = images.forms.counter(table.shape).map(images.tables::quoted);
        this.offered = kept.found()
                .offeredKeys()
                .filter(sought -> sought.tuples().stream()
                        .flatMap(List::stream)
                        .noneMatch(cell -> BY_CHANCE.matcher(cell.sql()).find()));
        if (offered.isEmpty() && counter.isEmpty()) {
            throw NotKept.about(table.shape, "The server does not say which keys it gives the new rows of %s.");
        }
    }

    @Override
    public ImagedTable table() {
        return table;
    }

    @Override
    public void prepare() throws NotKept {
        existing.addAll(kept.found().keysIn(table.name()));
        existing.addAll(underOfferedKeys());
        if (counter.isPresent()) {
            highest = images.number(table, "max(" + counter.get() + ")");
        }
    }

    @Override
    public Set<List<Value>> keys(long reported, List<RowImage> collided) throws NotKept {
        Set<List<Value>> added = new LinkedHashSet<>(underOfferedKeys());
        added.addAll(pastCounter(reported + 1));
        added.removeAll(existing);
        if (!addsUp(added.size(), reported, collided)) {
            throw unaccounted();
        }
        return added;
    }

    /** An upsert reports 2 for a row that it changes, and 1 for one that it leaves alike. REPLACE adds its deletions. */
    private boolean addsUp(long added, long reported, List<RowImage> collided) {
        if (!kept.found().upserts()) {
            return added == reported;
        }
        List<RowImage> own = collided.stream().filter(row -> !row.cascade()).toList();
        if (kept.statement().permissions().contains(Permission.DELETE)) {
            long offers = kept.found().direct() - own.size();
            return added + own.stream().filter(row -> row.after() != null).count() == offers
                    && reported <= kept.found().direct();
        }
        long changed = own.stream()
                .filter(row -> !Objects.equals(row.before(), row.after()))
                .count();
        return added + own.size() + changed == reported;
    }

    private List<List<Value>> underOfferedKeys() throws NotKept {
        if (offered.isEmpty()) {
            return List.of();
        }
        return images.tables
                .find(
                        table.shape,
                        offered.get(),
                        table.shape.key(),
                        offered.get().tuples().size() + 1L,
                        TableReader.Lock.NONE)
                .orElseThrow(this::unaccounted);
    }

    private List<List<Value>> pastCounter(long most) throws NotKept {
        CollectedRows found = new CollectedRows(most);
        if (counter.isPresent()) {
            String key = table.shape.key().stream().map(images.tables::quoted).collect(Collectors.joining(", "));
            SqlBuilder query = new SqlBuilder().text("SELECT " + key + " FROM " + table.quotedName());
            highest.ifPresent(
                    number -> query.text(" WHERE " + counter.get() + " > ").value(new Value.Num(number)));
            images.ask(table, query.text(" LIMIT " + most), found);
        }
        return found.rows();
    }
}
