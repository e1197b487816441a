package dev.sluice.adapter.sql.mysql;

import static dev.sluice.application.port.out.Check.Severity.NOTICE;

import dev.sluice.adapter.sql.catalog.CommonChecks;
import dev.sluice.adapter.sql.catalog.Measurements;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.application.health.DuplicateIndexes;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.guard.Topic;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The health checks of tables and indexes. InnoDB indexes every foreign key and keeps no index whose build failed, so there
 * is no check for either. Catalogs are joined here, because MariaDB would compare each row of one with all of the other.
 */
final class MySqlTableChecks {
    private static final String TABLES = """
            SELECT TABLE_SCHEMA AS `schema`, TABLE_NAME AS `table`, TABLE_ROWS AS `rows`, DATA_LENGTH + INDEX_LENGTH AS bytes,
              INDEX_LENGTH AS index_bytes, IF(@@innodb_file_per_table, DATA_FREE, NULL) AS free_bytes, AUTO_INCREMENT AS next
            FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED')""";

    /** An expression has no column, and so is like no other. */
    private static final String INDEXES = """
            SELECT TABLE_SCHEMA, TABLE_NAME, INDEX_NAME, CONCAT_WS('/', COALESCE(COLUMN_NAME, CONCAT('(', INDEX_NAME)), SUB_PART, COLLATION),
              CONCAT_WS(' ', INDEX_TYPE /*!80000 , IS_VISIBLE */ /*M!100600 , IGNORED */), NON_UNIQUE = 0, SEQ_IN_INDEX, COLUMN_NAME
            FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = ?""";

