package dev.sluice.adapter.sql.account;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.application.port.Checkup;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;

/** Chooses how the engine's account is examined. */
@SuppressWarnings("DoNotCallSuggester")
public final class SqlAccounts {
    private SqlAccounts() {}

    public static Checkup examine(ConnectionSpec connection, Queries queries) {
        throw Code.UNAVAILABLE.refusal("This engine has no checkup.");
    }
}
