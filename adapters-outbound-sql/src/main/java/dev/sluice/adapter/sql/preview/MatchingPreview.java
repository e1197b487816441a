package dev.sluice.adapter.sql.preview;

import dev.sluice.adapter.sql.session.CollectedRows;
import dev.sluice.adapter.sql.session.ForeignKey;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Effect.Change;
import dev.sluice.application.port.out.Effect.Count;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.RowChange;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the rows that an UPDATE or DELETE matches. */
final class MatchingPreview {
    private final StatementPreview statement;
    private final TableReader tables;
    private final RowChange.Matching change;
    private final RowChange.Selection selection;
    private final TableShape table;
    private final Change kind;

    /** The new values, by the catalog's names for the columns. */
    private final Map<String, Optional<SqlText>> assignments = new LinkedHashMap<>();

    MatchingPreview(StatementPreview statement, RowChange.Matching change) {
        this.statement = statement;
        this.tables = statement.tables;
        this.change = change;
        this.selection = change.rows();
        this.table = tables.shape(change.table());
        this.kind = change.deletes() ? Change.DELETE : Change.UPDATE;
        change.assignments()
                .forEach((written, value) -> table.column(written)
                        .ifPresent(column ->
                                assignments.put(column, value.map(sql -> TableReader.stored(table, column, sql)))));
    }

    /** @param named the tables that the statement names */
    void add(List<TableName> named) {
        boolean oneOfSeveral = change.frame() == null && selection.joined();
        if (oneOfSeveral && !change.deletes() && table.exists() && assignments.isEmpty()) {
            return;
        }
        List<String> changed = Stream.concat(assignments.keySet().stream(), table.computedColumns().stream())
                .toList();
        List<ForeignKey> acting = change.deletes() || !changed.isEmpty()
                ? Cascades.acting(tables, table, change.deletes() ? List.of() : changed)
                : List.of();
        if (statement.purpose == Purpose.SUPPLEMENT && acting.isEmpty()) {
            statement.found.counted = false;
            return;
        }
        List<String> columns = Cascades.columnsToRead(table, acting);
        // A join may give a row several new values. Whether a masked column has a value already must not show in a
        // count.
        List<String> rekeyed = columns.stream()
                .filter(column -> !acting.isEmpty() && !selection.joined() && !statement.masks(change.table(), column))
                .filter(column ->
                        assignments.getOrDefault(column, Optional.empty()).isPresent())
                .toList();
        long most = statement.worthReading();
        Set<List<Value>> gone = statement.after.deletedKeys(table);
        // An outer join gives one more row, of NULLs, where this table has none.
        long limit = most + gone.size() + (selection.joined() ? 1 : 0);
        CollectedRows result = new CollectedRows(limit);
        if (selection.opaque()) {
            statement.readsAnything();
        }
        if (!statement.exists(
                        table,
                        oneOfSeveral
                                ? List.of()
                                : List.copyOf(change.assignments().keySet()))
                || !statement.read(table, query(columns, rekeyed, limit), result)) {
            statement.addDirect(table, kind, Count.UNKNOWN);
            return;
        }
        List<List<Value>> rows = distinct(result.rows(), gone);
        Count count = count(rows.size(), most, named);
        statement.addDirect(table, kind, count);
        if (rows.size() < most) {
            if (!table.key().isEmpty()) {
                bind(rows, columns, change.deletes() || !acting.isEmpty());
            }
            followKeys(rows, columns, rekeyed, acting, count);
        }
        if (!rows.isEmpty()) {
            statement.sampling.add(() -> sample(rows));
        }
    }

    private Count count(int rows, long most, List<TableName> named) {
        boolean rowByRow = !selection.joined() && !selection.nested() && !selection.limited();
        boolean depends =
                rowByRow ? statement.before.movesRows(table, selection.names()) : statement.seesEarlier(named);
        if (depends) {
            statement.dependsOnEarlier();
        }
        boolean repeats = selection.joined() && table.key().isEmpty() && rows > 1;
        if (repeats) {
            statement.preview.unknown(
                    null, "A join may repeat rows of " + StatementPreview.name(table) + ", which has no key.");
        }
        if (change.replaces() || (!change.deletes() && table.resolvesConflicts())) {
            statement.preview.unknown(null, "Which rows its new values collide with, and so replace.");
        }
        if (depends || repeats) {
            SqlText all = new SqlBuilder()
                    .part(selection.with())
                    .part(selection.select(new SqlBuilder().text("1").build()))
                    .statement();
            return rows < most ? Count.about(rows) : statement.estimate(all, rows, true);
        }
        return change.maySkip() || table.resolvesConflicts() ? Count.atMost(rows) : Count.exactly(rows);
    }

