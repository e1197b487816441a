package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.preview.CapInDoubt;
import dev.sluice.adapter.sql.session.BatchTooLarge;
import dev.sluice.adapter.sql.session.Diagnosis;
import dev.sluice.adapter.sql.session.Read;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.adapter.sql.session.WriteAttempt;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.pipeline.Store;
import dev.sluice.application.pipeline.Undoer;
import dev.sluice.application.port.out.AccountReport;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Confirmable;
import dev.sluice.application.port.out.ConnectionLost;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.Sink;
import dev.sluice.application.port.out.WriteProbe;
import dev.sluice.domain.advice.IndexAdvice;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.sql.SqlOperation;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.StoredSql;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.value.Value;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The store of every SQL engine. Reads and writes have a pool each, since read-only mode can belong to the session. */
final class SqlStore implements Store {
    private final Dialect dialect;
    private final Vendor vendor;
    private final SessionOpener opener;
    private final SessionPool readers;
    private final SessionPool writers;

    SqlStore(ConnectionSpec connection, Dialect dialect, Vendor vendor, SessionOpener opener) {
        this.dialect = dialect;
        this.vendor = vendor;
        this.opener = opener;
        this.readers = new SessionPool(connection, vendor, () -> opener.open(false), false);
        this.writers = new SessionPool(connection, vendor, () -> opener.open(true), true);
    }

    @Override
    public <T> T withCatalog(
            ConnectionSpec connection,
            @Nullable String schema,
            boolean onlySchema,
            Deadline deadline,
            Function<Catalog, T> use) {
        List<String> covered = onlySchema && schema != null
                ? List.of(schema)
                : connection.tables().schemas();
        return use.apply(vendor.catalog(connection, covered, queries(schema, deadline)));
    }

    @Override
    public <T> Confirmable<T> askToKeep(
            ConnectionSpec connection, @Nullable String schema, Deadline deadline, Function<Catalog, T> question) {
        RecordedQueries queries = new RecordedQueries(queries(schema, deadline));
        T answer = question.apply(vendor.catalog(connection, connection.tables().schemas(), queries));
        return new Confirmable<>(answer, vendor.confirmsKeptFacts() ? queries.replies() : List.of());
    }

    @Override
    public void read(Approved request, Sink sink) {
        List<SqlStatement> statements = request.operation(SqlOperation.class).statements();
        if (statements.size() > 1) {
            throw Code.STATEMENT_REFUSED.refusal("A query tool runs one statement. Send each in a call of its own.");
        }
        SqlStatement statement = statements.getFirst();
        ListParameters.refuseInsideIn(statement.text());
        if (request.exports()) {
            read(Read.forExport(statement.text(), request.schema(), statement.lookups()), request, new PageRows(sink));
            return;
        }
        boolean ordered = statement.is(SqlStatement.Trait.ORDERED) || statement.kind() == SqlStatement.Kind.EXPLAIN;
        long offset = request.offset();
        if (offset == 0 && statement.is(SqlStatement.Trait.WANTS_ADVICE)) {
            advise(request.operation(SqlOperation.class), request.connection(), request.schema(), request.deadline())
                    .ifPresent(advice -> sink.put(IndexAdvice.KEY, advice));
        }
        if (offset == 0 && vendor.parallelOnlyIfWhole() && WholeRead.answers(request, readers, sink)) {
            return;
        }
        long skipped = 0;
        if (vendor.skipsOnServer()) {
            skipped = offset - sink.rereadLast(offset);
        } else {
            sink.rereadAll(offset);
        }
        int wanted = (int) Math.min(Integer.MAX_VALUE, offset - skipped + request.limit() + 1);
        PageRows page = new PageRows(sink);
        try {
            read(
                    new Read(
                            statement.text(),
                            request.schema(),
                            skipped,
                            wanted,
                            ordered,
                            false,
                            statement.lookups(),
                            false),
                    request,
                    page);
        } catch (Refusal refusal) {
            if (refusal.code() != Code.TOO_LARGE || skipped + page.taken() <= offset) {
                throw refusal;
            }
            sink.resumeAt(Long.toString(skipped + page.taken()));
            sink.note("The next row is too large to fetch.");
        }
        if (statement.is(SqlStatement.Trait.PLANS_SELECT_INSTEAD)) {
            sink.note(
                    "This is the plan of the SELECT that finds the write's rows, since the engine explains no write in"
                            + " read-only mode. The write's own plan may differ.");
        }
    }

    @Override
    public Preview preview(Approved request) {
        List<SqlStatement> statements = request.operation(SqlOperation.class).statements();
        return readers.lend(request.schema(), request.deadline(), session -> {
            session.serve(request);
            session.begin(request.schema(), statements);
            return MaintenanceRun.isAskedBy(request)
                    ? new MaintenanceRun(session, readers, vendor, request).preview()
                    : WriteReading.on(session, readers, vendor, request).show();
        });
    }

