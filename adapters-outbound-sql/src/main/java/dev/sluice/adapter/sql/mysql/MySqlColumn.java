package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.sql.ColumnType;
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import java.util.function.Predicate;

/**
 * A column as it is now, with the settings that its new definition would fall back on.
 *
 * @param charset empty for a column that holds no text
 * @param strict whether the server would refuse a NULL that the column may no longer hold
 */
record MySqlColumn(
        String name,
        ColumnType type,
        String charset,
        boolean nullable,
        String extra,
        String tableCharset,
        boolean strict,
        String databaseCharset) {

    static MySqlColumn of(Row row) {
        // MariaDB notes a storage format in a comment, which the lexer would refuse.
        String type = row.text(1).replaceFirst("\\s*/\\*[^']*\\*/$", "");
        return new MySqlColumn(
                row.text(0),
                ColumnType.of(type, MySqlDialect.MYSQL),
                row.text(2),
                row.flag(3),
                row.text(4),
                row.text(5),
                row.flag(6),
                row.text(7));
    }

    boolean isCalled(String other) {
        return name.equalsIgnoreCase(other);
    }

    String quoted() {
        return MySqlDialect.MYSQL.quote(name);
    }

    /** Whether NOT NULL would turn its NULLs into zeros or empty strings. */
    boolean takesNullForZero() {
        return nullable && !strict;
    }

    /** A JSON value may hold a masked key. */
    boolean mayHoldSecret(Predicate<Column> masked) {
        Column.Kind kind = MySqlCapacity.isNumber(type) ? Column.Kind.NUMBER : Column.Kind.OTHER;
        return type.name().equals("JSON") || masked.test(new Column(name, kind));
    }
}
