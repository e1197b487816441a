package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.preview.Found;
import dev.sluice.adapter.sql.preview.Purpose;
import dev.sluice.adapter.sql.session.Activity;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.adapter.sql.undo.Capture;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.sql.SqlOperation;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.SqlStatement.Kind;
import dev.sluice.domain.sql.SqlStatement.Trait;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongSupplier;

/** Runs a write's statements, and holds each to the cap and to what a person approved. */
final class CappedStatements {
    private final WriteReading reading;
    private final Session session;
    private final Approved request;
    private final List<SqlStatement> statements;
    private final boolean totalIsExact;
    private final AffectedRowCounter counter;

    /** What was found under lock for each statement, if a person approved. */
    private final List<Found> approved;

    CappedStatements(WriteReading reading) throws SQLException {
        this.reading = reading;
        this.session = reading.session();
        this.request = reading.request();
        this.statements = request.operation(SqlOperation.class).statements();
        this.totalIsExact = session.total().isExact();
        this.counter = new AffectedRowCounter(session, totalIsExact);
        this.approved = request.isBound() ? reading.confirm() : List.of();
    }

    /** Runs a statement in the transaction. */
    void run(int index, Rows result) throws SQLException {
        PreparedWrite write = prepare(index, false);
        Optional<LongSupplier> transactionCount =
                totalIsExact ? Optional.empty() : reading.transactionCount(index, write.found());
        long earlier = counter.rows();
        Optional<Capture> capture = reading.capture();
        capture.ifPresent(undo -> undo.before(index, () -> locked(index, write)));
        counter.before(write);
        long reported = session.run(
                capture.map(undo -> undo.text(write.text())).orElse(write.text()),
                capture.map(undo -> undo.rows(result)).orElse(result));
        if (write.statement().kind() != Kind.CHANGE) {
            reading.tables().forgetShapes();
        }
        boolean last = index == statements.size() - 1;
        // No total is kept across DDL, so what earlier statements deferred is measured apart.
        boolean settlesApart =
                last && index > 0 && totalIsExact && write.statement().kind() == Kind.DDL;
        counter.after(write, reported, last && !settlesApart);
        if (settlesApart) {
            counter.settle();
        }
        holdToApproval(write, reported);
        request.checkAffected(counter.rows());
        if (transactionCount.isEmpty() && write.statement().kind() != Kind.DDL && counter.rows() > earlier) {
            transactionCount = watchUnforeseen(index, write.sent(reported), counter.rows() - earlier);
        }
        if (transactionCount.isPresent() && counter.rows() > earlier) {
            counter.raiseTo(transactionCount.get().getAsLong());
        }
        request.checkAffected(counter.rows());
        reading.watch().holdToCap(counter.rows());
        capture.ifPresent(undo -> undo.after(reported));
    }

    /** Returns what counts the transaction's rows, if the statement that has just run is suspect and anything can. */
    private Optional<LongSupplier> watchUnforeseen(int index, Activity.Sent sent, long counted) throws SQLException {
        Optional<Activity> activity = session.total().recent();
        if (activity.isEmpty() || !reading.watch().suspects(reading.reach(index), sent, activity.get())) {
            return Optional.empty();
        }
        Optional<LongSupplier> count = reading.tables().transactionCount();
        if (count.isEmpty()) {
            reading.watch().bound(sent, activity.get(), counted);
        }
        return count;
    }

    /**
     * Reads what must be known before a statement runs, and refuses it if that is past the limits.
     *
     * @param alone whether no rollback can follow
     */
    private PreparedWrite prepare(int index, boolean alone) {
        SqlStatement statement = statements.get(index);
        Optional<Purpose> purpose = purposeOfReading(index, alone);
        if (purpose.isEmpty()) {
            reading.requireCascades(index);
            return new PreparedWrite(statement, null);
        }
        Found found = request.isBound() ? findAgain(index) : read(index, purpose.get());
        if (found.isWithheld()) {
            // The cap must also hold for the rows that the person could not be shown.
            found = read(index, Purpose.COUNT);
        }
        if (statement.is(Trait.NESTED_CHANGE) && !totalIsExact && !found.isCounted()) {
            throw Code.STATEMENT_REFUSED.refusal("This server does not count rows that change inside another statement,"
                    + " so max_affected_rows could not hold. Send the change as a statement of its own.");
        }
        return new PreparedWrite(statement, found);
    }