    private SqlText query(List<String> columns, List<String> rekeyed, long most) {
        List<SqlText> items = new ArrayList<>();
        for (String column : columns) {
            items.add(new SqlBuilder()
                    .text(tables.quoted(change.alias()) + "." + tables.quoted(column))
                    .build());
        }
        rekeyed.forEach(column -> items.add(newValue(column)));
        SqlBuilder list =
                new SqlBuilder().text(selection.joined() && !table.key().isEmpty() ? "DISTINCT " : "");
        for (int i = 0; i < items.size(); i++) {
            list.text(i == 0 ? "" : ", ").part(items.get(i)).text(" AS sluice_" + i);
        }
        return limited(
                selection, list.text(items.isEmpty() ? "1 AS sluice_0" : "").build(), most);
    }

    /** Without the rows that an earlier statement deletes, and with each of the others once. */
    private List<List<Value>> distinct(List<List<Value>> rows, Set<List<Value>> gone) {
        Set<List<Value>> seen = new HashSet<>();
        return rows.stream()
                .filter(row -> !keyOf(row).contains(Value.NULL))
                .filter(row -> table.key().isEmpty() || (!gone.contains(keyOf(row)) && seen.add(keyOf(row))))
                .toList();
    }

    private void bind(List<List<Value>> rows, List<String> columns, boolean keysGo) {
        List<List<Value>> keys = rows.stream().map(this::keyOf).toList();
        keys.forEach(key -> statement.bind(table, key, true));
        statement.found.keys.addAll(keys);
        boolean locksNoRows = tables.catalog.lockClause(keysGo).isEmpty();
        boolean needsNoLock = statement.purpose == Purpose.KEEP && locksNoRows;
        // Nobody is asked to approve what would then be refused.
        boolean triesKeys = statement.awaitsApproval() && locksNoRows;
        if ((statement.lock(keysGo) == TableReader.Lock.NONE && !triesKeys) || needsNoLock) {
            return;
        }
        Set<List<Value>> asFound = new HashSet<>();
        rows.forEach(row -> asFound.add(row.subList(0, columns.size())));
        Optional<List<List<Value>>> locked = tables.findAgain(table, keys, columns, statement.lock(keysGo));
        // Row security may show rows that it does not let a change lock.
        statement.found.unsettled |=
                locked.isPresent() && !table.hasRowSecurity() && !asFound.equals(new HashSet<>(locked.get()));
        if (statement.purpose == Purpose.KEEP) {
            return;
        }
        if (statement.found.unsettled && locksNoRows) {
            // Nobody else can have changed the rows, and repeating the call would end the same way.
            throw Code.STATEMENT_REFUSED.refusal(
                    "Nothing was changed: an approval cannot bind to a row whose key does not"
                            + " equal the value that is read from it, such as an infinity, text that is not UTF-8, or an integer"
                            + " beyond 2^53 in a column without a type.");
        }
        if (statement.found.unsettled) {
            throw Preview.rowsChanged();
        }
        RowChange.Frame frame = change.frame();
        if (!triesKeys && frame != null && keys.size() <= TableReader.MOST_NAMED) {
            statement.found.confined = new SqlBuilder()
                    .part(frame.before())
                    .text(" ")
                    .part(confinedTo(keys))
                    .text(" ")
                    .part(frame.after())
                    .statement();
        }
    }

