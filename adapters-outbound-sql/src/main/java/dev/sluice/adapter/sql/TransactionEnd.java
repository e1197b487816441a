package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.preview.CapInDoubt;
import dev.sluice.adapter.sql.session.Diagnosis;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.sql.SQLException;

/** Ends a write, and gives a true account of how it ended. */
record TransactionEnd(Session session, SessionPool pool, Deadline deadline) {
    private static final String REMAINS = "rolled back, but it or a trigger or function changed a table that has no"
            + " transactions, and that change remains. Check the data.";

    interface Step {
        long take() throws SQLException;
    }

    void commit() {
        pastReturn("", () -> {
            session.commit();
            return 0;
        });
    }

    /** Takes the step after which there is no going back. Only the server's own error shows that it did not happen. */
    long pastReturn(String caveat, Step step) {
        try {
            return step.take();
        } catch (SQLException e) {
            Diagnosis diagnosis = pool.diagnose(session, e);
            throw switch (diagnosis.fault()) {
                case LOST -> unknown(deadline.isOver() ? "Time ran out" : "The connection was lost");
                case TIMEOUT -> unknown("It was interrupted");
                case TOO_LARGE -> unknown("Its result was too large");
                case LOGIN, LOCKED, DEADLOCK, UNKNOWN_TABLE, UNKNOWN_COLUMN, READ_ONLY, PRIVILEGE, OTHER ->
                    withCaveat(caveat, diagnosis.refusal());
            };
        } catch (Refusal refusal) {
            // A session refuses a statement or its parameters before it sends them. Any other refusal is the sink's.
            throw refusal.code() == Code.STATEMENT_REFUSED || refusal.code() == Code.BAD_ARGUMENT
                    ? refusal
                    : unknown("Its result could not be shown");
        }
    }

    static void rollBack(Session session) throws SQLException {
        if (!session.rollback()) {
            throw Code.OUTCOME_UNKNOWN.refusal("The write was " + REMAINS);
        }
    }

    /** Rolls back a write that has failed. Returns that failure, reworded if a change remains. */
    static Refusal abandon(Session session, Refusal failure) {
        try {
            if (session.isSpent() || session.rollback()) {
                return failure;
            }
        } catch (SQLException _) {
            // Closing the session rolls back too, but does not show that the write is safe to run again.
            session.retire();
            return failure instanceof CapInDoubt ? failure.code().refusal(failure.getMessage()) : failure;
        }
        if (failure.code() == Code.DATABASE_ERROR) {
            String cause = failure.getMessage().replace(WriteReading.NONE_APPLIED, "");
            return WriteReading.reworded(failure, "The write was " + REMAINS + " " + cause);
        }
        // Sluice's own messages say that nothing was changed.
        return Code.OUTCOME_UNKNOWN.refusal(
                "The write failed with " + failure.code().label() + " and was " + REMAINS);
    }

    /** The caveat comes first, since masking may cut the end of a server's message. */
    private static Refusal withCaveat(String caveat, Refusal failure) {
        return caveat.isEmpty() ? failure : WriteReading.reworded(failure, caveat + " " + failure.getMessage());
    }

    private static Refusal unknown(String what) {
        return Code.OUTCOME_UNKNOWN.refusal(what + " while the write was being applied, so it may or may not have"
                + " taken effect. Check the data before trying again.");
    }
}
