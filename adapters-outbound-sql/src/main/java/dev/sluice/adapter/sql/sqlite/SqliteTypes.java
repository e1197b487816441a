package dev.sluice.adapter.sql.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.sql.session.CellType;
import dev.sluice.adapter.sql.session.Cells;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Value;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;
import org.sqlite.core.CoreStatement;

/** A SQLite cell has a type of its own, whatever its column declares. The declaration only tells masking what is meant. */
final class SqliteTypes {
    private static final char UNDECODABLE = '\uFFFD';

    private SqliteTypes() {}

    static CellType of(Statement statement, int column) throws SQLException {
        // JDBC's metadata would fall back on the type of the first row's value.
        String declared = statement
                .unwrap(CoreStatement.class)
                .pointer
                .safeRun((db, pointer) -> db.column_decltype(pointer, column - 1));
        Column.Kind kind = kind(declared == null ? "" : declared.toUpperCase(Locale.ROOT));
        return new CellType(kind, (row, at) -> switch (row.getObject(at)) {
            case null -> Value.NULL;
            case Double real -> Cells.floating(real.toString());
            case Number integer -> Value.of(integer.longValue());
            case byte[] blob -> Value.binary(blob);
            case Object other -> text(other.toString(), kind, row, at);
        });
    }

    private static Value text(String text, Column.Kind kind, ResultSet row, int column) throws SQLException {
        // SQLite stores any bytes as text.
        if (text.indexOf(UNDECODABLE) >= 0 && !Arrays.equals(row.getBytes(column), text.getBytes(UTF_8))) {
            return Value.binary(row.getBytes(column));
        }
        return kind == Column.Kind.JSON ? new Value.JsonText(text) : Value.of(text);
    }

    private static Column.Kind kind(String declared) {
        if (declared.startsWith("JSON")) {
            return Column.Kind.JSON;
        }
        if (declared.startsWith("BOOL")) {
            return Column.Kind.BOOLEAN;
        }
        if (declared.startsWith("DATE") || declared.startsWith("TIME")) {
            return Column.Kind.TEMPORAL;
        }
        if (mentions(declared, "CHAR", "CLOB", "TEXT")) {
            return Column.Kind.TEXT;
        }
        return mentions(declared, "INT", "REAL", "FLOA", "DOUB", "NUMERIC", "DECIMAL")
                ? Column.Kind.NUMBER
                : Column.Kind.OTHER;
    }

    private static boolean mentions(String declared, String... words) {
        return Stream.of(words).anyMatch(declared::contains);
    }
}
