package dev.sluice.application.pipeline;

import dev.sluice.application.port.in.Caller;
import dev.sluice.application.port.out.AccountReport;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.application.port.out.WriteProbe;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Reaches a store outside a tool call, for the commands that a person runs and for connecting early. It is the one
 * exception to the pipeline, and no stored value that passes through it is shown.
 *
 * <p>Every method throws a {@link Refusal}, its text already redacted, if the database cannot be reached.
 */
public final class Inspection {
    private final Databases databases;
    private final Timekeeper time;

    public Inspection(Databases databases, Timekeeper time) {
        this.databases = databases;
        this.time = time;
    }

    public void connect(ConnectionSpec connection) {
        var _ = with(connection, (store, deadline) -> {
            store.connect(connection, deadline);
            return store;
        });
    }

    public AccountReport examine(ConnectionSpec connection) {
        return with(connection, (store, deadline) -> store.examine(connection, deadline));
    }

    /** Sends harmless writes down the read path with the guard bypassed. */
    public List<WriteProbe> probeReadPath(ConnectionSpec connection) {
        return with(connection, (store, deadline) -> store.probeReadPath(connection, deadline)).stream()
                .map(probe -> new WriteProbe(
                        probe.attempt(),
                        probe.stoppedBy(),
                        database(connection).redact(Code.DATABASE_ERROR, probe.detail())))
                .toList();
    }

    public <T> T withCatalog(ConnectionSpec connection, Function<Catalog, T> use) {
        String schema = connection.tables().schemaFor(null);
        return with(connection, (store, deadline) -> store.withCatalog(connection, schema, false, deadline, use));
    }

    private <T> T with(ConnectionSpec connection, BiFunction<Store, Deadline, T> work) {
        Databases.admit(Request.of(Tool.DB_SCHEMA, connection.name(), null), connection);
        long now = time.nanos();
        Deadline deadline = new CallDeadline(
                time, new Caller("nobody", now), now, connection.limits().timeoutMs());
        try {
            return database(connection).use(store -> work.apply(store, deadline));
        } catch (Refusal refusal) {
            throw refusal.code().refusal(database(connection).redact(refusal.code(), refusal.getMessage()));
        }
    }

    private Database database(ConnectionSpec connection) {
        return databases.named(Tool.DB_SCHEMA, connection.name());
    }
}
