package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.preview.CapInDoubt;
import dev.sluice.adapter.sql.preview.CascadeWatch;
import dev.sluice.adapter.sql.preview.TableReader;
import dev.sluice.adapter.sql.session.Deadlock;
import dev.sluice.adapter.sql.session.ImageForms;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.adapter.sql.undo.ImageReader;
import dev.sluice.adapter.sql.undo.Restoration;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.pipeline.Undoer;
import dev.sluice.application.port.out.ConnectionLost;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlOperation;
import dev.sluice.domain.sql.dialect.Dialect;
import java.util.List;
import java.util.OptionalLong;

/** Lends an undo its session, and commits it as any write is committed. */
record SqlUndoer(Vendor vendor, ImageForms forms, Dialect dialect, SessionPool readers, SessionPool writers)
        implements Undoer {
    @Override
    public Operation sampling(TableName table) {
        return SqlOperation.sampling(table, dialect);
    }

    @Override
    public Preview preview(Approved request, byte[] images) {
        return readers.lend(request.schema(), request.deadline(), session -> {
            session.actFor(request);
            session.begin(request.schema(), List.of());
            Restoration restoration = restoration(request, session, readers, images);
            Preview preview = restoration.preview();
            restoration.sample(preview);
            return preview;
        });
    }

    @Override
    public OptionalLong restore(Approved request, byte[] images, Sink sink) {
        SessionPool.Work<OptionalLong> work = session -> {
            session.actFor(request);
            session.begin(request.schema(), List.of());
            long affected;
            try {
                affected = restoration(request, session, writers, images).restore(sink);
            } catch (Refusal refusal) {
                throw TransactionEnd.abandon(session, refusal);
            }
            new TransactionEnd(session, writers, request.deadline()).commit();
            return OptionalLong.of(affected);
        };
        try {
            return throughDeadlocks(request, work);
        } catch (ConnectionLost lost) {
            // The commit was not sent, and the rows are checked again.
            return throughDeadlocks(request, work);
        }
    }

    /**
     * InnoDB locks the gap where a deleted row was, so undos of neighbouring rows can deadlock. Each deadlock has a winner,
     * and the deadline ends the tries.
     */
    private OptionalLong throughDeadlocks(Approved request, SessionPool.Work<OptionalLong> work) {
        while (true) {
            try {
                return CapInDoubt.outlast(() -> writers.lend(request.schema(), request.deadline(), work), () -> true);
            } catch (Deadlock _) {
                request.deadline().check();
            }
        }
    }

    private Restoration restoration(Approved request, Session session, SessionPool pool, byte[] images) {
        Inquiry inquiry = new SessionInquiry(session, pool, request);
        TableReader tables = new TableReader(vendor.changeCatalog(inquiry), inquiry, dialect);
        return new Restoration(
                request,
                session,
                new ImageReader(tables, forms, request.connection().masking()),
                new CascadeWatch(vendor, tables, request, dialect),
                images);
    }
}
