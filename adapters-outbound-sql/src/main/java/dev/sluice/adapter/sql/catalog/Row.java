package dev.sluice.adapter.sql.catalog;

import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One row of a catalog query. Cells count from zero.
 *
 * @param names those of its columns, where it comes from {@link Queries}
 */
public record Row(List<@Nullable String> cells, List<String> names) {
    public Row(List<@Nullable String> cells) {
        this(cells, List.of());
    }

    /** Empty for NULL. */
    public String text(int cell) {
        return Objects.requireNonNullElse(cells.get(cell), "");
    }

    /** Null for NULL and for empty text: catalogs use either for "none". */
    public @Nullable String optional(int cell) {
        return text(cell).isEmpty() ? null : text(cell);
    }

    /** Null for NULL and for a negative number, which catalogs use for "never measured". */
    public @Nullable Long count(int cell) {
        String digits = optional(cell);
        return digits == null || digits.startsWith("-") ? null : Long.valueOf(digits);
    }

    /** Reads each engine's way of writing true. */
    public boolean flag(int cell) {
        return switch (text(cell)) {
            case "t", "true", "1", "Y", "YES" -> true;
            default -> false;
        };
    }

    /** The schema in this cell, and the table in the next. */
    public TableName table(int cell) {
        return new TableName(text(cell), text(cell + 1));
    }

    /** The same row with another text in one cell. */
    public Row with(int cell, @Nullable String text) {
        List<@Nullable String> changed = new ArrayList<>(cells);
        changed.set(cell, text);
        return new Row(changed, names);
    }

    public static List<String> column(List<Row> rows, int cell) {
        return rows.stream().map(row -> row.text(cell)).toList();
    }

    /** The rows that share a key, in the order in which they came. */
    public static Collection<List<Row>> grouped(List<Row> rows, Function<Row, Object> key) {
        return rows.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }
}
