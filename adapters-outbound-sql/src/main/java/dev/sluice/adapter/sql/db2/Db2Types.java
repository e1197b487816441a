package dev.sluice.adapter.sql.db2;

import dev.sluice.adapter.sql.session.CellType;
import dev.sluice.adapter.sql.wire.Wire;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;

/** Db2's types. A large object is streamed, and read only as far as a row may be long. */
final class Db2Types {
    private static final CellType BOOLEAN =
            CellType.of(Column.Kind.BOOLEAN, ResultSet::getBoolean, flag -> Value.of(flag.booleanValue()));
    private static final CellType DECFLOAT = CellType.text(Column.Kind.NUMBER);
    private static final CellType CLOB = new CellType(Column.Kind.TEXT, Db2Types::clob);
    private static final CellType BLOB = new CellType(Column.Kind.OTHER, Db2Types::blob);

    private Db2Types() {}

    static CellType of(ResultSetMetaData columns, int column) throws SQLException {
        return switch (columns.getColumnType(column)) {
            case Types.SMALLINT, Types.INTEGER, Types.BIGINT -> CellType.INTEGER;
            case Types.DECIMAL, Types.NUMERIC -> CellType.DECIMAL;
            case Types.REAL -> CellType.FLOAT;
            case Types.DOUBLE, Types.FLOAT -> CellType.DOUBLE;
            case Types.BOOLEAN -> BOOLEAN;
            case Types.DATE, Types.TIME, Types.TIMESTAMP -> CellType.TEMPORAL;
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.NCHAR, Types.NVARCHAR -> CellType.TEXT;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY -> CellType.BINARY;
            case Types.CLOB, Types.NCLOB, Types.SQLXML -> CLOB;
            case Types.BLOB -> BLOB;
            default -> "DECFLOAT".equals(columns.getColumnTypeName(column)) ? DECFLOAT : CellType.OTHER;
        };
    }

    private static Value clob(ResultSet row, int column) throws SQLException {
        try (Reader reader = row.getCharacterStream(column)) {
            if (reader == null) {
                return Value.NULL;
            }
            StringBuilder text = new StringBuilder();
            char[] buffer = new char[8192];
            for (int count = reader.read(buffer);
                    count >= 0 && text.length() <= Wire.MAX_FETCH_BYTES;
                    count = reader.read(buffer)) {
                text.append(buffer, 0, count);
            }
            return Value.of(text.toString());
        } catch (IOException e) {
            throw lost(e);
        }
    }

    private static Value blob(ResultSet row, int column) throws SQLException {
        try (InputStream stream = row.getBinaryStream(column)) {
            return stream == null ? Value.NULL : Value.binary(stream.readNBytes(Wire.MAX_FETCH_BYTES + 1));
        } catch (IOException e) {
            throw lost(e);
        }
    }

    private static SQLException lost(IOException cause) {
        return new SQLException("A large object could not be read", "08006", cause);
    }
}
