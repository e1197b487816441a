package dev.sluice.adapter.sql.catalog;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.TableDetail.ColumnDetail;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/** Picks the indexes by which a table can be paged. */
final class UniqueKeys {
    /**
     * The types that are shown exactly, and compare as they sort. A float is shown rounded. MySQL sorts an ENUM by position
     * but compares it as text, and shows a TIMESTAMP in local time, which repeats an hour each autumn.
     */
    private static final Pattern SEEKABLE = Pattern.compile(
            "((tiny|small|medium|big)?int(eger)?|numeric|decimal|n?(var)?char(acter)?|(ci)?text|uuid|date(time)?"
                    + "|timestamp(\\(\\d\\))? with(out)?|bytea|(var)?binary)\\b",
            Pattern.CASE_INSENSITIVE);

    private UniqueKeys() {}

    /** @param indexes rows as {@link SqlStructure#indexes} gives them */
    static List<Catalog.Key> among(List<Row> indexes, List<ColumnDetail> columns) {
        List<Catalog.Key> keys = new ArrayList<>();
        for (List<Row> parts : Row.grouped(indexes, row -> row.text(2))) {
            Row index = parts.getFirst();
            List<ColumnDetail> key = parts.stream()
                    .flatMap(part -> columns.stream()
                            .filter(column -> column.column().name().equals(part.text(3))))
                    .toList();
            // The kind says more than "btree" if the index is partial or invalid. Any number of rows may hold NULL.
            boolean unique = index.flag(5)
                    && "btree".equals(index.optional(6))
                    && key.stream().allMatch(column -> Objects.equals(column.nullable(), false));
            if ((index.flag(4) || unique) && key.size() == parts.size()) {
                keys.add(new Catalog.Key(
                        key.stream().map(ColumnDetail::column).toList(),
                        key.stream()
                                .allMatch(column ->
                                        SEEKABLE.matcher(column.type()).lookingAt())));
            }
        }
        return keys;
    }
}