    /** Readies a statement that no rollback can follow. */
    PreparedWrite prepareAlone(int index) throws SQLException {
        PreparedWrite write = prepare(index, true);
        if (reading.hasUnreadCascades(index, write.found())) {
            throw Code.STATEMENT_REFUSED.refusal(
                    "The write cannot be rolled back, and may set off a foreign key from rows that cannot be read beforehand. So max_affected_rows could not hold.");
        }
        Found found = write.found();
        reading.watch().holdToCap(counter.rows() + (found == null ? 0 : found.direct()));
        return write;
    }

    /** Counts a statement that has run and been committed. */
    void addAlone(PreparedWrite write, long reported) {
        reading.tables().forgetShapes();
        counter.addAlone(write, reported);
    }

    OptionalLong report(Sink sink) {
        OptionalLong affected = counter.report(sink);
        reading.watch().report(sink);
        return affected;
    }

    /** Empty where measuring the statement, and rolling it back if need be, is enough. */
    private Optional<Purpose> purposeOfReading(int index, boolean alone) {
        if (request.isBound()) {
            return Optional.of(Purpose.CONFIRM);
        }
        SqlStatement statement = statements.get(index);
        Set<Permission> permissions = statement.permissions();
        // No engine counts the rows that REPLACE deletes as deleted.
        boolean replaces = permissions.containsAll(Set.of(Permission.INSERT, Permission.DELETE));
        boolean unmeasured =
                replaces || statement.kind() == Kind.DDL || (statement.is(Trait.NESTED_CHANGE) && !totalIsExact);
        if (alone || unmeasured || request.countsFirst()) {
            return Optional.of(Purpose.COUNT);
        }
        boolean mayCascade = permissions.contains(Permission.UPDATE) || permissions.contains(Permission.DELETE);
        boolean mustNotCascade = request.operation(SqlOperation.class).expectsKeysOff(index);
        return mayCascade && (!totalIsExact || mustNotCascade) ? Optional.of(Purpose.SUPPLEMENT) : Optional.empty();
    }

    /** The earlier statements have run by now, and must have left this one the rows that the person saw. */
    private Found findAgain(int index) {
        Found shown = approved.get(index);
        Found found = index == 0 ? shown : read(index, Purpose.CONFIRM);
        if (shown.isCertain() && !shown.hasRowsOf(found)) {
            throw Preview.rowsChanged();
        }
        return found;
    }

    /** A statement's rows under lock, as an approved one's are already. What was withheld from the person stays unknown. */
    private Found locked(int index, PreparedWrite write) {
        if (!request.isBound()) {
            return read(index, Purpose.KEEP);
        }
        return approved.get(index).isWithheld() ? approved.get(index) : Objects.requireNonNull(write.found());
    }

    private Found read(int index, Purpose purpose) {
        return reading.next(index, request.startCount(counter.rows()), purpose);
    }

    /** Between the lock and the statement, another session may have changed what the condition reads. */
    private void holdToApproval(PreparedWrite write, long reported) {
        Found found = write.found();
        if (!request.isBound() || found == null || !write.reportsOwnRows() || !found.isCounted()) {
            return;
        }
        boolean reportsAll =
                found.isCertain() && !found.isOvertaken() && found.confined().isPresent();
        if (reported > found.direct() || (reported < found.direct() && reportsAll)) {
            throw Preview.rowsChanged();
        }
    }
}
