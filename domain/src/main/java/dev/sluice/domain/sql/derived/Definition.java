package dev.sluice.domain.sql.derived;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The SQL that a catalog keeps for one table or view. Either text may be the whole CREATE statement. */
public sealed interface Definition {
    /**
     * A view, materialized or not.
     *
     * @param sql empty where the account may not see it
     * @param schema the one that names without a schema are in; null if they resolve as in a query
     */
    record View(String sql, @Nullable String schema) implements Definition {}

    /** A table, with the expression of each generated column. */
    record Generated(Map<String, String> expressions) implements Definition {}
}
