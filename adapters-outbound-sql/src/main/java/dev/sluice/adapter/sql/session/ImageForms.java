package dev.sluice.adapter.sql.session;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlText;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How an engine's stored values are kept for an undo and written back. An answer's values will not do: they round a
 * FLOAT, and lose a string's character set or a SQLite cell's type. A cell of an image is text that gives exactly the
 * stored value again, and two cells are equal only if the values are.
 */
public interface ImageForms {
    record Cell(TableShape table, String column, String text) {}

    /** An expression for the cell of a column, which is given quoted too. It is NULL for NULL. */
    String cell(TableShape table, String column, String quoted);

    /** An expression for the value that a cell stands for. It compares as the column does, and can use its index. */
    SqlText value(TableShape table, String column, String cell);

    /** An expression for about the bytes that a column holds. */
    default String size(String quoted) {
        return "OCTET_LENGTH(" + quoted + ")";
    }

    /** False if {@link #cell} may also give a number, which is then to be read with all its digits. */
    default boolean cellsAreText() {
        return true;
    }

    /** What keeps a cell from giving the stored value again, as in "text that is not UTF-8". */
    default Optional<String> flawIn(String cell, Inquiry inquiry) {
        return Optional.empty();
    }

    /** Whether the engine refuses a value for the column. It may compute others too, as MySQL's ON UPDATE does. */
    default boolean isGenerated(TableShape table, String column) {
        return table.computedColumns().contains(column);
    }

    /** Whether a table's shape leaves out the columns that the account has no grant on. */
    default boolean hidesColumns() {
        return false;
    }

    /** Whether an INSERT takes RETURNING. If not, its rows are found by the keys that it offers, or by the counter. */
    boolean returnsKeys();

    /** The column that the table numbers by itself. */
    default Optional<String> counter(TableShape table) {
        return Optional.empty();
    }

    /** An expression for RETURNING that is true of a row that an upsert added, and false of one that it overwrote. */
    default Optional<String> wasAdded(TableShape table) {
        return Optional.empty();
    }

    /** The start of an INSERT, up to its first row, that sets every column given and fails on a collision. */
    default String insert(String table, String columns) {
        return "INSERT INTO " + table + " (" + columns + ") VALUES ";
    }

    /** The start of an UPDATE that fails on a collision. */
    default String update(String table) {
        return "UPDATE " + table + " SET ";
    }

    /** The statements that make a session take back these cells, whatever its settings would make of them. */
    default List<String> setUp(Stream<Cell> cells, Inquiry inquiry) {
        return List.of();
    }

    /** Those of the privileges INSERT, UPDATE and DELETE that the account lacks, to make these changes to whole rows under lock. */
    default List<String> lacking(TableName table, Set<String> changes, Inquiry inquiry) {
        return List.of();
    }
}
