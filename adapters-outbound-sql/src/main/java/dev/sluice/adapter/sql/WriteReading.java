package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.preview.BatchPreview;
import dev.sluice.adapter.sql.preview.CapInDoubt;
import dev.sluice.adapter.sql.preview.CascadeWatch;
import dev.sluice.adapter.sql.preview.Found;
import dev.sluice.adapter.sql.preview.Purpose;
import dev.sluice.adapter.sql.preview.TableReader;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.adapter.sql.undo.Capture;
import dev.sluice.adapter.sql.undo.ImageReader;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.ConnectionLost;
import dev.sluice.application.port.out.RoutineError;
import dev.sluice.application.port.out.UnknownName;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.sql.Setting;
import dev.sluice.domain.sql.SqlOperation;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.dialect.Dialect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads about a write on one session, whose transaction is open: a read-only one, or the write's own.
 *
 * @param capture empty where nothing is kept for an undo
 */
record WriteReading(
        Session session,
        Vendor vendor,
        Approved request,
        TableReader tables,
        CascadeWatch watch,
        Optional<Capture> capture) {
    static final String NONE_APPLIED = ", and none of it was applied";

    static WriteReading on(Session session, SessionPool pool, Vendor vendor, Approved request) {
        Inquiry inquiry = new SessionInquiry(session, pool, request);
        Dialect dialect = request.operation(SqlOperation.class).dialect();
        TableReader tables = new TableReader(vendor.changeCatalog(inquiry), inquiry, dialect);
        Optional<Capture> capture = vendor.imageForms()
                .filter(_ -> inquiry.inWrite() ? request.keepsImages() : request.previewsUndo())
                .map(forms -> new Capture(
                        request,
                        new ImageReader(tables, forms, request.connection().masking())));
        return new WriteReading(
                session, vendor, request, tables, new CascadeWatch(vendor, tables, request, dialect), capture);
    }

    /** Why a write that has an {@link #obstacle} cannot be undone. */
    static String noRollback(String obstacle) {
        return "It runs outside a transaction, because " + obstacle + ".";
    }

    /** All that a person or a dry run is told. */
    Preview show() throws SQLException {
        Preview preview = request.startPreview();
        operation().notes().forEach(preview::note);
        requireHomes();
        Optional<String> obstacle = obstacle();
        obstacle.ifPresent(reason -> preview.irreversible(null, "No rollback undoes it, because " + reason + "."));
        BatchPreview batch = batch(preview, Purpose.SHOW);
        List<Found> found = addAll(batch);
        for (int index = 0; index < found.size(); index++) {
            try {
                // Nobody is asked to approve what would then be refused.
                var _ = transactionCount(index, found.get(index));
            } catch (Refusal failure) {
                throw at(index, failure);
            }
        }
        capture.ifPresent(undo -> obstacle.ifPresentOrElse(
                reason -> preview.cannotUndo(null, noRollback(reason)), () -> undo.foresee(found, preview)));
        batch.sample();
        return preview;
    }

    /** Finds an approved write's rows again and locks them, or refuses because they are not those that were shown. */
    List<Found> confirm() {
        Preview preview = request.startPreview();
        List<Found> found = addAll(batch(preview, Purpose.CONFIRM));
        preview.confirm();
        return found;
    }

    /** Counts a write that will not be run. */
    Preview count() {
        Preview preview = request.startCount(0);
        var _ = addAll(batch(preview, Purpose.COUNT));
        return preview;
    }

    /** Reads about one statement, now that those before it have run. */
    Found next(int index, Preview preview, Purpose purpose) {
        return batch(preview, purpose).add(index);
    }

    /** For a statement that is about to run with no reading of its rows. */
    void requireCascades(int index) {
        batch(request.startCount(0), Purpose.COUNT).requireCascades(index);
    }

    /**
     * Why the write cannot run in a transaction that could be rolled back. A batch with such a statement is refused,
     * except for DDL outside production, which runs {@link StepByStep}.
     */
    Optional<String> obstacle() throws SQLException {
        List<SqlStatement> statements = operation().statements();
        Optional<String> first = Optional.empty();
        for (int index = 0; index < statements.size(); index++) {
            SqlStatement statement = statements.get(index);
            Optional<String> reason = statement.is(SqlStatement.Trait.OUTSIDE_TRANSACTION)
                    ? Optional.of("it cannot run in a transaction")
                    : session.irreversible(statement);
            boolean inSteps = statement.kind() == SqlStatement.Kind.DDL
                    && !request.connection().isProduction()
                    && session.commitsDdl();
            if (reason.isPresent() && statements.size() > 1 && !inSteps) {
                throw Code.STATEMENT_REFUSED.refusal(
                        "These statements could not be rolled back together: for statement "
                                + (index + 1) + ", " + reason.get()
                                + ". Send it in a call of its own.");
            }
            first = first.or(() -> reason);
        }
        return first;
    }

    /** Nobody is asked to approve a batch that expects another schema. */
    private void requireHomes() throws SQLException {
        for (int index = 0; index < operation().statements().size(); index++) {
            for (Setting setting : operation().settingsBefore(index)) {
                if (setting instanceof Setting.Home) {
                    session.apply(setting);
                }
            }
        }
    }

    /** Acts on the settings that the batch makes just before a statement. */
    void applySettings(int index) throws SQLException {
        for (Setting setting : operation().settingsBefore(index)) {
            if (!session.apply(setting) && setting instanceof Setting.Limit limit) {
                session.remarks().note("A longer " + limit.name() + " is skipped, and the one in force holds.");
            }
        }
    }

    /**
     * What counts the transaction's rows, if the statement may set off cascades that neither reading nor the session's
     * total would find. It is refused if nothing can.
     */
    Optional<LongSupplier> transactionCount(int index, @Nullable Found found) throws SQLException {
        return hasUnreadCascades(index, found) ? Optional.of(watch.requireCount()) : Optional.empty();
    }

    boolean hasUnreadCascades(int index, @Nullable Found found) throws SQLException {
        return !session.total().isExact()
                && ((found != null && found.cascadesUnseen()) || watch.foresees(reach(index)));
    }

    CascadeWatch.Reach reach(int index) {
        return batch(request.startCount(0), Purpose.COUNT).reach(index);
    }

    /** Says which statement of a batch a failure belongs to. */
    Refusal at(int index, Refusal failure) {
        int count = operation().statements().size();
        if (count == 1 || failure instanceof ConnectionLost) {
            return failure;
        }
        String message = stoppedAt(index) + NONE_APPLIED + ". " + failure.getMessage();
        return failure instanceof CapInDoubt ? new CapInDoubt(message) : reworded(failure, message);
    }

    String stoppedAt(int index) {
        return "Statement " + (index + 1) + " of " + operation().statements().size() + " ("
                + operation().place(index) + ") stopped the batch";
    }

    static Refusal reworded(Refusal failure, String message) {
        return switch (failure) {
            case UnknownName unknown -> new UnknownName(unknown.kind(), message);
            case RoutineError error -> new RoutineError(message, error.raised());
            default -> failure.code().refusal(message);
        };
    }

    private List<Found> addAll(BatchPreview batch) {
        List<Found> found = new ArrayList<>();
        for (int index = 0; index < operation().statements().size(); index++) {
            try {
                found.add(batch.add(index));
            } catch (Refusal failure) {
                throw at(index, failure);
            }
        }
        return found;
    }

    private BatchPreview batch(Preview preview, Purpose purpose) {
        return new BatchPreview(vendor, tables, request, preview, purpose);
    }

    private SqlOperation operation() {
        return request.operation(SqlOperation.class);
    }
}
