package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.sql.SqlOperation;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.SqlStatement.Kind;
import dev.sluice.domain.sql.SqlStatement.Trait;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** One write or dry run, from its transaction's start to a true account of how it ended. */
final class Write {
    private final Approved request;
    private final List<SqlStatement> statements;
    private final Sink sink;
    private final SessionPool pool;
    private final Vendor vendor;
    private final PageRows result;
    private boolean begun;

    Write(Approved request, Sink sink, SessionPool pool, Vendor vendor) {
        this.request = request;
        this.statements = request.operation(SqlOperation.class).statements();
        this.sink = sink;
        this.result = new PageRows(sink);
        this.pool = pool;
        this.vendor = vendor;
        statements.forEach(statement -> ListParameters.refuseInsideIn(statement.text()));
    }

    boolean hasBegun() {
        return begun;
    }

    /** Whether it can run again after a rollback. The answer cannot take back rows that it was given. */
    boolean isRepeatable() {
        return !result.hasBegun();
    }

    OptionalLong run(Session session) throws SQLException {
        request.operation(SqlOperation.class).notes().forEach(sink::note);
        OptionalLong affected = apply(session);
        session.remarks().tell(sink);
        return affected;
    }

    private OptionalLong apply(Session session) throws SQLException {
        session.begin(request.schema(), statements);
        begun = true;
        if (statements.getFirst().is(Trait.NOT_SENT)) {
            sink.note("The batch holds no statement to run, so nothing was changed.");
            return OptionalLong.of(0);
        }
        WriteReading reading = WriteReading.on(session, pool, vendor, request);
        // A shorter wait for locks must also hold for the reading that comes first.
        reading.applySettings(0);
        if (MaintenanceRun.isAskedBy(request)) {
            MaintenanceRun maintenance = new MaintenanceRun(session, pool, vendor, request);
            maintenance.confirm();
            return OptionalLong.of(end(session).pastReturn("", () -> maintenance.run(sink)));
        }

        Optional<String> obstacle = reading.obstacle();
        if (request.dryRun() && (obstacle.isPresent() || statements.stream().anyMatch(Write::mayOutlastRollback))) {
            sink.note("It was not run, because "
                    + obstacle.orElse("a procedure, a script or setval can do what no rollback undoes")
                    + ". Whether it would succeed is not known.");
            return reading.count().affected();
        }
        CappedStatements capped = new CappedStatements(reading);
        if (obstacle.isPresent() && statements.size() > 1) {
            cannotKeep(WriteReading.noRollback(obstacle.get()));
            return new StepByStep(reading, capped, end(session)).run(sink);
        }
        return obstacle.isPresent() ? runAlone(session, capped, obstacle.get()) : transact(reading, capped);
    }

    private OptionalLong transact(WriteReading reading, CappedStatements capped) throws SQLException {
        Session session = reading.session();
        for (int index = 0; index < statements.size(); index++) {
            // The mask plan describes the last statement's rows only.
            boolean shown = index == statements.size() - 1 && !request.dryRun();
            try {
                if (index > 0) {
                    reading.applySettings(index);
                }
                capped.run(index, shown ? result : Rows.IGNORED);
                request.deadline().check();
            } catch (SQLException e) {
                request.deadline().check();
                throw TransactionEnd.abandon(
                        session, reading.at(index, pool.diagnose(session, e).refusal()));
            } catch (Refusal refusal) {
                throw TransactionEnd.abandon(session, reading.at(index, refusal));
            }
        }
        if (request.dryRun()) {
            TransactionEnd.rollBack(session);
            sink.note("It ran and was rolled back. Triggers ran, and sequences may have advanced.");
        } else {
            keep(reading);
            end(session).commit();
        }
        return capped.report(sink);
    }

    private OptionalLong runAlone(Session session, CappedStatements capped, String obstacle) throws SQLException {
        PreparedWrite step = capped.prepareAlone(0);
        SqlStatement statement = step.statement();
        request.deadline().check();
        cannotKeep(WriteReading.noRollback(obstacle));
        boolean atomic = statement.kind() == Kind.DDL && !statement.is(Trait.OUTSIDE_TRANSACTION);
        String caveat = atomic ? "" : "Part of it may remain applied, because " + obstacle + ".";
        capped.addAlone(step, end(session).pastReturn(caveat, () -> session.runAlone(step.text(), new PageRows(sink))));
        if (statement.kind() == Kind.CHANGE) {
            sink.note("The cap was checked beforehand, as far as it could be, because " + obstacle + ".");
        }
        return capped.report(sink);
    }

    private void keep(WriteReading reading) {
        try {
            reading.capture().ifPresent(capture -> capture.keep(sink));
        } catch (Refusal refusal) {
            throw TransactionEnd.abandon(reading.session(), refusal);
        }
        request.deadline().check();
    }

    private TransactionEnd end(Session session) {
        return new TransactionEnd(session, pool, request.deadline());
    }

    private void cannotKeep(String sentence) {
        if (request.keepsImages()) {
            request.cannotKeep(null, sentence);
        }
    }

    private static boolean mayOutlastRollback(SqlStatement statement) {
        return statement.kind() == Kind.CALL || statement.kind() == Kind.SCRIPT || statement.is(Trait.SETS_SEQUENCE);
    }
}
