package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.port.out.ConnectionLost;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.sql.SqlOperation;
import dev.sluice.domain.sql.SqlStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;

/**
 * Runs a batch on an engine that commits DDL at once, and says how far it got. The changes between two DDL statements
 * share a transaction, and the cap holds for the whole batch.
 */
final class StepByStep {
    private final WriteReading reading;
    private final CappedStatements capped;
    private final TransactionEnd end;
    private final Session session;
    private final Approved request;
    private final List<SqlStatement> statements;

    /** How many statements have been committed. */
    private int applied;

    StepByStep(WriteReading reading, CappedStatements capped, TransactionEnd end) {
        this.reading = reading;
        this.capped = capped;
        this.end = end;
        this.session = reading.session();
        this.request = reading.request();
        this.statements = request.operation(SqlOperation.class).statements();
    }

    OptionalLong run(Sink sink) {
        for (int index = 0; index < statements.size(); index++) {
            try {
                step(index, index == statements.size() - 1 ? new PageRows(sink) : Rows.IGNORED);
            } catch (SQLException e) {
                throw stopped(index, end.pool().diagnose(session, e).refusal());
            } catch (Refusal refusal) {
                throw stopped(index, refusal);
            }
        }
        sink.note("All " + statements.size() + " statements were applied, in order. This engine commits DDL at once.");
        return capped.report(sink);
    }

    private void step(int index, Rows rows) throws SQLException {
        request.deadline().check();
        if (index > 0) {
            reading.applySettings(index);
        }
        // This is asked again, since an earlier statement may have made a table without transactions.
        if (session.irreversible(statements.get(index)).isEmpty()) {
            capped.run(index, rows);
            request.deadline().check();
            if (index == statements.size() - 1) {
                end.commit();
            }
            return;
        }
        PreparedWrite write = capped.prepareAlone(index);
        request.deadline().check();
        // The server would commit them even for DDL that then fails.
        if (applied < index) {
            end.commit();
            applied = index;
        }
        String caveat = write.statement().kind() == SqlStatement.Kind.DDL ? "" : "Part of it may remain applied.";
        capped.addAlone(write, end.pastReturn(caveat, () -> session.runAlone(write.text(), rows)));
        applied = index + 1;
    }

    private Refusal stopped(int index, Refusal failure) {
        boolean unknown = failure.code() == Code.OUTCOME_UNKNOWN;
        boolean rolledBack = !unknown && rollsBack();
        if (applied == 0 && rolledBack) {
            return reading.at(index, failure);
        }
        String progress = reading.stoppedAt(index) + ". "
                + (applied == 0
                        ? ""
                        : (applied == 1 ? "Statement 1 was" : "Statements 1 to " + applied + " were")
                                + " applied for good, since this engine commits DDL at once. ");
        if (unknown) {
            return Code.OUTCOME_UNKNOWN.refusal(progress + failure.getMessage());
        }
        if (!rolledBack) {
            return Code.OUTCOME_UNKNOWN.refusal(
                    progress + "A change to a table without transactions remains. Check the data.");
        }
        progress += "The rest was not: go on from "
                + request.operation(SqlOperation.class).place(applied) + ". ";
        // These two would be worded as calls that changed nothing, and may be repeated.
        return failure instanceof ConnectionLost || request.deadline().isOver()
                ? Code.OUTCOME_UNKNOWN.refusal(progress + "Time ran out, or the connection was lost.")
                : WriteReading.reworded(
                        failure, progress + String.valueOf(failure.getMessage()).replace(" Nothing was changed.", ""));
    }

    /** A session that cannot be asked is closed, which rolls back too. */
    private boolean rollsBack() {
        try {
            return session.isSpent() || session.rollback();
        } catch (SQLException _) {
            session.retire();
            return true;
        }
    }
}
