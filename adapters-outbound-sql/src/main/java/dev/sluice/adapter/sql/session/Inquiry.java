package dev.sluice.adapter.sql.session;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.domain.sql.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs the queries of a write's preview: in read-only mode, or in the write's own transaction before it changes anything. */
public interface Inquiry {
    /** Whether this is the write's own transaction, where locks may be taken. */
    boolean inWrite();

    /**
     * Runs one query to its end. A lost connection, a lock or a timeout ends the call, with a refusal.
     *
     * @return why the server would not run it, if it would not; further queries still work
     */
    Optional<Diagnosis> attempt(SqlText query, Rows rows);

    /** Runs a statement that clears what no rollback does. If it fails, the session serves no other call. */
    void cleanUp(SqlText statement);

    /** Like {@link #attempt}, where the server's objection ends the call too. */
    default void ask(SqlText query, Rows rows) {
        Optional<Diagnosis> failure = attempt(query, rows);
        if (failure.isPresent()) {
            throw failure.get().refusal();
        }
    }

    /** The rows of a catalog query, as text; empty if the server would not run it. */
    default Optional<List<Row>> ifAllowed(SqlText query) {
        List<Row> rows = new ArrayList<>();
        Optional<Diagnosis> failure = attempt(query, Rows.asText(cells -> rows.add(new Row(cells))));
        return failure.isPresent() ? Optional.empty() : Optional.of(rows);
    }

    /** The same, with no rows if the server would not run it. */
    default List<Row> lookUp(String query, String... params) {
        return ifAllowed(SqlText.of(query, params)).orElse(List.of());
    }

    /** The rows of a catalog query, as text. */
    default List<Row> rows(SqlText query) {
        List<Row> rows = new ArrayList<>();
        ask(query, Rows.asNamedText((cells, names) -> rows.add(new Row(cells, names))));
        return rows;
    }
}
