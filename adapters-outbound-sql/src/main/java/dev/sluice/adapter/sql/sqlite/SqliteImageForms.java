package dev.sluice.adapter.sql.sqlite;

import dev.sluice.adapter.sql.session.ImageForms;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;

/** Any column may hold any type, so a cell starts with its type's letter. SQLite's own text of a real may round it. */
final class SqliteImageForms implements ImageForms {
    @Override
    public String cell(TableShape table, String column, String quoted) {
        return """
                CASE typeof(%1$s) WHEN 'integer' THEN 'i' || %1$s WHEN 'text' THEN 't' || hex(%1$s) \
                WHEN 'blob' THEN 'b' || hex(%1$s) ELSE %1$s END""".formatted(quoted);
    }

    @Override
    public SqlText value(TableShape table, String column, String cell) {
        String rest = cell.substring(1);
        SqlBuilder sql = new SqlBuilder();
        return switch (cell.charAt(0)) {
            case 'i' -> sql.value(new Value.Num(rest)).build();
            case 't' ->
                sql.text("CAST(unhex(").value(Value.of(rest)).text(") AS TEXT)").build();
            case 'b' -> sql.text("unhex(").value(Value.of(rest)).text(")").build();
            default -> {
                // Only with an exponent is a number bound as a real.
                String real = cell.replace("Infinity", "9E999");
                yield sql.value(new Value.Num(real.contains("E") ? real : real + "E0"))
                        .build();
            }
        };
    }

    @Override
    public boolean cellsAreText() {
        return false;
    }

    @Override
    public boolean returnsKeys() {
        return true;
    }

    /** A constraint's own ON CONFLICT ROLLBACK would end the transaction. */
    @Override
    public String insert(String table, String columns) {
        return "INSERT OR ABORT INTO " + table + " (" + columns + ") VALUES ";
    }

    @Override
    public String update(String table) {
        return "UPDATE OR ABORT " + table + " SET ";
    }
}
