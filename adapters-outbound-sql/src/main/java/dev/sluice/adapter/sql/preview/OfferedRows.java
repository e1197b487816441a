package dev.sluice.adapter.sql.preview;

import dev.sluice.adapter.sql.session.CollectedRows;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.domain.sql.RowChange;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** The rows that an INSERT offers to its table, whether they are written out or come from a query. */
final class OfferedRows {
    private final StatementPreview statement;
    private final TableShape table;
    private final RowChange.Input input;

    /** The catalog's name for each cell's column; empty where a cell fills no whole column. */
    private final List<String> columns;

    OfferedRows(StatementPreview statement, TableShape table, RowChange.Inserting change) {
        this.statement = statement;
        this.table = table;
        this.input = change.input();
        List<String> named = change.columns().isEmpty()
                ? table.listedColumns()
                : change.columns().stream()
                        .map(column -> table.column(column).orElse(""))
                        .toList();
        // PostgreSQL lets a row stop short of the last columns.
        int width = input instanceof RowChange.Listed listed
                ? listed.rows().stream().mapToInt(List::size).min().orElse(0)
                : named.size();
        this.columns = named.subList(0, Math.min(width, named.size()));
    }

    List<String> columns() {
        return columns;
    }

    SqlText with() {
        return switch (input) {
            case RowChange.Listed listed -> listed.with();
            case RowChange.Selected selected -> selected.with();
        };
    }

    /** How many there are, or {@code most} if a query gives at least so many. */
    OptionalLong count(long most) {
        if (!(input instanceof RowChange.Selected selected)) {
            return OptionalLong.of(((RowChange.Listed) input).rows().size());
        }
        long[] count = {0};
        SqlText counting = new SqlBuilder()
                .part(with())
                .text("SELECT count(*) FROM (")
                .part(limited(selected, most))
                .text(") sluice_counted")
                .statement();
        Rows total = Rows.asText(cells -> count[0] = Long.parseLong(String.valueOf(cells.getFirst())));
        boolean counted = statement.tables.inquiry.attempt(counting, total).isEmpty()
                || stream(selected, most, _ -> ++count[0] < most);
        return counted ? OptionalLong.of(count[0]) : OptionalLong.empty();
    }

    /** For each row, an expression for each of some columns; empty if one cannot be worked out. */
    Optional<List<List<SqlText>>> cells(List<String> wanted, long most) {
        List<Integer> places = wanted.stream().map(columns::indexOf).toList();
        List<List<SqlText>> tuples = new ArrayList<>();
        switch (input) {
            case RowChange.Listed listed -> {
                for (List<Optional<SqlText>> row : listed.rows()) {
                    if (places.stream().anyMatch(place -> row.get(place).isEmpty())) {
                        return Optional.empty();
                    }
                    tuples.add(places.stream().map(place -> typed(row, place)).toList());
                }
            }
            case RowChange.Selected selected -> {
                Rows taker = row -> places.stream().allMatch(place -> place < row.size())
                        && tuples.add(places.stream()
                                .map(place -> stored(
                                        place,
                                        new SqlBuilder().value(row.get(place)).build()))
                                .toList())
                        && tuples.size() < most;
                if (!stream(selected, most, taker)) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(tuples);
    }

    /** Empty unless each row gives its whole key. */
    Optional<TableReader.Sought> keys(long most) {
        return columns.containsAll(table.key())
                ? cells(table.key(), most).map(tuples -> new TableReader.Sought(with(), table.key(), List.of(), tuples))
                : Optional.empty();
    }

    SqlText query() {
        return new SqlBuilder()
                .part(with())
                .part(((RowChange.Selected) input).query())
                .statement();
    }

    void sample() {
        int wanted = statement.preview.samplesWanted();
        switch (input) {
            case RowChange.Listed listed -> listed.rows().stream().limit(wanted).forEach(this::sample);
            case RowChange.Selected selected -> {
                if (wanted > 0 && !columns.contains("")) {
                    var _ = stream(selected, wanted, row -> {
                        show(columns.subList(0, Math.min(columns.size(), row.size())), row);
                        return statement.preview.samplesWanted() > 0;
                    });
                }
            }
        }
    }

    private void sample(List<Optional<SqlText>> row) {
        List<Integer> places = IntStream.range(0, columns.size())
                .filter(place -> !columns.get(place).isEmpty() && row.get(place).isPresent())
                .boxed()
                .toList();
        SqlText query = new SqlBuilder()
                .part(with())
                .text("SELECT ")
                .parts(places.stream().map(place -> typed(row, place)).toList(), ", ")
                .text(statement.tables.catalog.withoutTable())
                .statement();
        CollectedRows result = new CollectedRows(1);
        if (!places.isEmpty() && statement.tables.inquiry.attempt(query, result).isEmpty()) {
            result.rows()
                    .forEach(cells -> show(places.stream().map(columns::get).toList(), cells));
        }
    }

    private void show(List<String> names, List<Value> cells) {
        statement.preview.sample(new Preview.Sample(table.name(), null, TableReader.object(names, cells)));
    }

    private SqlText typed(List<Optional<SqlText>> row, int place) {
        return stored(place, row.get(place).orElseThrow());
    }

    private SqlText stored(int place, SqlText value) {
        return TableReader.stored(table, columns.get(place), value);
    }

    /** On MySQL a derived table may not repeat a column's name, and the rows of an INSERT often do. */
    private boolean stream(RowChange.Selected selected, long most, Rows rows) {
        SqlText bounded =
                new SqlBuilder().part(with()).part(limited(selected, most)).statement();
        return statement.tables.inquiry.attempt(bounded, rows).isEmpty() || statement.read(table, query(), rows);
    }

    private static SqlText limited(RowChange.Selected selected, long most) {
        return new SqlBuilder()
                .text(selected.closed() ? "SELECT * FROM (" : "")
                .part(selected.query())
                .text((selected.closed() ? ") sluice_rows" : "") + " LIMIT " + most)
                .build();
    }
}
