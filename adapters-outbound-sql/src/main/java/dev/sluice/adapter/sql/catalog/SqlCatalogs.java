package dev.sluice.adapter.sql.catalog;

import dev.sluice.application.catalog.Catalog;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import org.jspecify.annotations.Nullable;

/** Chooses the engine's catalog. */
@SuppressWarnings("DoNotCallSuggester")
public final class SqlCatalogs {
    private SqlCatalogs() {}

    /**
     * Runs no query until the catalog is asked something.
     *
     * @param schema the call's schema; null for the database's default
     * @param onlySchema whether listings keep to that schema
     */
    public static Catalog open(
            ConnectionSpec connection, @Nullable String schema, boolean onlySchema, Queries queries) {
        throw Code.UNAVAILABLE.refusal("This engine has no catalog.");
    }
}