    private static final Map<String, Integer> BITS =
            Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);
    /** Three quarters of the narrowest type. */
    private static final int LEAST_NEAR_END = 95;
    /** A table of any size keeps a few free extents. */
    private static final int LEAST_FREE_BYTES = 16 << 20;

    private final Measurements sql;
    private final Supplier<List<String>> schemas;
    private final Dialect dialect;

    MySqlTableChecks(Measurements sql, Supplier<List<String>> schemas, Dialect dialect) {
        this.sql = sql;
        this.schemas = schemas;
        this.dialect = dialect;
    }

    List<Check> all() {
        return List.of(
                CommonChecks.keyNearEnd()
                        .fix(
                                "Foreign keys refer to it. Drop them, make it and their columns BIGINT, and add them again.")
                        .measures(this::keys),
                DuplicateIndexes.check(this::shapes),
                CommonChecks.unusedIndex()
                        .by("table_row_operations")
                        .from(10_000, NOTICE)
                        .needs(MySqlServerChecks.INSTRUMENTS)
                        .measures(this::unusedIndexes),
                Check.of("bloat", Topic.SPACE)
                        .by("empty_percent")
                        .from(50, NOTICE)
                        .why(
                                "Its file is mostly empty. OPTIMIZE copies the table, and gives the rest back to the disk.")
                        .measures(this::freeSpace),
                Check.of("largest_tables", Topic.SPACE)
                        .by("bytes")
                        .measures(() -> tables().map(table -> Trees.with(table, "next", null))
                                .toList()));
    }

    private Stream<Value.Obj> tables() {
        return sql.figuresForEach(TABLES, schemas.get()).stream();
    }

    /** The server refuses to change a column that a foreign key refers to, so such a key gets no statement. */
    private List<Value.Obj> keys() {
        Map<TableName, Double> counters = tables().filter(table -> Trees.number(table, "next") >= LEAST_NEAR_END)
                .collect(Collectors.toMap(Check::tableOf, table -> Trees.number(table, "next")));
        List<Value.Obj> keys = rowsOf(counters.keySet(), """
                SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, DATA_TYPE, COLUMN_TYPE LIKE '%unsigned%', QUOTE(COLUMN_COMMENT)
                FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND EXTRA LIKE '%auto_increment%'""")
                .filter(column -> BITS.containsKey(column.text(3)))
                .map(column -> {
                    double last =
                            Math.pow(2, Objects.requireNonNull(BITS.get(column.text(3))) - (column.flag(4) ? 0 : 1));
                    String widen = "ALTER TABLE " + dialect.quote(column.table(0)) + " MODIFY "
                            + dialect.quote(column.text(2))
                            + (column.flag(4) || column.text(3).equals("bigint") ? " BIGINT UNSIGNED" : " BIGINT")
                            + " NOT NULL AUTO_INCREMENT"
                            + (column.text(5).equals("''") ? "" : " COMMENT " + column.text(5));
                    return Check.about(column.table(0))
                            .put("column", column.text(2))
                            .put("used_percent", (long)
                                    (100 * Objects.requireNonNull(counters.get(column.table(0))) / last))
                            .put(Check.FIX, widen)
                            .build();
                })
                .filter(key -> Trees.number(key, "used_percent") >= CommonChecks.NEAR_END_PERCENT)
                .toList();
        Set<TableName> referredTo = rowsOf(keys.stream().map(Check::tableOf).collect(Collectors.toSet()), """
                SELECT REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME
                FROM information_schema.KEY_COLUMN_USAGE WHERE TABLE_SCHEMA = ? AND REFERENCED_TABLE_NAME IS NOT NULL""")
                .filter(target -> keys.stream()
                        .anyMatch(key -> Check.tableOf(key).equals(target.table(0))
                                && target.text(2).equalsIgnoreCase(Trees.text(key, "column"))))
                .map(target -> target.table(0))
                .collect(Collectors.toSet());
        return keys.stream()
                .map(key -> referredTo.contains(Check.tableOf(key)) ? Trees.with(key, Check.FIX, null) : key)
                .toList();
    }

    /** Each index as its parts, in order. */
    private Stream<List<Row>> indexes() {
        List<Row> parts = schemas.get().stream()
                .flatMap(schema -> sql.rows(INDEXES, schema).stream())
                .sorted(Comparator.comparingInt(part -> Integer.parseInt(part.text(6))))
                .toList();
        return Row.grouped(parts, part -> List.of(part.table(0), part.text(2))).stream();
    }

    private List<DuplicateIndexes.Shape> shapes() {
        return indexes()
                .map(parts -> {
                    Row index = parts.getFirst();
                    DuplicateIndexes.Duty duty = index.text(2).equals("PRIMARY")
                            ? DuplicateIndexes.Duty.CONSTRAINT
                            : index.flag(5) ? DuplicateIndexes.Duty.UNIQUE : DuplicateIndexes.Duty.NONE;
                    return new DuplicateIndexes.Shape(
                            index.table(0),
                            index.text(2),
                            Row.column(parts, 3),
                            index.text(4),
                            index.text(4).startsWith("BTREE"),
                            duty,
                            drop(index));
                })
                .toList();
    }

    /** The server counts from its start. It counts no check of uniqueness or of a foreign key, so those indexes are spared. */
    private List<Value.Obj> unusedIndexes() {
        MySqlServerChecks.requireInstruments(sql);
        Map<TableName, Long> operations = new HashMap<>();
        Set<List<Object>> unused = new HashSet<>();
        for (String schema : schemas.get()) {
            for (Row use : sql.rows("""
                    SELECT OBJECT_SCHEMA, OBJECT_NAME, INDEX_NAME, COUNT_STAR
                    FROM performance_schema.table_io_waits_summary_by_index_usage WHERE OBJECT_SCHEMA = ?""", schema)) {
                operations.merge(use.table(0), Long.valueOf(use.text(3)), Long::sum);
                if (use.text(3).equals("0")) {
                    unused.add(List.of(use.table(0), use.text(2)));
                }
            }
        }
        List<Row> candidates = indexes()
                .map(List::getFirst)
                .filter(index -> !index.flag(5) && index.text(4).startsWith("BTREE"))
                .filter(index -> unused.contains(List.of(index.table(0), index.text(2))))
                .filter(index -> operations.getOrDefault(index.table(0), 0L) > 0)
                .toList();
        Set<List<Object>> foreignKeys = rowsOf(
                        candidates.stream().map(index -> index.table(0)).collect(Collectors.toSet()), """
                SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME FROM information_schema.KEY_COLUMN_USAGE
                WHERE TABLE_SCHEMA = ? AND REFERENCED_TABLE_NAME IS NOT NULL""")
                .map(column -> List.<Object>of(column.table(0), column.text(2)))
                .collect(Collectors.toSet());
        return candidates.stream()
                .filter(index -> !foreignKeys.contains(List.of(index.table(0), index.text(7))))
                .map(index -> Check.about(index.table(0))
                        .put("index", index.text(2))
                        .put("table_row_operations", operations.get(index.table(0)))
                        .put(Check.FIX, drop(index))
                        .build())
                .toList();
    }

    private List<Value.Obj> freeSpace() {
        return tables().filter(table -> Trees.number(table, "free_bytes") >= LEAST_FREE_BYTES)
                .map(table -> {
                    double free = Trees.number(table, "free_bytes");
                    return Check.about(Check.tableOf(table))
                            .put("free_bytes", (long) free)
                            .put("empty_percent", (long) (100 * free / (free + Trees.number(table, "bytes"))))
                            .put(Check.FIX, "OPTIMIZE TABLE " + dialect.quote(Check.tableOf(table)))
                            .build();
                })
                .toList();
    }

    /** The query's rows about these tables. It is not run for a schema that has none of them. */
    private Stream<Row> rowsOf(Set<TableName> tables, String query) {
        return tables.stream()
                .map(table -> Objects.requireNonNull(table.schema()))
                .distinct()
                .flatMap(schema -> sql.rows(query, schema).stream())
                .filter(row -> tables.contains(row.table(0)));
    }

    private String drop(Row index) {
        return "DROP INDEX " + dialect.quote(index.text(2)) + " ON " + dialect.quote(index.table(0));
    }
}
