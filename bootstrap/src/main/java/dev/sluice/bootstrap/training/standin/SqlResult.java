package dev.sluice.bootstrap.training.standin;

import java.util.Collections;
import java.util.List;

/** What a SQL stand-in answers to a statement. One that is no query has no fields. */
record SqlResult(List<Field> fields, List<List<String>> rows) {
    /** With PostgreSQL's id for it, and MySQL's. */
    enum Type {
        INTEGER(23, 3),
        BIGINT(20, 8),
        DECIMAL(1700, 246),
        DOUBLE(701, 5),
        TEXT(25, 253),
        BOOLEAN(16, 253),
        TIMESTAMP(1114, 12),
        JSON(3802, 245);

        final int postgres;
        final byte mysql;

        Type(int postgres, int mysql) {
            this.postgres = postgres;
            this.mysql = (byte) mysql;
        }
    }

    record Field(String name, Type type) {}

    private static final SqlResult NONE = new SqlResult(List.of(), List.of());

    private static final SqlResult SAMPLE = new SqlResult(
            List.of(
                    new Field("id", Type.BIGINT),
                    new Field("quantity", Type.INTEGER),
                    new Field("total", Type.DECIMAL),
                    new Field("weight", Type.DOUBLE),
                    new Field("name", Type.TEXT),
                    new Field("password", Type.TEXT),
                    new Field("paid", Type.BOOLEAN),
                    new Field("placed", Type.TIMESTAMP),
                    new Field("details", Type.JSON)),
            Collections.nCopies(
                    3, List.of("1", "2", "1.50", "0.5", "trained", "b", "t", "2000-01-01 00:00:00", "{\"a\":[1]}")));

    /** How the catalog's lookup of a name describes the sample table. */
    private static final SqlResult FACTS = texts(SAMPLE.fields.stream()
            .map(field -> List.of("0", "table", "shop", "sample", field.name(), "text", "1"))
            .toList());

    /** A 1 passes for a name, a count and a flag, so this row fits every other catalog query. */
    private static final SqlResult ONES = texts(List.of(Collections.nCopies(16, "1")));

    static SqlResult of(String sql) {
        if (!sql.contains("SELECT") && !sql.contains("SHOW")) {
            return NONE;
        }
        if (sql.contains("FROM sample")) {
            return SAMPLE;
        }
        return sql.contains("'default'") ? FACTS : ONES;
    }

    static SqlResult texts(List<List<String>> rows) {
        return new SqlResult(Collections.nCopies(rows.getFirst().size(), new Field("c", Type.TEXT)), rows);
    }
}