    private void followKeys(
            List<List<Value>> rows, List<String> columns, List<String> rekeyed, List<ForeignKey> acting, Count count) {
        if (rows.isEmpty()) {
            return;
        }
        List<List<Value>> keys = rows.stream().map(this::keyOf).toList();
        Cascades cascades = new Cascades(statement, count.certainty());
        if (change.deletes()) {
            statement.after.addDelete(table);
            statement.after.deletedKeys(table).addAll(keys);
        } else {
            statement.after.addUpdate(table, assignments.keySet());
            cascades.exclude(table, keys);
        }
        for (ForeignKey key : acting) {
            List<String> set = key.referenced().stream()
                    .filter(column -> assignments.containsKey(column)
                            || table.computedColumns().contains(column))
                    .toList();
            boolean known = rekeyed.containsAll(set);
            if (!change.deletes() && !known) {
                cascades.mayNotAct();
            }
            // Setting a key to the value that it has sets nothing off.
            List<List<Value>> acted = change.deletes() || !known
                    ? rows
                    : rows.stream()
                            .filter(row -> set.stream()
                                    .anyMatch(column -> !sameText(
                                            row.get(columns.indexOf(column)),
                                            row.get(columns.size() + rekeyed.indexOf(column)))))
                            .toList();
            cascades.from(table, key, change.deletes(), columns, acted);
        }
        cascades.follow();
        boolean mayAct = change.deletes() || assignments.keySet().stream().anyMatch(table::isIndexed);
        if (mayAct && statement.purpose == Purpose.SHOW && tables.catalog.hidesChildren(table.name())) {
            statement.preview.unknown(
                    null,
                    "Tables that the account cannot see may have foreign keys to " + StatementPreview.name(table)
                            + ".");
        }
    }

    private void sample(List<List<Value>> rows) {
        int wanted = Math.min(rows.size(), statement.preview.samplesWanted());
        List<String> set = assignments.keySet().stream()
                .filter(column ->
                        assignments.getOrDefault(column, Optional.empty()).isPresent())
                .toList();
        // A new value that cannot be worked out, as when it divides by zero, still leaves the rows as they are now.
        if (wanted > 0 && !sample(rows.subList(0, wanted), set) && !set.isEmpty()) {
            var _ = sample(rows.subList(0, wanted), List.of());
        }
    }

    private boolean sample(List<List<Value>> rows, List<String> set) {
        SqlBuilder list = new SqlBuilder().text(tables.quoted(change.alias()) + ".*");
        for (int i = 0; i < set.size(); i++) {
            list.text(", ").part(newValue(set.get(i))).text(" AS sluice_" + i);
        }
        RowChange.Selection shown = table.key().isEmpty()
                ? selection
                : selection.where(confinedTo(rows.stream().map(this::keyOf).toList()));
        CollectedRows result = new CollectedRows(rows.size());
        if (tables.inquiry
                .attempt(limited(shown, list.build(), rows.size()), result)
                .isPresent()) {
            return false;
        }
        int width = result.columns().size() - set.size();
        for (List<Value> row : result.rows()) {
            statement.preview.sample(new Preview.Sample(
                    table.name(),
                    TableReader.object(result.columns().subList(0, width), row),
                    set.isEmpty() ? null : TableReader.object(set, row.subList(width, row.size()))));
        }
        return true;
    }

    private SqlText confinedTo(List<List<Value>> keys) {
        SqlText among =
                keys.isEmpty() ? new SqlBuilder().text("1 = 0").build() : tables.withKeys(change.alias(), table, keys);
        return new SqlBuilder()
                .text("(")
                .part(selection.condition())
                .text(") AND ")
                .part(among)
                .build();
    }

    private SqlText newValue(String column) {
        return assignments.getOrDefault(column, Optional.empty()).orElseThrow();
    }

    private List<Value> keyOf(List<Value> row) {
        return row.subList(0, table.key().size());
    }

    private static SqlText limited(RowChange.Selection rows, SqlText list, long most) {
        return new SqlBuilder()
                .part(rows.with())
                .text(rows.limited() ? "SELECT * FROM (" : "")
                .part(rows.select(list))
                .text((rows.limited() ? ") sluice_rows" : "") + " LIMIT " + most)
                .statement();
    }

    /** Where a value is not cast, {@code SET id = '7'} gives text for a number. */
    private static boolean sameText(Value stored, Value set) {
        return stored.equals(set) || (stored instanceof Value.Num(String digits) && set.equals(Value.of(digits)));
    }
}
