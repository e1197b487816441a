package dev.sluice.adapter.sql.session;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.application.pipeline.SessionEnding;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.SessionEnd;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.MaintenanceTask;
import dev.sluice.domain.value.Value;
import java.util.Optional;

/** A vendor's part in what the {@code maintain} permission allows. Its dialect says which of these can be asked of it. */
public interface Maintainer {
    /** Looks a session up, and passes it to {@link SessionEnding#of}. */
    default SessionEnding find(SessionEnd end, ConnectionSpec connection) {
        throw new IllegalStateException("An engine whose dialect ends sessions must find them");
    }

    /** Sluice's own statement for it, in which no name can mean a user's function. */
    default SqlText stopping(SessionEnd end) {
        throw new IllegalStateException("An engine whose dialect ends sessions must spell that");
    }

    /** Refuses a table that the server would pass over with no more than a warning. */
    default void requireRightTo(TableName table) {}

    /** A sentence on what others will notice while the task runs. */
    String cost(MaintenanceTask task);

    /** What may be shown of a row of the task's report.  */
    default Optional<Value> report(Row row) {
        return Optional.empty();
    }
}
