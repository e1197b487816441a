package dev.sluice.adapter.sql.session;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Value;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How to read one column of a JDBC result, and what masking should know of it. */
public record CellType(Column.Kind kind, Reader reader) {
    public static final CellType TEXT = text(Column.Kind.TEXT);
    public static final CellType TEMPORAL = text(Column.Kind.TEMPORAL);
    public static final CellType OTHER = text(Column.Kind.OTHER);
    public static final CellType JSON = of(Column.Kind.JSON, ResultSet::getString, Value.JsonText::new);
    public static final CellType INTEGER = of(Column.Kind.NUMBER, ResultSet::getString, Cells::integer);
    public static final CellType BINARY = of(Column.Kind.OTHER, ResultSet::getBytes, Value::binary);
    public static final CellType DECIMAL =
            of(Column.Kind.NUMBER, ResultSet::getBigDecimal, number -> Value.of(number.toPlainString()));
    public static final CellType FLOAT =
            of(Column.Kind.NUMBER, ResultSet::getFloat, number -> Cells.floating(number.toString()));
    public static final CellType DOUBLE =
            of(Column.Kind.NUMBER, ResultSet::getDouble, number -> Cells.floating(number.toString()));

    public interface Reader {
        Value read(ResultSet row, int column) throws SQLException;
    }

    public interface Getter<T> {
        @Nullable
        T get(ResultSet row, int column) throws SQLException;
    }

    public static <T> CellType of(Column.Kind kind, Getter<T> getter, Function<T, Value> convert) {
        return new CellType(kind, (row, column) -> {
            T value = getter.get(row, column);
            return value == null || row.wasNull() ? Value.NULL : convert.apply(value);
        });
    }

    /** Drivers call a zero date null, while they still give its text. */
    public static CellType text(Column.Kind kind) {
        return new CellType(kind, (row, column) -> Value.of(row.getString(column)));
    }
}
