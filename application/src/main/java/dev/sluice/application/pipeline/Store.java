package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.AccountReport;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Confirmable;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.Sink;
import dev.sluice.application.port.out.WriteProbe;
import dev.sluice.domain.advice.IndexAdvice;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection's database. It connects lazily, and serves overlapping calls.
 *
 * <p>It keeps no policy. Access, table rules and masking come with each call, in its {@link Approved} or its {@link
 * ConnectionSpec}, so that a store cannot act under other rules than the pipeline applied.
 *
 * <p>Every failure is a {@link Refusal}, and every method ends within a second of its deadline.
 */
public interface Store extends AutoCloseable {
    /**
     * Lends the catalog.
     *
     * @param schema the schema to resolve names in; null for the database's default
     * @param onlySchema whether listings keep to that schema
     */
    <T> T withCatalog(
            ConnectionSpec connection,
            @Nullable String schema,
            boolean onlySchema,
            Deadline deadline,
            Function<Catalog, T> use);

    /** Asks the catalog for an answer that may be kept, if {@link #read} can confirm it. See {@link Approved#unconfirmed}. */
    default <T> Confirmable<T> askToKeep(
            ConnectionSpec connection, @Nullable String schema, Deadline deadline, Function<Catalog, T> question) {
        return new Confirmable<>(withCatalog(connection, schema, false, deadline, question), List.of());
    }

    /** Streams a read into the sink, inside the engine's read-only mode where it has one. */
    void read(Approved request, Sink sink);

    /**
     * Finds out what a write would do, by reading alone and in the engine's read-only mode where it has one. It changes
     * nothing, takes no write lock, and calls nothing that could. What reading cannot tell, the preview says.
     *
     * @return {@link Approved#startPreview}, filled in
     */
    Preview preview(Approved request);

    /**
     * Applies a write once. A dry run is rolled back, or not sent where it could not be. Returned rows and notes go to
     * the sink, and a full sink never cuts the write short. A dry run gives the sink notes only.
     *
     * @return the rows affected; empty where that cannot be known
     * @throws Refusal {@code outcome_unknown} whenever the write may have been applied
     */
    OptionalLong write(Approved request, Sink sink);

    /**
     * Proposes indexes for a statement that the server's statistics list. It is never run.
     *
     * @return the value of {@link IndexAdvice#KEY}; empty if there is nothing to propose
     */
    default Optional<Value> adviseIndexes(
            ConnectionSpec connection, @Nullable String schema, String statement, Deadline deadline) {
        return Optional.empty();
    }

    /** If not, the preview is the whole of a dry run, and {@link #write} is never given one. */
    default boolean rollsBack() {
        return true;
    }

    /** Empty if its writes cannot be taken back. It does not connect. */
    default Optional<Undoer> undoer() {
        return Optional.empty();
    }

    /** The modes under which a session would now read text. */
    default SessionModes modes(Deadline deadline) {
        return SessionModes.NONE;
    }

    /** Opens a first connection, so that the first call need not wait for one. */
    void connect(ConnectionSpec connection, Deadline deadline);

    AccountReport examine(ConnectionSpec connection, Deadline deadline);

    /** Tries writes on the read path. They change nothing, even where nothing stops them. */
    List<WriteProbe> probeReadPath(ConnectionSpec connection, Deadline deadline);

    @Override
    void close();
}