    @Override
    public OptionalLong write(Approved request, Sink sink) {
        Write write = new Write(request, sink, writers, vendor);
        SessionPool.Work<OptionalLong> work = session -> {
            session.serve(request);
            return write.run(session);
        };
        Supplier<OptionalLong> run = () ->
                CapInDoubt.outlast(() -> writers.lend(request.schema(), request.deadline(), work), write::isRepeatable);
        try {
            return run.get();
        } catch (ConnectionLost lost) {
            if (write.hasBegun()) {
                throw lost;
            }
            // An idle connection had died. Nothing of the write was sent, so this is no retry of it.
            return run.get();
        } catch (Refusal failure) {
            throw write.hasBegun() ? InvalidIndexes.reportedIn(failure, request, readers, vendor) : failure;
        }
    }

    @Override
    public Optional<Value> adviseIndexes(
            ConnectionSpec connection, @Nullable String schema, String statement, Deadline deadline) {
        return new StoredSql(catalog(connection, schema, deadline).dialect(), statement)
                .withoutValues()
                .flatMap(operation -> advise(operation, connection, schema, deadline));
    }

    @Override
    public Optional<Undoer> undoer() {
        return vendor.imageForms().map(forms -> new SqlUndoer(vendor, forms, dialect, readers, writers));
    }

    @Override
    public SessionModes modes(Deadline deadline) {
        return readers.lend(null, deadline, Session::currentModes);
    }

    @Override
    public void connect(ConnectionSpec connection, Deadline deadline) {
        readers.lend(null, deadline, session -> session);
    }

    @Override
    public AccountReport examine(ConnectionSpec connection, Deadline deadline) {
        AccountReport report = vendor.examine(connection, queries(null, deadline));
        return readers.lend(null, deadline, session -> report.over(session.tlsProtocol()));
    }

    @Override
    public List<WriteProbe> probeReadPath(ConnectionSpec connection, Deadline deadline) {
        return vendor.harmlessWrites(queries(null, deadline)).stream()
                .map(attempt -> readers.lend(null, deadline, session -> probe(session, attempt)))
                .toList();
    }

    @Override
    public void close() {
        writers.close();
        readers.close();
        opener.close();
    }

    /** Advice is an extra, so its failure is not the call's. Whatever is wrong with a statement, its plan will say. */
    private Optional<Value> advise(
            SqlOperation operation, ConnectionSpec connection, @Nullable String schema, Deadline deadline) {
        try {
            return vendor.planner()
                    .map(planner -> new IndexAdvisor(
                            planner, operation, catalog(connection, schema, deadline), connection.tables()))
                    .filter(IndexAdvisor::hasCandidates)
                    .flatMap(advisor -> readers.lend(schema, deadline, session -> {
                        if (!operation.holdsUnder(session.modes())) {
                            return Optional.empty();
                        }
                        session.begin(schema, operation.statements());
                        return advisor.advise(new SessionInquiry(session, readers, deadline));
                    }));
        } catch (Refusal _) {
            return Optional.empty();
        }
    }

    private Catalog catalog(ConnectionSpec connection, @Nullable String schema, Deadline deadline) {
        return vendor.catalog(connection, connection.tables().schemas(), queries(schema, deadline));
    }

    private void read(Read read, Approved request, Rows rows) {
        try {
            readers.lend(read.schema(), request.deadline(), session -> {
                session.serve(request);
                session.read(read, rows);
                // On MySQL an interrupted function can return as if it had finished.
                request.deadline().check();
                rows.end(session.remarks());
                return rows;
            });
        } catch (BatchTooLarge _) {
            read(read.slowly(), request, rows);
        }
    }

    private CatalogQueries queries(@Nullable String schema, Deadline deadline) {
        return new CatalogQueries(readers, schema, deadline);
    }

    private WriteProbe probe(Session session, WriteAttempt attempt) throws SQLException {
        try {
            session.read(Read.whole(SqlText.of(attempt.sql()), null), Rows.IGNORED);
            return new WriteProbe(attempt.description(), WriteProbe.Layer.NOTHING, "It ran, and was rolled back.");
        } catch (SQLException e) {
            Diagnosis diagnosis = vendor.diagnose(e);
            WriteProbe.Layer layer = switch (diagnosis.fault()) {
                case READ_ONLY, OTHER -> WriteProbe.Layer.ENGINE;
                case PRIVILEGE, LOGIN -> WriteProbe.Layer.ACCOUNT;
                // It got as far as looking for its table.
                case UNKNOWN_TABLE, UNKNOWN_COLUMN -> WriteProbe.Layer.NOTHING;
                case LOST, TIMEOUT, LOCKED, DEADLOCK, TOO_LARGE -> throw e;
            };
            return new WriteProbe(attempt.description(), layer, diagnosis.message());
        }
    }
}
