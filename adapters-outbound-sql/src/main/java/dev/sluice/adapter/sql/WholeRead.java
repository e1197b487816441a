package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.session.BatchTooLarge;
import dev.sluice.adapter.sql.session.Read;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.sql.SqlOperation;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Reads a summary with its row limit in its text, so that the server may use parallel workers. They order ties and add
 * floats differently at each run, so no second page could follow on. The rows count only if they all fit in one answer.
 */
final class WholeRead implements Rows {
    /** A trial answer, which masks before it measures. So the size of a secret decides nothing. */
    private final Sink trial;

    private final List<Value> rows = new ArrayList<>();
    private List<Column> columns = List.of();
    private boolean fits = true;

    private WholeRead(Sink trial) {
        this.trial = trial;
    }

    /** Returns whether it has filled the sink. If not, the sink is untouched. */
    static boolean answers(Approved request, SessionPool readers, Sink sink) {
        SqlOperation operation = request.operation(SqlOperation.class);
        Optional<SqlText> text = operation.asSummary(request.limit() + 1);
        if (text.isEmpty()) {
            return false;
        }
        SqlStatement statement = operation.statements().getFirst();
        Read read = Read.whole(text.get(), request.schema(), statement.lookups());
        try {
            return readers.lend(request.schema(), request.deadline(), session -> {
                WholeRead whole = new WholeRead(request.scratchSink());
                session.serve(request);
                session.read(read, whole);
                request.deadline().check();
                if (whole.fits) {
                    sink.beginRows(whole.columns);
                    whole.rows.forEach(sink::add);
                    session.remarks().tell(sink);
                }
                return whole.fits;
            });
        } catch (BatchTooLarge _) {
            return false;
        } catch (Refusal failure) {
            // A text that ends too soon must not be told of a LIMIT that it does not have.
            if (failure.code() == Code.DATABASE_ERROR
                    && String.valueOf(failure.getMessage()).contains("near \"LIMIT\"")) {
                return false;
            }
            throw failure;
        }
    }

    @Override
    public void begin(List<Column> described) {
        columns = described;
        trial.beginRows(described);
    }

    @Override
    public boolean add(List<Value> cells) {
        Value row = new Value.Arr(cells);
        rows.add(row);
        fits = trial.add(row);
        return fits;
    }
}
