package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.session.Diagnosis;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.domain.sql.SqlText;
import java.sql.SQLException;
import java.util.Optional;

/** A preview's queries on a session that is on loan. */
final class SessionInquiry implements Inquiry {
    private final Session session;
    private final SessionPool pool;
    private final Deadline deadline;

    SessionInquiry(Session session, SessionPool pool, Approved request) {
        this(session, pool, request.deadline());
    }

    SessionInquiry(Session session, SessionPool pool, Deadline deadline) {
        this.session = session;
        this.pool = pool;
        this.deadline = deadline;
    }

    @Override
    public boolean inWrite() {
        return pool.writes();
    }

    @Override
    public void cleanUp(SqlText statement) {
        try {
            session.inquire(statement, Rows.asText(_ -> {}));
        } catch (SQLException _) {
            session.retire();
        }
    }

    @Override
    public Optional<Diagnosis> attempt(SqlText query, Rows rows) {
        try {
            session.inquire(query, rows);
            // On MySQL an interrupted function can return as if it had finished.
            deadline.check();
            return Optional.empty();
        } catch (SQLException e) {
            Diagnosis diagnosis = pool.diagnose(session, e);
            deadline.check();
            return switch (diagnosis.fault()) {
                case LOST, TIMEOUT, LOCKED, DEADLOCK, TOO_LARGE -> throw diagnosis.refusal();
                case LOGIN, UNKNOWN_TABLE, UNKNOWN_COLUMN, READ_ONLY, PRIVILEGE, OTHER -> Optional.of(diagnosis);
            };
        }
    }
}
