package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.Maintainer;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Effect;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.guard.SessionEnd;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlOperation;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.MaintenanceTask;
import dev.sluice.domain.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Previews or runs a statement that needs {@code maintain}. None changes a row, and none can be rolled back. */
final class MaintenanceRun {
    private final Session session;
    private final Approved request;
    private final SqlOperation operation;
    private final Inquiry inquiry;
    private final Maintainer maintainer;

    MaintenanceRun(Session session, SessionPool pool, Vendor vendor, Approved request) {
        this.session = session;
        this.request = request;
        this.operation = request.operation(SqlOperation.class);
        this.inquiry = new SessionInquiry(session, pool, request);
        this.maintainer = vendor.maintainer(inquiry);
    }

    static boolean isAskedBy(Approved request) {
        return request.operation(SqlOperation.class).maintenance().isPresent();
    }

    Preview preview() {
        return operation
                .sessionEnd()
                .map(end -> maintainer.find(end, request.connection()).preview(request))
                .orElseGet(this::previewUpkeep);
    }

    /** Refuses if it must not run after all. Call it on the session that will {@link #run} it. */
    void confirm() {
        operation
                .sessionEnd()
                .ifPresentOrElse(
                        end -> maintainer.find(end, request.connection()).confirm(request), this::checkTables);
        request.deadline().check();
    }

    /** Returns the number of sessions that were stopped. */
    long run(Sink sink) throws SQLException {
        Optional<SessionEnd> end = operation.sessionEnd();
        if (end.isPresent()) {
            List<Row> replies = new ArrayList<>();
            session.run(maintainer.stopping(end.get()), Rows.asText(cells -> replies.add(new Row(cells))));
            // A function answers false for a session that has just ended. A command fails.
            return replies.stream().allMatch(reply -> reply.flag(0)) ? 1 : 0;
        }
        List<Value> report = new ArrayList<>();
        session.runAlone(
                operation.statements().getFirst().text(),
                Rows.asText(cells -> maintainer.report(new Row(cells)).ifPresent(report::add)));
        if (!report.isEmpty()) {
            sink.put("report", new Value.Arr(report));
        }
        return 0;
    }

    private Preview previewUpkeep() {
        checkTables();
        MaintenanceTask task = operation.maintenance().orElseThrow();
        Preview preview = request.startPreview();
        Set<TableName> named = operation.tables(0);
        for (TableName table : named.isEmpty() ? Set.of(preview.alias("every table")) : named) {
            preview.add(Effect.onRows(1, table, Effect.Change.MAINTAIN, Effect.Count.exactly(0)));
        }
        preview.note(maintainer.cost(task));
        preview.cannotUndo(null, "No stored value changes, so there is nothing to restore.");
        return preview;
    }

    /** Some servers report a missing table in a row of their reply, and call that a success. */
    private void checkTables() {
        for (TableName table : operation.tables(0)) {
            inquiry.ask(SqlText.of("SELECT 1 FROM " + operation.dialect().quote(table) + " LIMIT 0"), Rows.NONE);
            maintainer.requireRightTo(table);
        }
    }
}
